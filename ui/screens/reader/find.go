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

	// joined is the text of all rows, and starts says where each begins in it.
	joined  []byte
	starts  []int
	matches []model.Span
	current int
}

func (f *finder) isActive() bool { return f.typing || f.needle != "" }

func (f *finder) takes(a *keys.Action) bool {
	return f.typing || a == keys.Back || a == keys.Find || a == keys.NextMatch || a == keys.PreviousMatch
}

func (r *reader) findAction(a *keys.Action) screen.Cmd {
	switch a {
	case keys.Find:
		r.finder = finder{typing: true, field: form.Line(r.Env, "Find", "")}
	case keys.Back:
		r.finder = finder{}
	case keys.Submit:
		r.finder.typing = false
	case keys.NextMatch, keys.FormNext:
		r.toMatch(r.finder.current + 1)
	case keys.PreviousMatch, keys.FormAbove:
		r.toMatch(r.finder.current - 1)
	default:
		return r.updateFinder(a)
	}
	return nil
}

// updateFinder edits the field, if it is open, and goes to the first match from the top of the screen.
func (r *reader) updateFinder(msg tea.Msg) screen.Cmd {
	f := &r.finder
	if !f.typing {
		return nil
	}
	cmd := f.field.Update(msg)
	if typed := f.field.Focused().String(); typed != f.needle {
		f.needle = typed
		r.findMatches()
		top := max(0, r.scroll.Top-len(r.heading))
		r.toMatch(sort.Search(len(f.matches), func(i int) bool { return f.rowOf(f.matches[i].Start) >= top }))
	}
	return cmd
}

// findAgain is for when the page has changed.
func (r *reader) findAgain() {
	r.finder.joined, r.finder.starts = nil, nil
	r.findMatches()
}

func (r *reader) findMatches() {
	f := &r.finder
	if f.needle != "" && f.starts == nil {
		for _, row := range r.page.Rows {
			if !row.Joined {
				f.joined = append(f.joined, ' ')
			}
			f.starts = append(f.starts, len(f.joined))
			f.joined = append(f.joined, row.Text[row.Margin:]...)
		}
	}
	f.matches = text.Find(f.joined, f.needle)
	f.current = min(f.current, max(0, len(f.matches)-1))
}

func (f *finder) rowOf(offset int) int { return max(0, sort.SearchInts(f.starts, offset+1)-1) }

func (r *reader) toMatch(i int) {
	f := &r.finder
	if n := len(f.matches); n > 0 {
		f.current = (i + n) % n
		r.reveal(f.rowOf(f.matches[f.current].Start))
	}
}

// withMatches returns a row's line with the matches on it highlighted.
func (r *reader) withMatches(row int, line text.Line) text.Line {
	f := &r.finder
	if len(f.matches) == 0 {
		return line
	}
	start, margin := f.starts[row], r.page.Rows[row].Margin
	end := start + len(line.Text) - margin
	first := sort.Search(len(f.matches), func(i int) bool { return f.matches[i].End > start })
	for i := first; i < len(f.matches) && f.matches[i].Start < end; i++ {
		style := r.Theme.Selected
		if i == f.current {
			style = r.Theme.Found
		}
		line = line.Mark(margin+max(0, f.matches[i].Start-start), margin+f.matches[i].End-start, style)
	}
	return line
}

func (f *finder) state() string {
	switch {
	case f.needle == "":
		return ""
	case len(f.matches) == 0:
		return "no match"
	}
	return fmt.Sprintf("match %d of %d", f.current+1, len(f.matches))
}
