// Package reader is the screen that shows one post.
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
	"billet/ui/text"
	"billet/ui/widgets/list"
	"billet/ui/widgets/markdown"
	"billet/ui/widgets/posts"
)

type reader struct {
	screen.Base
	route screen.ToReader

	post     model.Post
	changed  bool
	loadedAt int

	// heading stands above the page, and scrolls with it.
	heading  []string
	page     markdown.Page
	comments []string
	// options are those that the page was, or is being, rendered with.
	options markdown.Options
	scroll  list.Scroll
	// wanted is a place to go to as soon as it is rendered.
	wanted *markdown.Place
	// jumps are the places that links and the outline led away from.
	jumps []int
	finder

	loading, rendering, commenting screen.Task
}

// New returns the reader for a post.
func New(env *screen.Env, to screen.ToReader) screen.Screen {
	return &reader{Base: screen.NewBase(env), route: to, loadedAt: -1}
}

func (r *reader) Show() {
	if r.loadedAt != r.Writes {
		r.load(r.route.Slug)
	}
}

// load fetches a post and renders its first screen; Layout does the rest.
func (r *reader) load(slug string) {
	type loaded struct {
		post    model.Post
		opening markdown.Page
		changed bool
	}
	b, options, rows := r.Blog, r.currentOptions(), 2*r.Height
	r.loadedAt = r.Writes
	screen.Run(&r.Base, &r.loading, func(ctx context.Context) (l loaded, err error) {
		if l.post, err = b.Get(ctx, slug); err == nil {
			options.Title, options.Hasty = l.post.Title, true
			l.opening = markdown.Opening(l.post.Body, rows, options)
			changed, _ := b.WithWorkingCopies(ctx)
			l.changed = changed[l.post.ID]
		}
		return l, err
	}, func(l loaded, err error) {
		if err != nil && (r.post.ID == "" || slug == r.route.Slug && errors.Is(err, storage.ErrNotFound)) {
			r.Abort(&r.Base, err)
			return
		} else if err != nil {
			r.Fail(err)
			return
		}
		r.remember()
		if l.post.ID != r.post.ID {
			r.jumps, r.finder, r.comments = nil, finder{}, nil
		}
		r.post, r.changed, r.route.Slug = l.post, l.changed, l.post.Slug
		r.scroll.Top, r.wanted, r.options = 0, nil, markdown.Options{}
		if place, ok := r.Places[r.post.ID]; ok && r.route.Query.IsEmpty() {
			r.wanted = &place
		}
		r.rendering.Cancel()
		r.show(l.opening, options, false)
		r.Layout()
	})
}

func (r *reader) currentOptions() markdown.Options {
	_, width := r.Column()
	return markdown.Options{Theme: r.Theme, Width: width, Title: r.post.Title}
}

func (r *reader) Layout() {
	if r.fit(); r.post.ID != "" {
		r.loadComments()
	}
	if options, body := r.currentOptions(), r.post.Body; options != r.options && r.post.ID != "" {
		r.options = options
		screen.Load(&r.Base, &r.rendering, func(ctx context.Context) (markdown.Page, error) {
			return markdown.Render(ctx, body, options)
		}, func(page markdown.Page) {
			if place, scrolled := r.place(); scrolled && r.wanted == nil {
				r.wanted = &place
			}
			r.show(page, options, true)
		})
	}
}

func (r *reader) show(page markdown.Page, options markdown.Options, whole bool) {
	r.page, r.heading = page, append([]string{""}, posts.Heading(options.Theme, r.post.Head, r.changed, options.Width)...)
	r.fit()
	r.findAgain()
	if !whole {
		return
	}
	if r.wanted != nil {
		r.scroll.To(len(r.heading) + page.RowAt(*r.wanted))
		r.wanted = nil
	} else if query := r.route.Query; !query.IsEmpty() {
		if row := slices.IndexFunc(page.Rows, func(row markdown.Row) bool { return len(query.Find(row.Text, 1)) > 0 }); row >= 0 {
			r.reveal(row)
		}
	}
}

func (r *reader) fit() {
	r.scroll.Fit(len(r.heading)+len(r.page.Rows)+len(r.comments)+1, r.Height-r.finder.height())
}

// reveal scrolls to a row of the page, unless it shows.
func (r *reader) reveal(row int) {
	if row += len(r.heading); row < r.scroll.Top || row >= r.scroll.Top+r.scroll.Page {
		r.scroll.To(row - r.scroll.Page/3)
	}
}

// place returns the place at the top of the screen, unless the heading is there.
func (r *reader) place() (markdown.Place, bool) {
	if row := r.scroll.Top - len(r.heading); row >= 0 && row < len(r.page.Rows) {
		return r.page.Rows[row].Place, true
	}
	return markdown.Place{}, false
}

func (r *reader) remember() {
	if place, scrolled := r.place(); scrolled {
		r.Places[r.post.ID] = place
	} else if r.wanted == nil {
		delete(r.Places, r.post.ID)
	}
}

func (r *reader) Close() { r.remember() }

func (r *reader) Scope() keys.Scope {
	if r.finder.typing {
		return keys.Scope{Groups: []*keys.Group{keys.Form, keys.Field}, Hints: []*keys.Action{keys.Submit, keys.Back}, Typing: true}
	}
	hints := []*keys.Action{keys.Edit, keys.Find, keys.Outline, keys.Links, keys.Follow, keys.Older, keys.Back}
	if len(r.matches) > 0 {
		hints = []*keys.Action{keys.NextMatch, keys.LastMatch, keys.Back}
	} else if !r.Blog.Owns(r.post.Head) {
		hints = hints[1:]
	}
	groups := []*keys.Group{keys.Reader, keys.Post, keys.Moving}
	if r.Shared {
		groups, hints = append(groups, keys.Social), slices.Insert(hints, 1, keys.Comments)
	}
	return keys.Scope{Groups: groups, Hints: hints}
}

func (r *reader) Act(a *keys.Action) bool {
	if r.post.ID == "" {
		return false
	}
	switch a {
	case keys.Older, keys.Newer:
		r.step(a == keys.Newer)
	case keys.Follow:
		r.pickTag()
	case keys.Comments:
		r.Go(screen.ToThread{Thread: blog.CommentsOn(r.post.Head)})
	case keys.Translations:
		r.pickTranslation()
	case keys.Outline:
		r.pickHeading()
	case keys.Links, keys.CopyLink:
		r.pickLink(a == keys.CopyLink)
	case keys.JumpBack:
		if n := len(r.jumps) - 1; n >= 0 {
			r.scroll.To(r.jumps[n])
			r.jumps = r.jumps[:n]
		}
	case keys.Bottom:
		if r.scroll.Act(a); r.rendering.Busy() {
			r.wanted = &markdown.Place{Block: len(r.post.Body)}
		}
	default:
		return r.findAct(a) || r.scroll.Act(a) || posts.Act(&r.Base, a, r.post.Head, func(gone bool) {
			if gone {
				r.Leave()
			} else {
				r.Show()
			}
		})
	}
	return true
}

// step opens the next post of the list that led here, or the one before.
func (r *reader) step(newer bool) {
	page, filter, from, end := r.Blog.Page, r.route.Filter, r.post.Cursor(), "This is the oldest post"
	if filter.Drafts = r.post.Draft(); newer {
		page, end = r.Blog.PageBefore, "This is the newest post"
	}
	screen.Load(&r.Base, &r.loading, func(ctx context.Context) ([]model.Head, error) { return page(ctx, filter, from, 1) }, func(heads []model.Head) {
		if len(heads) == 0 {
			r.Notify(end)
			return
		}
		r.route.Query = model.Query{}
		if r.load(heads[0].Slug); r.route.Moved != nil {
			r.route.Moved(heads[0])
		}
	})
}

func (r *reader) Input(msg tea.Msg) {
	if r.finder.typing {
		r.finder.field.Input(msg)
		r.findTyped()
	}
	r.scroll.Mouse(msg)
	if click, ok := msg.(tea.MouseClickMsg); ok && click.Button == tea.MouseLeft {
		left, _ := r.Column()
		r.click(r.scroll.Top+click.Y-len(r.heading), click.X-left)
	}
}

func (r *reader) View() screen.View {
	if r.post.ID == "" {
		return screen.View{Rows: r.Message("Loading…", keys.Back)}
	}
	left, _ := r.Column()
	rows := make([]string, max(0, r.scroll.Page))
	copy(rows, r.scroll.Of(r.heading))
	for y := range rows {
		if row := r.scroll.Top + y - len(r.heading); row >= 0 && row < len(r.page.Rows) {
			rows[y] = r.marked(row, posts.Marked(r.Theme, r.page.Rows[row].Line, r.route.Query)).String()
		} else if row -= len(r.page.Rows); row >= 0 && row < len(r.comments) && !r.rendering.Busy() {
			rows[y] = r.comments[row]
		}
	}
	view := screen.View{Rows: r.Clipped(text.Indent(rows, left)), Position: r.scroll.Position()}
	if r.rendering.Busy() {
		view.Position = "…"
	}
	r.findView(&view)
	return view
}

func (r *reader) pickTag() {
	var items []item
	for _, tag := range r.post.Tags {
		items = append(items, item{Label: "#" + tag, Do: func() { r.Go(screen.ToFeed{Filter: blog.Filter{Tags: []string{tag}}}) }})
	}
	if len(items) == 1 {
		items[0].Do()
		return
	}
	r.pick("Tags", items, "This post has no tags")
}
