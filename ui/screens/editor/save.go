package editor

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

// saveWanted is the answer of a dialog that leads to a save.
type saveWanted struct{ request saveRequest }

func (e *editor) confirmPublish() screen.Cmd {
	edit, err := e.current()
	if err != nil {
		return e.refuseDate(err)
	}
	return posts.ConfirmPublish(e.Env, edit.Post.Head, saveWanted{saveRequest{publish: true, then: closeEditor}})
}

func (e *editor) refuseDate(err error) screen.Cmd {
	e.showDetail(e.date)
	return screen.Fail{Err: err}
}

// save puts the text in the queue. Typing can go on meanwhile, and whatever happens the text stays.
func (e *editor) save(r saveRequest) screen.Cmd {
	if _, err := e.current(); err != nil {
		return e.refuseDate(err)
	}
	if !r.publish && !r.overwrite && e.saving.state != sending && e.base.Post.Rev != "" && !e.differs() {
		e.savedChanges = e.changes()
		return screen.Batch(screen.Notify("Nothing has changed"), r.then.cmd())
	}
	follows := e.saving.request(r)
	return screen.Enqueue{Write: savePost{
		saveRequest: r, base: e.base, text: e.typed(), changes: e.changes(), follows: follows, chain: e.chain,
	}}
}

// differs reports whether the text is really another than the saved one: changes can undo each other.
func (e *editor) differs() bool {
	edit, err := e.current()
	if edit.Post.Slug == "" {
		edit.Post.Slug = e.base.Post.Slug
	}
	return e.baseUnsaved || err != nil || !edit.Post.SameText(e.base.Post) || edit.Post.Status != e.base.Post.Status
}

func (e *editor) saveEnded(msg saveEnded) screen.Cmd {
	if msg.err == nil {
		e.useSaved(msg)
	} else if errors.Is(msg.err, storage.ErrUnavailable) {
		e.baseUnsaved = true // nobody knows which version the store has
	}
	step := e.saving.result(msg.result(), e.dirty())
	switch {
	case step.ask && e.changes() != msg.changes:
		// The author has gone on typing, and the next letter would answer the question.
		e.saving.answer()
		return screen.Fail{Err: fmt.Errorf("%w. Your text is still here: save it again to choose", msg.err)}
	case step.ask:
		return e.askAbout(msg.err)
	case msg.err == nil && msg.published && e.dirty() && e.saving.state == idle:
		return screen.Notify(posts.Published(msg.saved.Post.Head) + "; what you typed since is unsaved")
	}
	return step.then.cmd()
}

func (e *editor) useSaved(msg saveEnded) {
	text := typed{slug: e.slug.String(), date: e.date.String()}.after(msg.sent, msg.saved.Post)
	if text.slug != e.slug.String() {
		e.slug.Reset(text.slug)
	}
	if text.date != e.date.String() {
		e.date.Reset(text.date)
	}
	e.base = msg.saved
	e.baseUnsaved = false
	e.savedChanges = msg.changes
}

// questionAnswered is the author's choice after a refusal.
type questionAnswered struct {
	choice choice
	// slug goes with useSlug, and theirs, which is nil if the post was deleted, with the others.
	slug   string
	theirs *model.Post
}

type choice int

const (
	useSlug choice = iota
	keepMine
	keepTheirs
	keepBoth
)

// askAbout lets the author settle a refusal. Whichever version gives way is kept in the history.
func (e *editor) askAbout(err error) screen.Cmd {
	refusal, _ := errors.AsType[*storage.Error](err)
	if errors.Is(err, storage.ErrExists) {
		answer := questionAnswered{choice: useSlug, slug: refusal.FreeSlug}
		return dialog.Confirm(e.Env, "Slug taken", refusal.Reason+".", "use "+refusal.FreeSlug, answer)
	}
	mine, _ := e.current()
	theirs := refusal.Theirs
	return screen.Open{To: screen.ToConflict{Mine: mine.Post, Theirs: theirs, Answers: &screen.ConflictAnswers{
		Mine:   questionAnswered{choice: keepMine, theirs: theirs},
		Theirs: questionAnswered{choice: keepTheirs, theirs: theirs},
		Both:   questionAnswered{choice: keepBoth, theirs: theirs},
	}}}
}

func (e *editor) answerQuestion(msg questionAnswered) screen.Cmd {
	request := e.saving.answer()
	switch {
	case msg.choice == useSlug:
		e.slug.SetText(msg.slug)
		return e.save(request)
	case msg.choice == keepTheirs && msg.theirs == nil:
		return e.discard(closeEditor)
	case msg.choice == keepTheirs:
		return e.loadTheirs(*msg.theirs)
	case msg.choice == keepBoth && msg.theirs != nil:
		return e.saveAsCopy(msg.theirs.Slug)
	}
	request.overwrite = true
	return e.save(request)
}

// saveAsCopy makes the text a new draft, with a slug like the one given.
func (e *editor) saveAsCopy(slug string) screen.Cmd {
	edit, _ := e.current()
	copied := edit.Post
	copied.ID = model.NewID()
	copied.Rev = ""
	copied.Status = model.Draft
	e.base = blog.Edit{Post: copied}
	e.baseUnsaved = true
	e.slug.SetText(slug)
	return e.save(saveRequest{freeSlug: true})
}

type theirsLoaded struct {
	edit blog.Edit
	err  error
}

func (e *editor) loadTheirs(theirs model.Post) screen.Cmd {
	b, edit := e.Blog, e.base
	edit.Post = theirs
	return e.loading.Read(func(ctx context.Context) tea.Msg {
		rebased, err := b.Rebase(ctx, edit)
		return theirsLoaded{rebased, err}
	})
}

func (e *editor) takeTheirs(msg theirsLoaded) screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	e.base = msg.edit
	// What waits in a working copy may be neither version, and gives way to this one.
	e.baseUnsaved = msg.edit.Working != ""
	e.replaceText(msg.edit.Post)
	e.savedChanges = e.changes()
	return screen.Notify("Yours stays in the history")
}
