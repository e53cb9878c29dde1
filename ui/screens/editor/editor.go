// Package editor is the screen on which a post is written.
package editor

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
	"billet/ui/widgets/textarea"
)

type editor struct {
	*screen.Env
	route screen.ToEditor

	// base is the post as it was last loaded or saved.
	base blog.Edit
	// baseUnsaved is set while even that isn't known to be in the store.
	baseUnsaved bool
	// savedChanges is what changes() was at the time of base.
	savedChanges int
	// mayHaveImages is set once some may be stored for the post. A post that is never saved gives them up.
	mayHaveImages bool

	fields
	body *textarea.Model
	// focusMode shows only the body.
	focusMode bool
	layout    layout

	// ready is set once the post has loaded, and typedAhead holds what came before that.
	ready      bool
	typedAhead []tea.Msg
	loading    screen.Task

	saving   saving
	chain    *saveChain
	autosave *posts.Autosave
	// file is what another editor was last given, if anything.
	file     *externalFile
	finder   finder
	preview  preview
	spelling spelling
	browsing screen.Task
}

// New returns an editor.
func New(env *screen.Env, to screen.ToEditor) screen.Screen {
	e := &editor{Env: env, route: to, fields: newFields(env), body: textarea.New(env), chain: &saveChain{}}
	e.body.Markdown = true
	e.body.Placeholder = "Write in Markdown."
	e.autosave = posts.NewAutosave(env, e)
	e.finder = newFinder(env)
	e.preview.on = true
	return e
}

func (e *editor) Init() screen.Cmd {
	cmd := e.load()
	return screen.Batch(cmd, e.followChanges())
}

func (e *editor) Update(msg tea.Msg) screen.Cmd {
	switch msg.(type) {
	case screen.Closed:
		return e.close()
	case spellingDue: // following that up would set its timer again, for ever
		return e.checkSpelling()
	}
	cmd := e.handle(msg)
	return screen.Batch(cmd, e.followChanges())
}

// followChanges brings the layout, the autosave, the preview and the spelling up to date with the text.
func (e *editor) followChanges() screen.Cmd {
	if !e.ready {
		return nil
	}
	e.arrange()
	return screen.Batch(e.autosave.Soon(), e.previewSoon(), e.spellSoon())
}

func (e *editor) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action, tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		return e.input(msg)
	case postLoaded:
		return e.loaded(msg)
	case tagsLoaded:
		e.tagsInUse = msg.tags
	case posts.AutosaveMsg:
		return e.autosave.Update(msg)

	case saveWanted:
		return e.save(msg.request)
	case saveEnded:
		return e.saveEnded(msg)
	case questionAnswered:
		return e.answerQuestion(msg)
	case theirsLoaded:
		return e.takeTheirs(msg)
	case keepWanted:
		return e.autosave.Now(textKept(msg))
	case textKept:
		return msg.then.cmd()
	case discardWanted:
		return e.discard(msg.then)
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case posts.Deleted:
		return e.leaveDeleted()

	case screen.VersionChosen:
		e.replaceText(msg.Post)
	case screen.PhotoChosen:
		return e.copyPhoto(msg)
	case photoCopied:
		e.insertPhoto(msg)
	case browserOpened:
		return msg.tell()

	case previewDue:
		return e.renderPreview()
	case previewRendered:
		e.preview.rendered = msg
	case spellingChecked, suggestionsLoaded, suggestionPicked, wordAccepted:
		return e.updateSpelling(msg)
	default:
		return e.updateExternal(msg)
	}
	return nil
}

// changes grows whenever anything is typed.
func (e *editor) changes() int {
	n := e.body.Changes()
	for _, field := range e.all() {
		n += field.Changes()
	}
	return n
}

// dirty reports whether anything was typed that isn't saved.
func (e *editor) dirty() bool { return e.baseUnsaved || e.changes() != e.savedChanges }

// Version implements posts.Source. Both counts only grow.
func (e *editor) Version() int {
	if !e.dirty() {
		return 0
	}
	return 1 + e.changes() + e.savedChanges
}

// Unsaved implements posts.Source.
func (e *editor) Unsaved() history.Unsaved {
	edit, _ := e.current() // a bad date is kept as it was typed
	return history.Unsaved{Edit: edit, Date: e.date.String()}
}

// replaceText puts another version in, in a way that can be undone.
func (e *editor) replaceText(post model.Post) { e.fill(post, (*textarea.Model).SetText) }

func (e *editor) close() screen.Cmd {
	if !e.ready {
		if e.route.Left != nil {
			return posts.ReleaseSlot(e.route.Left.Slot)
		}
		return nil
	}
	if e.saving.state == sending {
		return screen.Batch(e.autosave.CloseAfterWrites(e.chain.remainsOf(e.typed())), e.releaseFile())
	}
	return screen.Batch(e.autosave.Close(), e.releaseFile(), e.discardImages())
}

// discardImages removes those of a post that was given up before its first save.
func (e *editor) discardImages() screen.Cmd {
	if e.dirty() || e.base.Post.Rev != "" || !e.mayHaveImages {
		return nil
	}
	edit, _ := e.current()
	b := e.Blog
	return screen.AfterWrites(func() {
		_ = b.Images().Discard(context.Background(), edit.Post.Head) // or billet check finds them
	})
}
