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
	list.Pager[blog.Hit]
	// Changed has the ids of the posts with a working copy.
	Changed map[string]bool
	// Query, if there is one, is highlighted and gives each post a row for its passage.
	Query model.Query
	// Preview is what the last PreviewLoaded had.
	Preview []string

	env *screen.Env
	// previewed is what the preview shows, or is about to.
	previewed  previewKey
	previewing screen.Task
}

// previewKey is all that a preview depends on.
type previewKey struct {
	rev           model.Revision
	width, height int
	theme         *theme.Theme
}

// PreviewLoaded is the reply to Follow.
type PreviewLoaded struct{ Rows []string }

// NewList returns an empty list.
func NewList(env *screen.Env) *List { return &List{env: env} }

// CursorAfter returns where the page that a request asks for starts.
func CursorAfter(request list.PageRequest[blog.Hit]) model.Cursor {
	if request.After == nil {
		return model.Cursor{}
	}
	return request.After.Cursor()
}

// Chosen returns the post under the cursor.
func (l *List) Chosen() (model.Head, bool) {
	if len(l.Items) == 0 {
		return model.Head{}, false
	}
	return l.Items[min(l.Index, len(l.Items)-1)].Head, true
}

// Choose moves to the post with an id, if it is listed.
func (l *List) Choose(id string) {
	i := slices.IndexFunc(l.Items, func(hit blog.Hit) bool { return hit.ID == id })
	if i >= 0 {
		l.Len = len(l.Items)
		l.To(i)
	}
}

func (l *List) itemHeight() int {
	if l.Query.IsEmpty() {
		return 3
	}
	return 4
}

func (l *List) widths() (list, preview int) {
	if l.env.Width < screen.Wide {
		return l.env.Inner(), 0
	}
	list = min(l.env.Width*2/5, 64)
	return list, min(screen.ProseWidth, l.env.Inner()-list-5)
}

// Follow is for after any change of the posts, the cursor or the size. It
// asks for the preview, and for the next page when the cursor nears the end.
func (l *List) Follow(pageSize int) screen.Cmd {
	l.Fit(len(l.Items), (l.env.Height-screen.HeaderRows)/l.itemHeight())
	if l.NearEnd() {
		return screen.Batch(l.loadPreview(), l.LoadMore(pageSize))
	}
	return l.loadPreview()
}

func (l *List) loadPreview() screen.Cmd {
	head, _ := l.Chosen()
	_, width := l.widths()
	key := previewKey{head.Rev, width, l.env.Height - screen.HeaderRows, l.env.Theme}
	if key == l.previewed {
		return nil
	}
	l.previewed = key
	if width == 0 || head.Rev == "" {
		l.previewing.Cancel()
		l.Preview = nil
		return nil
	}
	b, changed := l.env.Blog, l.Changed[head.ID]
	return l.previewing.Read(func(ctx context.Context) tea.Msg {
		post, err := b.Get(ctx, head.Slug)
		if err != nil {
			return PreviewLoaded{text.Plain(text.Clean(err.Error()), key.theme.Faint).Wrap(width)}
		}
		options := markdown.Options{Theme: key.theme, Width: width, Title: post.Title}
		body := markdown.Opening(post.Body, key.height, options).Strings(0, key.height)
		return PreviewLoaded{append(Heading(key.theme, post.Head, changed, width), body...)}
	})
}

// Click follows the mouse, and reports whether the chosen post or its preview was clicked.
func (l *List) Click(msg tea.MouseMsg) bool {
	width, _ := l.widths()
	click, ok := msg.(tea.MouseClickMsg)
	if ok && len(l.Items) > 0 && click.X > screen.Margin+width {
		return true
	}
	return l.Mouse(msg, screen.HeaderRows, l.itemHeight())
}

// View returns the rows under the header.
func (l *List) View() []string {
	t := l.env.Theme
	width, previewWidth := l.widths()
	var rows []string
	for i, to := l.Showing(); i < to; i++ {
		hit := l.Items[i]
		chosen := i == l.Index
		title := text.Plain(text.Clean(hit.Name()), l.env.Label(chosen))
		lines := []text.Line{Highlighted(t, title, l.Query), Details(t, hit.Head, l.Changed[hit.ID])}
		if !l.Query.IsEmpty() {
			lines = append(lines, Highlighted(t, text.Plain(text.Clean(hit.Passage), ""), l.Query))
		}
		for _, line := range lines {
			rows = append(rows, l.env.Bar(chosen)+text.Truncate(line.String(), width-2))
		}
		rows = append(rows, "")
	}
	if previewWidth > 0 {
		rows = text.Beside(rows, width, "  "+t.Rule.Paint("│")+"  ", l.Preview, l.env.Height-screen.HeaderRows-1)
	}
	return l.env.Clipped(text.Indent(rows, screen.Margin))
}
