package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

// way is Blog.SaveEdit or Blog.PublishEdit.
type way func(context.Context, blog.Edit) (blog.Edit, error)

// save stores the text without making it public, and then calls then, if there is one.
func (e *editor) save(then func()) {
	if e.edit.Post.Rev != "" && !e.differs() && !e.saving.Busy() {
		e.savedAt = e.changes()
		if e.Notify("Nothing has changed"); then != nil {
			then()
		}
		return
	}
	e.store(e.Blog.SaveEdit, func() {
		if e.Notify("Saved as a draft"); e.edit.Working != "" {
			e.Notify("Saved, not yet published")
		}
		if then != nil && !e.dirty() {
			then()
		}
	})
}

func (e *editor) confirmPublish() {
	edit, err := e.current()
	if e.refuse(err) {
		return
	}
	posts.ConfirmPublish(&e.Base, edit.Post.Head, func() {
		e.store(e.Blog.PublishEdit, func() {
			if e.Notify(posts.Published(e.edit.Post.Head)); !e.dirty() {
				e.Leave()
			}
		})
	})
}

// refuse shows what is wrong with the date, if anything is.
func (e *editor) refuse(err error) bool {
	if err != nil {
		e.showDetail(e.date)
		e.Fail(err)
	}
	return err != nil
}

// store sends the text. Typing can go on meanwhile, and whatever happens the text stays.
func (e *editor) store(send way, stored func()) {
	if e.saving.Busy() { // this save must name the revision that that one makes
		e.After(&e.loading, 20*time.Millisecond, func() { e.store(send, stored) })
		return
	}
	sent, err := e.current()
	if e.refuse(err) {
		return
	}
	sentAt, slug, date := e.changes(), e.slug.String(), e.date.String()
	again := func() { e.store(send, stored) }
	e.After(new(screen.Task), 500*time.Millisecond, func() {}) // a frame, to say why if it has to wait
	screen.Run(&e.Base, &e.saving, func(ctx context.Context) (blog.Edit, error) { return send(ctx, sent) }, func(saved blog.Edit, err error) {
		defer e.Layout()
		e.Writes++
		failure, _ := errors.AsType[*storage.Error](err)
		if errors.Is(err, storage.ErrUnavailable) {
			e.unanswered, e.fresh = append(e.unanswered, sent), true
		}
		switch {
		case errors.Is(err, storage.ErrConflict) && e.wrote(failure.Theirs):
			e.rebase(again)
		case errors.Is(err, storage.ErrConflict):
			e.resolve(sent.Post, failure.Theirs, again)
		case errors.Is(err, storage.ErrExists):
			dialog.Confirm(e.Env, "Slug taken", failure.Reason+".", "use "+failure.FreeSlug, func() {
				e.slug.SetText(failure.FreeSlug)
				again()
			})
		case err != nil:
			e.Fail(fmt.Errorf("%w. Your text is still here", err))
		default:
			if e.slug.String() == slug {
				e.slug.Reset(saved.Post.Slug)
			}
			if e.date.String() == date {
				e.date.Reset(dateText(saved.Post))
			}
			e.edit, e.fresh, e.savedAt, e.unanswered = saved, false, sentAt, nil
			stored()
		}
	})
}

// wrote reports whether a version is from a save of this editor's that got no answer.
func (e *editor) wrote(stored *model.Post) bool {
	return stored != nil && slices.ContainsFunc(e.unanswered, func(sent blog.Edit) bool { return sent.SameAs(*stored) })
}

// rebase makes the text replace whatever is stored now.
func (e *editor) rebase(then func()) {
	b := e.Blog
	edit, _ := e.current()
	screen.Load(&e.Base, &e.loading, func(ctx context.Context) (blog.Edit, error) { return b.Rebase(ctx, edit) }, func(rebased blog.Edit) {
		e.edit, e.fresh, e.unanswered = rebased, true, nil
		e.slug.SetText(rebased.Post.Slug)
		then()
	})
}

// resolve lets the author choose. Both versions are in the history, whichever is kept.
func (e *editor) resolve(mine model.Post, theirs *model.Post, again func()) {
	b := e.Blog
	e.Go(screen.ToConflict{Mine: mine, Theirs: theirs, Keep: func(keepMine, keepTheirs bool) {
		edit, _ := e.current()
		switch {
		case keepMine && keepTheirs && theirs != nil:
			copied := edit.Post
			copied.ID, copied.Rev, copied.Status = model.NewID(), "", model.Draft
			screen.Load(&e.Base, &e.loading, func(ctx context.Context) (string, error) { return b.FreeSlug(ctx, theirs.Slug) }, func(slug string) {
				e.edit, e.fresh = blog.Edit{Post: copied}, true
				e.slug.SetText(slug)
				e.store(b.SaveEdit, func() { e.Notify("Yours is now the draft " + slug) })
			})
		case keepMine:
			e.rebase(again)
		case theirs == nil:
			e.discard(e.Leave)
		default:
			screen.Load(&e.Base, &e.loading, func(ctx context.Context) (blog.Edit, error) {
				edit.Post = *theirs
				return b.Rebase(ctx, edit)
			}, func(rebased blog.Edit) {
				// What waits in a working copy may be neither version, and gives way to this one.
				e.edit, e.fresh = rebased, rebased.Working != ""
				e.take(rebased.Post)
				e.savedAt = e.changes()
				e.Notify("Yours stays in the history")
				e.Layout()
			})
		}
	}})
}

// differs reports whether the text is really another: changes can undo each other.
func (e *editor) differs() bool {
	edit, err := e.current()
	if edit.Post.Slug == "" {
		edit.Post.Slug = e.edit.Post.Slug
	}
	return e.fresh || err != nil || !edit.Post.SameText(e.edit.Post) || edit.Post.Status != e.edit.Post.Status
}

// leave calls then, after asking about any text that isn't saved.
func (e *editor) leave(then func()) {
	if !e.differs() {
		e.savedAt = e.changes()
		then()
		return
	}
	dialog.Ask(e.Env, "Unsaved text", "Saving makes nothing public. Text that you keep for later stays on this machine, and is offered at the next start.",
		dialog.Choice{Key: "s", Label: "save", Do: func() { e.save(then) }},
		dialog.Choice{Key: "k", Label: "keep for later", Do: func() { e.keeper.Now(then) }},
		dialog.Choice{Key: "d", Label: "discard", Do: func() { e.discard(then) }},
		dialog.Choice{Label: "go on writing", Do: func() {}},
	)
}

// discard drops the text, but for a copy in the history.
func (e *editor) discard(then func()) {
	h, text := e.History, e.unsaved()
	screen.Run(&e.Base, &e.loading, func(context.Context) (*history.Unsaved, error) { return text, h.Discard(*text) }, func(*history.Unsaved, error) {
		e.fresh, e.savedAt = false, e.changes()
		then()
	})
}

func (e *editor) confirmDelete() {
	head := e.edit.Post.Head
	if head.Slug = e.edit.Slug; head.Rev == "" {
		e.leave(e.Leave)
		return
	}
	posts.ConfirmDelete(&e.Base, head, func() {
		if e.differs() {
			e.discard(e.Leave)
		} else {
			e.leave(e.Leave)
		}
	})
}
