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
	Answer      tea.Msg
}

func (item Item) hasAll(words []string) bool {
	folded := model.Fold(item.Label + " " + item.Note)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(folded, word) })
}

type picking struct {
	Box
	items, shown []Item
	filter       form.Form
	typed        string
	cursor       list.Cursor
}

// Pick shows a list, which typing narrows.
func Pick(env *screen.Env, title string, items []Item) screen.Cmd {
	for i, item := range items {
		items[i].Label = text.Clean(item.Label)
		items[i].Note = text.Clean(item.Note)
	}
	filter := form.Line(env, "", "Type to narrow the list")
	return screen.Push{Screen: &picking{Box: Box{env, title}, items: items, shown: items, filter: filter}}
}

func (p *picking) Init() screen.Cmd {
	p.layout()
	return nil
}

func (p *picking) Keys() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Moving, keys.Field}, Hints: []*keys.Action{keys.Open}, Typing: true}
}

func (p *picking) Update(msg tea.Msg) screen.Cmd {
	defer p.layout()
	switch msg := msg.(type) {
	case *keys.Action:
		switch msg {
		case keys.Back:
			return screen.CloseWith(Cancelled{})
		case keys.Open:
			return p.pick()
		}
		p.cursor.Move(msg)
	case tea.MouseMsg:
		clickedAgain := p.cursor.Mouse(msg, p.corner().Y+2, 1)
		if clickedAgain {
			return p.pick()
		}
	}
	return p.filter.Update(msg)
}

func (p *picking) pick() screen.Cmd {
	if len(p.shown) == 0 {
		return nil
	}
	return screen.CloseWith(p.shown[p.cursor.Index].Answer)
}

func (p *picking) corner() tea.Position { return p.origin(p.cursor.Page + 2) }

// layout also narrows the list to what has been typed.
func (p *picking) layout() {
	if typed := p.filter.Focused().String(); typed != p.typed {
		p.typed = typed
		words := strings.Fields(model.Fold(typed))
		p.shown = slices.DeleteFunc(slices.Clone(p.items), func(item Item) bool { return !item.hasAll(words) })
		p.cursor.To(0)
	}
	p.cursor.Fit(len(p.shown), min(len(p.items), p.Height-6))
	p.filter.Layout(p.corner(), p.inner())
}

func (p *picking) View() screen.View {
	rows, cursor := p.filter.View(p.Env)
	rows = append(rows, make([]string, 1+p.cursor.Page)...)
	width := p.inner() - 2
	from, to := p.cursor.Showing()
	for i := from; i < to; i++ {
		item := p.shown[i]
		if i == p.cursor.Index {
			item.Label = p.Theme.Title.Paint(item.Label)
		}
		note := text.Truncate(item.Note, max(width/2, width-text.Width(item.Label)-2))
		rows[2+i-from] = p.Bar(i == p.cursor.Index) + text.Spread(item.Label, p.Theme.Faint.Paint(note), width)
	}
	if len(p.shown) == 0 {
		rows[2] = p.Theme.Faint.Paint("Nothing matches.")
	}
	return screen.View{Rows: p.frame(rows, p.corner()), Cursor: cursor, Position: p.cursor.Position()}
}
