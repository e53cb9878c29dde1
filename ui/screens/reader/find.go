package reader

import (
	"fmt"
	"sort"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
)

// finder finds text in the page as it is shown, also across the ends of rows.
type finder struct {
	typing bool
	field  form.Form
	needle string

	// flat is the rows' text joined, and starts says where each begins in it.
	flat    []byte
	starts  []int
	matches []model.Span
	current int
}

func (f *finder) height() int {
	if f.typing {
		return 1
	}
	return 0
}

func (r *reader) findAct(a *keys.Action) bool {
	defer r.fit()
	switch {
	case a == keys.Find:
		r.finder = finder{typing: true, field: form.Line(r.Env, "Find", "")}
	case a == keys.Back && (r.typing || r.needle != ""):
		r.finder = finder{}
	case a == keys.Submit:
		r.typing = false
	case a == keys.NextMatch, a == keys.FormNext:
		r.toMatch(r.current + 1)
	case a == keys.LastMatch, a == keys.FormAbove:
		r.toMatch(r.current - 1)
	case r.typing && r.field.Act(a):
		r.findTyped()
	default:
		return false
	}
	return true
}

func (r *reader) findTyped() {
	if typed := r.field.Focused().String(); typed != r.needle {
		r.needle = typed
		r.match()
		top := max(0, r.scroll.Top-len(r.heading))
		r.toMatch(sort.Search(len(r.matches), func(i int) bool { return r.rowOf(r.matches[i].Start) >= top }))
	}
}

// findAgain is for when the page has changed.
func (r *reader) findAgain() {
	r.flat, r.starts = nil, nil
	r.match()
}

func (r *reader) match() {
	if r.needle != "" && r.starts == nil {
		for _, row := range r.page.Rows {
			if !row.Joined {
				r.flat = append(r.flat, ' ')
			}
			r.starts = append(r.starts, len(r.flat))
			r.flat = append(r.flat, row.Text[row.Margin:]...)
		}
	}
	r.matches = text.Find(r.flat, r.needle)
	r.current = min(r.current, max(0, len(r.matches)-1))
}

func (f *finder) rowOf(offset int) int { return max(0, sort.SearchInts(f.starts, offset+1)-1) }

func (r *reader) toMatch(i int) {
	if n := len(r.matches); n > 0 {
		r.current = (i + n) % n
		r.reveal(r.rowOf(r.matches[r.current].Start))
	}
}

// marked returns a row's line with the matches on it marked.
func (r *reader) marked(row int, line text.Line) text.Line {
	if len(r.matches) == 0 {
		return line
	}
	start, margin := r.starts[row], r.page.Rows[row].Margin
	i := sort.Search(len(r.matches), func(i int) bool { return r.matches[i].End > start })
	for ; i < len(r.matches) && r.matches[i].Start < start+len(line.Text)-margin; i++ {
		style := r.Theme.Selected
		if i == r.current {
			style = r.Theme.Found
		}
		line = line.Mark(margin+max(0, r.matches[i].Start-start), margin+r.matches[i].End-start, style)
	}
	return line
}

func (r *reader) findView(view *screen.View) {
	if view.State = fmt.Sprintf("match %d of %d", r.current+1, len(r.matches)); r.needle == "" {
		view.State = ""
	} else if len(r.matches) == 0 {
		view.State = "no match"
	}
	if r.typing {
		left, width := r.Column()
		var field []string
		field, view.Cursor = r.field.View(r.Env, tea.Position{X: left, Y: len(view.Rows)}, width)
		view.Rows = append(view.Rows, text.Truncate(text.Spaces(left)+field[0], r.Width))
	}
}
