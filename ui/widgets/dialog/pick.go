package dialog

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

// Item is something to pick. Its Note stands faint on the right.
type Item struct {
	Label, Note string
	Do          func()
}

type picking struct {
	box
	items, shown []Item
	filter       form.Form
	cursor       list.Cursor
}

// Pick shows a list, which typing narrows.
func Pick(env *screen.Env, title string, items []Item) {
	for i, item := range items {
		items[i].Label, items[i].Note = text.Clean(item.Label), text.Clean(item.Note)
	}
	filter := form.Line(env, "", "Type to narrow the list")
	env.Push(&picking{box: newBox(env, title), items: items, shown: items, filter: filter})
}

func (p *picking) Layout() { p.cursor.Fit(len(p.shown), min(len(p.items), p.Height-6)) }

func (p *picking) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Moving, keys.Field}, Hints: []*keys.Action{keys.Open}, Typing: true}
}

func (p *picking) Act(a *keys.Action) bool {
	if a == keys.Open && len(p.shown) > 0 {
		p.Leave()
		p.shown[p.cursor.Index].Do()
		return true
	}
	defer p.narrow(p.filter.Focused().Changes())
	return p.cursor.Act(a) || p.filter.Act(a)
}

func (p *picking) Input(msg tea.Msg) {
	defer p.narrow(p.filter.Focused().Changes())
	if p.filter.Input(msg); p.cursor.Mouse(msg, p.origin(p.cursor.Page+2).Y+2, 1) {
		p.Act(keys.Open)
	}
}

func (p *picking) narrow(changesBefore int) {
	if p.filter.Focused().Changes() == changesBefore {
		return
	}
	words := strings.Fields(model.Fold(p.filter.Focused().String()))
	p.shown = slices.DeleteFunc(slices.Clone(p.items), func(item Item) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(model.Fold(item.Label+" "+item.Note), word) })
	})
	p.cursor.To(0)
	p.Layout()
}

func (p *picking) View() screen.View {
	origin := p.origin(p.cursor.Page + 2)
	rows, cursor := p.filter.View(p.Env, origin, p.inner())
	rows = append(rows[:1], make([]string, 1+p.cursor.Page)...)
	from, to := p.cursor.Showing()
	for i := from; i < to; i++ {
		item, width := p.shown[i], p.inner()-2
		if i == p.cursor.Index {
			item.Label = p.Theme.Title.Paint(item.Label)
		}
		note := text.Truncate(item.Note, max(width/2, width-text.Width(item.Label)-2))
		rows[2+i-from] = p.Bar(i == p.cursor.Index) + text.Spread(item.Label, p.Theme.Faint.Paint(note), width)
	}
	if len(p.shown) == 0 {
		rows[2] = p.Theme.Faint.Paint("Nothing matches.")
	}
	return screen.View{Rows: p.frame(rows, origin), Cursor: cursor, Position: p.cursor.Position()}
}
