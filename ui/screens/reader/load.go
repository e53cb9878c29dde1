package reader

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/markdown"
	"billet/ui/widgets/posts"
)

const commentsShown = 10

type (
	postLoaded struct {
		slug    string
		post    model.Post
		changed bool
		// opening is the first screen, rendered at once. The whole page follows.
		opening pageRendered
		err     error
	}
	pageRendered struct {
		page    markdown.Page
		options markdown.Options
	}
	commentsLoaded struct{ rows []string }
	neighbourFound struct {
		// heads has the post, or is empty at the end of the list.
		heads []model.Head
		newer bool
		err   error
	}
)

func (r *reader) currentOptions() markdown.Options {
	_, width := r.Column()
	return markdown.Options{Theme: r.Theme, Width: width, Title: r.post.Title}
}

func (r *reader) load(slug string) screen.Cmd {
	b, options, rows := r.Blog, r.currentOptions(), 2*r.Height
	return r.loading.Read(func(ctx context.Context) tea.Msg {
		post, err := b.Get(ctx, slug)
		if err != nil {
			return postLoaded{slug: slug, err: err}
		}
		options.Title = post.Title
		options.Hasty = true
		opening := pageRendered{markdown.Opening(post.Body, rows, options), options}
		changed, _ := b.WithWorkingCopies(ctx) // the post can be read without
		return postLoaded{slug: slug, post: post, changed: changed[post.ID], opening: opening}
	})
}

func (r *reader) showPost(msg postLoaded) screen.Cmd {
	if msg.err != nil {
		gone := msg.slug == r.route.Slug && errors.Is(msg.err, storage.ErrNotFound)
		if gone || !r.isLoaded() {
			return screen.Abort{Err: msg.err}
		}
		return screen.Fail{Err: msg.err}
	}
	r.setBookmark()
	if msg.post.ID != r.post.ID {
		r.jumps = nil
		r.finder = finder{}
		r.comments = nil
	}
	r.post = msg.post
	r.changed = msg.changed
	r.route.Slug = msg.post.Slug
	r.scroll.Top = 0
	r.target = nil
	if bookmark, ok := r.bookmarks[r.post.ID]; ok && r.route.Query.IsEmpty() {
		r.target = &bookmark
	}
	r.showPage(msg.opening)
	r.options = markdown.Options{}
	return r.render()
}

// render asks for the comments, and for the whole page unless it suits the screen already.
func (r *reader) render() screen.Cmd {
	if !r.isLoaded() {
		return nil
	}
	options, body := r.currentOptions(), r.post.Body
	if options == r.options {
		return r.loadComments()
	}
	r.options = options
	page := r.rendering.Read(func(ctx context.Context) tea.Msg {
		page, _ := markdown.Render(ctx, body, options) // it fails only when it is cancelled
		return pageRendered{page, options}
	})
	return screen.Batch(r.loadComments(), page)
}

func (r *reader) showPage(msg pageRendered) {
	r.page = msg.page
	heading := posts.Heading(msg.options.Theme, r.post.Head, r.changed, msg.options.Width)
	r.heading = slices.Insert(heading, 0, "")
	r.layout()
	r.findAgain()
}

// showWholePage keeps the reader where they were, or goes to the first match of a search.
func (r *reader) showWholePage(msg pageRendered) {
	if top, scrolled := r.topOfScreen(); scrolled && r.target == nil {
		r.target = &top
	}
	r.showPage(msg)
	query := r.route.Query
	switch {
	case r.target != nil:
		r.scroll.To(len(r.heading) + r.page.RowAt(*r.target))
		r.target = nil
	case !query.IsEmpty():
		matches := func(row markdown.Row) bool { return len(query.Find(row.Text, 1)) > 0 }
		if row := slices.IndexFunc(r.page.Rows, matches); row >= 0 {
			r.reveal(row)
		}
	}
}

// loadComments puts the first of them under the post.
func (r *reader) loadComments() screen.Cmd {
	b, thread, t, shared := r.Blog, blog.CommentsOn(r.post.Head), r.Theme, r.Shared
	_, width := r.Column()
	rule, key := r.Rule(width), r.Key(keys.Comments)
	return r.loadingComments.ReadInBackground(func(ctx context.Context) tea.Msg {
		notes, _ := b.Comments().Page(ctx, thread, "", commentsShown+1) // their own screen says why there are none
		if len(notes) == 0 && !shared {
			return commentsLoaded{} // someone who writes alone needs no word on comments
		}
		rows := []string{"", rule, ""}
		for _, note := range notes[:min(commentsShown, len(notes))] {
			rows = append(rows, posts.NoteRows(ctx, t, note, width)...)
			rows = append(rows, "")
		}
		invitation := " opens the comments, to write one"
		if len(notes) > commentsShown || b.Me() == "" {
			invitation = " shows all comments"
		}
		return commentsLoaded{append(rows, t.Accent.Paint(key)+t.Faint.Paint(invitation))}
	})
}

// findNeighbour looks for the next post of the list that led here, or the one before.
func (r *reader) findNeighbour(newer bool) screen.Cmd {
	page := r.Blog.Page
	if newer {
		page = r.Blog.PageBefore
	}
	filter, from := r.route.Filter, r.post.Cursor()
	filter.Drafts = r.post.Draft()
	return r.following.Read(func(ctx context.Context) tea.Msg {
		heads, err := page(ctx, filter, from, 1)
		return neighbourFound{heads, newer, err}
	})
}

func (r *reader) showNeighbour(msg neighbourFound) screen.Cmd {
	switch {
	case msg.err != nil:
		return screen.Fail{Err: msg.err}
	case len(msg.heads) == 0 && msg.newer:
		return screen.Notify("This is the newest post")
	case len(msg.heads) == 0:
		return screen.Notify("This is the oldest post")
	}
	r.route.Query = model.Query{}
	head := msg.heads[0]
	return screen.Batch(r.load(head.Slug), screen.Answer{Msg: screen.ReaderMoved{PostID: head.ID}})
}
