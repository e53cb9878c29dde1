package reader

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/posts"
)

func (r *reader) Keys() keys.Scope {
	if r.finder.typing {
		return keys.Scope{
			Groups: []*keys.Group{keys.Form, keys.Field},
			Hints:  []*keys.Action{keys.Submit, keys.Back},
			Typing: true,
		}
	}
	groups := []*keys.Group{keys.Reader, keys.Post, keys.Moving}
	hints := []*keys.Action{keys.Find, keys.Outline, keys.Links, keys.Follow, keys.Older, keys.Back}
	if len(r.finder.matches) > 0 {
		hints = []*keys.Action{keys.NextMatch, keys.PreviousMatch, keys.Back}
	} else if r.Blog.Owns(r.post.Head) {
		hints = slices.Insert(hints, 0, keys.Edit)
	}
	if r.Shared {
		groups = append(groups, keys.Social)
		hints = slices.Insert(hints, 1, keys.Comments)
	}
	return keys.Scope{Groups: groups, Hints: hints}
}

func (r *reader) layout() {
	height := r.Height
	if r.finder.typing {
		height--
		left, width := r.Column()
		r.finder.field.Layout(tea.Position{X: left, Y: max(1, height)}, width)
	}
	r.scroll.Fit(len(r.heading)+len(r.page.Rows)+len(r.comments)+1, height)
}

func (r *reader) View() screen.View {
	if !r.isLoaded() {
		return screen.View{Rows: r.Message("Loading…", keys.Back)}
	}
	rows := make([]string, r.scroll.Page)
	for y := range rows {
		rows[y] = r.row(r.scroll.Top + y)
	}
	view := screen.View{State: r.finder.state(), Position: r.scroll.Position()}
	if r.rendering.Busy() {
		view.Position = "…"
	}
	if r.finder.typing {
		var field []string
		field, view.Cursor = r.finder.field.View(r.Env)
		rows = append(rows, field[0])
	}
	left, _ := r.Column()
	view.Rows = r.Clipped(text.Indent(rows, left))
	return view
}

// row paints one of the heading, the page or the comments.
func (r *reader) row(i int) string {
	if i < len(r.heading) {
		return r.heading[i]
	}
	i -= len(r.heading)
	if i < len(r.page.Rows) {
		line := posts.Highlighted(r.Theme, r.page.Rows[i].Line, r.route.Query)
		return r.withMatches(i, line).String()
	}
	i -= len(r.page.Rows)
	if i < len(r.comments) && !r.rendering.Busy() { // until then, this isn't the post's end
		return r.comments[i]
	}
	return ""
}
