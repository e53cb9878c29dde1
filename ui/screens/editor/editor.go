// Package editor is the screen on which a post is written.
package editor

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/internal/postfile"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/autosave"
	"billet/ui/widgets/textarea"
)

type editor struct {
	screen.Base
	route screen.ToEditor

	// edit is the text as it was last loaded or saved.
	edit blog.Edit
	// fresh is set while even that text isn't in the store.
	fresh bool
	// savedAt is what changes() was then.
	savedAt int
	// mayHaveImages is set once some may be stored for the post, which a post that is never saved gives up.
	mayHaveImages bool
	// unanswered are the saves since then that failed, but may have arrived.
	unanswered []blog.Edit

	fields
	body *textarea.Model
	// focusMode shows only the body.
	focusMode bool

	ready bool
	// early holds the keys that came before the post did.
	early []func()

	loading, saving screen.Task
	keeper          *autosave.Keeper
	// handed is the file that another editor was last given, if any.
	handed *handed
	finder
	preview
	spelling
}

// New returns an editor.
func New(env *screen.Env, to screen.ToEditor) screen.Screen {
	e := &editor{Base: screen.NewBase(env), route: to, fields: newFields(env), body: textarea.New(env)}
	e.body.Markdown, e.body.Placeholder = true, "Write in Markdown."
	e.keeper, e.preview.on = autosave.New(&e.Base, e.state, e.text), true
	return e
}

func (e *editor) Show() {
	switch to, b := e.route, e.Blog; {
	case e.ready || e.loading.Busy():
	case to.Left != nil:
		e.restore(*to.Left)
	case to.Start != nil:
		e.start(*to.Start, to.Start.Post.Body != "")
	case to.Slug == "":
		e.start(blog.Edit{Post: model.NewPost()}, false)
	default:
		screen.Run(&e.Base, &e.loading, func(ctx context.Context) (blog.Edit, error) { return b.Edit(ctx, to.Slug) }, func(edit blog.Edit, err error) {
			if err != nil {
				e.Abort(&e.Base, err)
			} else {
				e.start(edit, false)
			}
		})
	}
}

// restore starts with text that was left unsaved.
func (e *editor) restore(left history.Left) {
	if left.BySlug {
		e.findPost(left)
		return
	}
	e.keeper.Slot = left.Slot
	e.start(left.Edit, true)
	if left.Date != "" {
		e.date.SetText(left.Date)
	}
}

// findPost restores text as an edit of the author's post with its slug, or else as a new post.
func (e *editor) findPost(left history.Left) {
	b, slug := e.Blog, left.Edit.Slug
	find := func(ctx context.Context) (blog.Edit, error) { return b.Edit(ctx, slug) }
	screen.Run(&e.Base, &e.loading, find, func(stored blog.Edit, err error) {
		switch text := left.Edit.Post; {
		case err == nil:
			file := postfile.File{Post: text, HasMatter: text.Slug+text.Title != ""}
			left.Edit = stored
			left.Edit.Post = file.Instead(stored.Post)
		case errors.Is(err, storage.ErrNotFound), errors.Is(err, storage.ErrDenied):
			left.Edit.Slug = ""
		default:
			e.Abort(&e.Base, err)
			return
		}
		left.BySlug = false
		e.restore(left)
	})
}

func (e *editor) start(edit blog.Edit, fresh bool) {
	e.edit, e.fresh, e.ready, e.mayHaveImages = edit, fresh, true, fresh
	e.fill(edit.Post, (*textarea.Model).Reset)
	if edit.Post.Title != "" || edit.Post.Body != "" {
		e.header.Focus = inBody
	}
	e.savedAt = e.changes()
	e.loadTags()
	e.Layout()
	for _, replay := range e.early {
		replay()
	}
	if e.Operator != nil && e.Operator.Config.Editor == "external" && !fresh && e.early == nil {
		e.handOver()
	}
	e.early = nil
}

// changes grows whenever anything is typed.
func (e *editor) changes() int {
	n := e.body.Changes()
	for _, field := range e.all() {
		n += field.Changes()
	}
	return n
}

func (e *editor) dirty() bool { return e.fresh || e.changes() != e.savedAt }

// state is what the keeper goes by. Both parts only grow.
func (e *editor) state() int {
	if !e.dirty() {
		return 0
	}
	return 1 + e.changes() + e.savedAt
}

// Layout also follows up on whatever a key has done.
func (e *editor) Layout() {
	if !e.ready {
		return
	}
	e.arrange()
	e.keeper.Soon()
	e.previewSoon()
	e.spellSoon()
}

func (e *editor) Scope() keys.Scope {
	switch {
	case e.finder.open:
		return e.findScope()
	case e.header.Focused() != nil:
		return keys.Scope{
			Groups: []*keys.Group{keys.Editor, keys.Form, keys.Field, keys.Text},
			Hints:  []*keys.Action{keys.Save, keys.PublishText, keys.Details, keys.Back}, Typing: true,
		}
	}
	return keys.Scope{
		Groups: []*keys.Group{keys.Editor, keys.Text, keys.Field},
		Hints:  []*keys.Action{keys.Save, keys.PublishText, keys.Back, keys.Preview, keys.Focus, keys.FindText}, Typing: true,
	}
}

func (e *editor) Act(a *keys.Action) bool {
	if !e.ready {
		e.early = append(e.early, func() { e.Act(a) })
		return a != keys.Back && a != keys.Quit
	}
	defer e.Layout()
	if e.finder.open && e.findAct(a) {
		return true
	}
	switch a {
	case keys.Back:
		if !e.body.Deselect() {
			e.leave(e.Leave)
		}
	case keys.Quit:
		e.leave(e.Quit)
	case keys.Save:
		e.save(nil)
	case keys.PublishText:
		e.confirmPublish()
	case keys.DeleteText:
		e.confirmDelete()
	case keys.OldVersions:
		e.Go(screen.ToHistory{PostID: e.edit.Post.ID, Restore: e.take})
	case keys.External:
		e.handOver()
	case keys.Browser:
		e.showInBrowser()
	case keys.InsertPhoto:
		e.insertPhoto()
	case keys.Details:
		e.toggleDetails()
	case keys.FindText, keys.Replace:
		e.openFinder(a == keys.Replace)
	case keys.Preview:
		e.togglePreview()
	case keys.Focus:
		e.focusMode, e.preview.alone, e.header.Focus = !e.focusMode, false, inBody
	default:
		if e.preview.alone = false; e.header.Focused() != nil {
			return e.headerAct(a)
		}
		return e.bodyAct(a)
	}
	return true
}

func (e *editor) bodyAct(a *keys.Action) bool {
	switch a {
	case keys.NextField:
		e.body.Indent(1)
	case keys.LastField:
		if !e.body.Indent(-1) {
			e.toHeader()
		}
	case keys.RowUp:
		if e.body.Cursor() == 0 {
			e.toHeader()
		}
		e.body.Act(a)
	case keys.Bold:
		e.body.Surround("**")
	case keys.Italic:
		e.body.Surround("*")
	case keys.Code:
		e.body.Surround("`")
	case keys.Link:
		e.body.Link()
	case keys.Spelling:
		e.correct()
	default:
		return e.body.Act(a)
	}
	return true
}

func (e *editor) toHeader() {
	if !e.focusMode {
		e.header.Focus = len(e.header.Fields) - 1
	}
}

func (e *editor) Input(msg tea.Msg) {
	if !e.ready {
		e.early = append(e.early, func() { e.Input(msg) })
		return
	}
	defer e.Layout()
	_, click := msg.(tea.MouseClickMsg)
	switch _, mouse := msg.(tea.MouseMsg); {
	case e.finder.open && e.finder.form.Input(msg):
		e.findTyped()
	case !e.focusMode && e.header.Input(msg):
		e.finder.open = false
	default:
		if click {
			e.header.Focus = inBody
			e.closeFinder()
		}
		e.preview.alone = e.preview.alone && mouse
		e.body.Input(msg, e.arrange().body)
	}
}

// take replaces the text with another version, in a way that can be undone.
func (e *editor) take(post model.Post) {
	e.fill(post, (*textarea.Model).SetText)
	e.Layout()
}

func (e *editor) Close() {
	if left := e.route.Left; left != nil && !e.ready {
		e.Finally(left.Slot.Close) // its text is to be offered again
	}
	if e.ready && !e.dirty() && e.edit.Post.Rev == "" && e.mayHaveImages {
		edit, _ := e.current()
		b := e.Blog
		e.Finally(func() { _ = b.Images().Discard(context.Background(), edit.Post.Head) }) // or billet check finds them
	}
	e.keeper.Close()
	e.release()
}

// unsaved is the text as the history keeps it.
func (e *editor) unsaved() *history.Unsaved { return e.keeper.Text() }

func (e *editor) text() history.Unsaved {
	edit, _ := e.current()
	return history.Unsaved{Edit: edit, Date: e.date.String()}
}
