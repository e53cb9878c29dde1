package posts

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/theme"
	"billet/ui/widgets/list"
	"billet/ui/widgets/markdown"
)

// List is posts under a header, with the chosen one previewed beside them if there is room.
type List struct {
	list.Cursor
	Hits []blog.Hit
	// Changed has the ids of the posts with a working copy.
	Changed map[string]bool
	// Query, if there is one, is marked and gives each post a row for its passage.
	Query model.Query

	s       *screen.Base
	preview []string
	// wanted is what the preview shows, or is about to.
	wanted  previewOf
	loading screen.Task
}

type previewOf struct {
	rev           model.Revision
	width, height int
	theme         *theme.Theme
}

// NewList returns an empty list on a screen.
func NewList(s *screen.Base) *List { return &List{s: s} }

// Chosen returns the post under the cursor.
func (l *List) Chosen() (model.Head, bool) {
	if len(l.Hits) == 0 {
		return model.Head{}, false
	}
	return l.Hits[min(l.Index, len(l.Hits)-1)].Head, true
}

// Choose moves to the post with an id, if it is listed.
func (l *List) Choose(id string) {
	if i := slices.IndexFunc(l.Hits, func(hit blog.Hit) bool { return hit.ID == id }); i >= 0 {
		l.Len = len(l.Hits)
		l.To(i)
	}
}

// End is the place after the last post.
func (l *List) End() model.Cursor {
	if len(l.Hits) == 0 {
		return model.Cursor{}
	}
	return l.Hits[len(l.Hits)-1].Cursor()
}

// NearEnd reports whether it is time to load more.
func (l *List) NearEnd() bool { return l.Index+2*l.Page >= len(l.Hits) }

func (l *List) itemHeight() int {
	if l.Query.IsEmpty() {
		return 3
	}
	return 4
}

func (l *List) widths() (list, preview int) {
	if l.s.Width < screen.Wide {
		return l.s.Inner(), 0
	}
	list = min(l.s.Width*2/5, 64)
	return list, min(screen.ProseWidth, l.s.Inner()-list-5)
}

// Sync is to be called after any change, of posts, cursor or size.
func (l *List) Sync() {
	height := l.s.Height - screen.HeaderRows
	l.Fit(len(l.Hits), height/l.itemHeight())
	head, _ := l.Chosen()
	_, width := l.widths()
	wanted := previewOf{head.Rev, width, height, l.s.Theme}
	if wanted == l.wanted {
		return
	}
	if l.wanted = wanted; width == 0 || head.Rev == "" {
		l.loading.Cancel()
		l.preview = nil
		return
	}
	b, changed := l.s.Blog, l.Changed[head.ID]
	screen.Run(l.s, &l.loading, func(ctx context.Context) ([]string, error) {
		post, err := b.Get(ctx, head.Slug)
		if err != nil {
			return text.Plain(text.Clean(err.Error()), wanted.theme.Faint).Wrap(width), nil
		}
		page := markdown.Opening(post.Body, height, markdown.Options{Theme: wanted.theme, Width: width, Title: post.Title})
		return append(Heading(wanted.theme, post.Head, changed, width), page.Strings(0, height)...), nil
	}, func(rows []string, _ error) { l.preview = rows })
}

// Click follows the mouse, and reports whether the chosen post was clicked.
func (l *List) Click(msg tea.Msg) bool {
	if width, _ := l.widths(); len(l.Hits) > 0 {
		if click, ok := msg.(tea.MouseClickMsg); ok && click.X > screen.Margin+width {
			return true
		}
	}
	return l.Mouse(msg, screen.HeaderRows, l.itemHeight())
}

// View returns the rows under the header.
func (l *List) View() []string {
	t := l.s.Theme
	width, previewWidth := l.widths()
	var rows []string
	for i, to := l.Showing(); i < to; i++ {
		hit, title := l.Hits[i], text.Bold
		if i == l.Index {
			title = t.Title
		}
		lines := []text.Line{Marked(t, text.Plain(text.Clean(hit.Name()), title), l.Query), Details(t, hit.Head, l.Changed[hit.ID])}
		if !l.Query.IsEmpty() {
			lines = append(lines, Marked(t, text.Plain(text.Clean(hit.Passage), ""), l.Query))
		}
		for _, line := range lines {
			rows = append(rows, l.s.Bar(i == l.Index)+text.Truncate(line.String(), width-2))
		}
		rows = append(rows, "")
	}
	if previewWidth > 0 {
		rows = text.Beside(rows, width, "  "+t.Rule.Paint("│")+"  ", l.preview, l.s.Height-screen.HeaderRows-1)
	}
	return l.s.Clipped(text.Indent(rows, screen.Margin))
}
