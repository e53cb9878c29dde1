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
	"billet/ui/screen"
	"billet/ui/widgets/textarea"
)

type postLoaded struct {
	edit blog.Edit
	err  error
}

// load starts with the text that the route has, or asks the store for it.
func (e *editor) load() screen.Cmd {
	switch to := e.route; {
	case to.Left != nil && to.Left.BySlug:
		return e.readPost(to.Left.Edit.Slug)
	case to.Left != nil:
		return e.restore(*to.Left)
	case to.Start != nil:
		return e.start(*to.Start, to.Start.Post.Body != "")
	case to.Slug == "":
		return e.start(blog.Edit{Post: model.NewPost()}, false)
	default:
		return e.readPost(to.Slug)
	}
}

func (e *editor) readPost(slug string) screen.Cmd {
	b := e.Blog
	return e.loading.Read(func(ctx context.Context) tea.Msg {
		edit, err := b.Edit(ctx, slug)
		return postLoaded{edit, err}
	})
}

func (e *editor) loaded(msg postLoaded) screen.Cmd {
	if e.route.Left != nil {
		return e.restoreBySlug(*e.route.Left, msg)
	}
	if msg.err != nil {
		return screen.Abort{Err: msg.err}
	}
	return e.start(msg.edit, false)
}

// restoreBySlug restores text as an edit of the author's post with its slug, or else as a new post.
func (e *editor) restoreBySlug(left history.Left, stored postLoaded) screen.Cmd {
	switch {
	case stored.err == nil:
		text := left.Edit.Post
		file := postfile.File{Post: text, HasMatter: text.Slug+text.Title != ""}
		left.Edit = stored.edit
		left.Edit.Post = file.Instead(stored.edit.Post)
	case errors.Is(stored.err, storage.ErrNotFound), errors.Is(stored.err, storage.ErrDenied):
		left.Edit.Slug = ""
	default:
		return screen.Abort{Err: stored.err}
	}
	return e.restore(left)
}

// restore starts with text that was left unsaved, and takes over its slot.
func (e *editor) restore(left history.Left) screen.Cmd {
	e.autosave.Slot = left.Slot
	cmd := e.start(left.Edit, true)
	if left.Date != "" {
		e.date.SetText(left.Date)
	}
	return cmd
}

func (e *editor) start(edit blog.Edit, unsaved bool) screen.Cmd {
	e.ready = true
	e.base = edit
	e.baseUnsaved = unsaved
	e.mayHaveImages = unsaved
	e.fill(edit.Post, (*textarea.Model).Reset)
	e.savedChanges = e.changes()
	if edit.Post.Title != "" || edit.Post.Body != "" {
		e.header.Focus = inBody
	}

	cmds := screen.Cmds{e.loadTags()}
	for _, msg := range e.typedAhead {
		e.arrange()
		cmd := e.input(msg)
		cmds = append(cmds, cmd)
		if screen.Covers(cmd) { // the rest were meant for a question that the author hasn't seen
			break
		}
	}
	prefersExternal := e.Operator != nil && e.Operator.Config.Editor == "external"
	if prefersExternal && !unsaved && len(e.typedAhead) == 0 {
		cmds = append(cmds, e.handOver())
	}
	e.typedAhead = nil
	return cmds
}
