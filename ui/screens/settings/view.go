package settings

import (
	"strings"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

const labelWidth = 11

func (s *settings) Keys() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Stores, keys.Moving},
		Hints: []*keys.Action{
			keys.Open, keys.AddStore, keys.TestStore, keys.CopyTo, keys.CompareStores, keys.SideBySide,
			keys.EditStore, keys.RemoveStore, keys.Back,
		},
	}
}

func (s *settings) View() screen.View {
	t, width := s.Theme, min(s.Inner(), 100)-2
	rows := []string{t.Faint.Paint("  Stores"), ""}
	items, chosenEnd := 0, 0
	add := func(label, beside string, below ...string) {
		chosen := items == s.cursor.Index
		items++
		rows = append(rows, s.Bar(chosen)+text.Truncate(s.Label(chosen).Paint(label)+beside, width))
		for _, row := range below {
			rows = append(rows, s.Bar(chosen)+text.Truncate(row, width))
		}
		if chosen {
			chosenEnd = len(rows)
		}
	}

	for _, name := range s.Operator.Names() {
		inUse := ""
		if name == s.Blog.Name() {
			inUse = t.Accent.Paint("  in use")
		}
		add(text.Clean(name), inUse, s.describeStore(name, width)...)
		rows = append(rows, "")
	}
	rows = append(rows, t.Faint.Paint("  Preferences"), "")
	for _, o := range options {
		add(text.Fit(o.label, labelWidth), text.Fit(*o.field(&s.Operator.Config), labelWidth)+t.Faint.Paint(o.note))
	}
	me := text.Fit(s.Blog.Me(), max(labelWidth, len(s.Blog.Me())+1))
	add(text.Fit("Author", labelWidth), me+t.Faint.Paint("for a store that several people share"))

	scrolled := max(0, chosenEnd+1-(s.Height-screen.HeaderRows))
	rows = text.Indent(rows[min(len(rows), scrolled):], screen.Margin)
	return screen.View{Rows: append(s.Header("Settings", ""), s.Clipped(rows)...)}
}

// describeStore returns a store's address, and what it last answered.
func (s *settings) describeStore(name string, width int) []string {
	t := s.Theme
	address, err := s.Operator.Engines.Parse(s.Operator.URL(name))
	if err != nil {
		return text.Plain(text.Clean(err.Error()), t.Bad).Wrap(width)
	}
	rows := []string{t.Faint.Paint(text.Clean(address.String()))}
	switch p := s.probes[name]; {
	case p == nil:
	case p.failure != nil:
		reason := strings.TrimPrefix(p.failure.Error(), name+": ")
		rows = append(rows, text.Plain(text.Clean(reason), t.Bad).Wrap(width)...)
	case p.answer == "":
		rows = append(rows, "Connecting…")
	default:
		rows = append(rows, text.Plain(text.Clean(p.answer), t.Good).Wrap(width)...)
	}
	return rows
}
