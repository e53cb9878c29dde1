package list

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// Entry is a row of a Menu.
type Entry struct {
	// Label is bold and Note faint. Mark stands on the right, in the accent.
	Label, Note, Mark string
	// Does has what each action does on this row.
	Does map[*keys.Action]func()
}

// Opening returns what an entry does that can only be opened.
func Opening(open func()) map[*keys.Action]func() { return map[*keys.Action]func(){keys.Open: open} }

// Content is what a Menu shows.
type Content struct {
	Title, Note string
	// Lead is prose above the entries, and Empty what to say if there are none.
	Lead, Empty string
	Entries     []Entry
	// Does has what actions do on any row, or none.
	Does map[*keys.Action]func()
}

// Menu is a whole screen that lists what it loads, and loads it again every few seconds.
type Menu struct {
	screen.Base
	// Load runs off the loop. What its entries do runs in it.
	Load  func(context.Context) (Content, error)
	Group *keys.Group

	content Content
	cursor  Cursor
	failure error
	loaded  bool
	// early are the keys that came before the entries did.
	early            []*keys.Action
	loading, polling screen.Task
}

// NewMenu returns a menu that shows a title until it has loaded.
func NewMenu(env *screen.Env, title string, group *keys.Group) *Menu {
	return &Menu{Base: screen.NewBase(env), Group: group, content: Content{Title: title}}
}

// Show implements screen.Screen.
func (m *Menu) Show() {
	screen.Run(&m.Base, &m.loading, m.Load, func(content Content, err error) {
		if m.failure, m.loaded = err, true; err == nil {
			m.content = content
		} else {
			m.content.Entries, m.content.Lead = nil, ""
		}
		m.Layout()
		m.After(&m.polling, 4*time.Second, m.Show)
		for _, a := range m.early {
			if m.Act(a); m.does(a) != nil { // the rest were meant for whatever that opens
				break
			}
		}
		m.early = nil
	})
}

func (m *Menu) lead() []string {
	if m.content.Lead == "" {
		return nil
	}
	_, width := m.Column()
	return text.Indent(append(text.Wrap(text.CleanLines(m.content.Lead), width-2), ""), screen.Margin+2)
}

// Layout implements screen.Screen.
func (m *Menu) Layout() {
	m.cursor.Fit(len(m.content.Entries), (m.Height-screen.HeaderRows-len(m.lead()))/2)
}

func (m *Menu) does(a *keys.Action) func() {
	if len(m.content.Entries) > 0 && m.content.Entries[m.cursor.Index].Does[a] != nil {
		return m.content.Entries[m.cursor.Index].Does[a]
	}
	return m.content.Does[a]
}

// offers returns the group's actions that can be done now.
func (m *Menu) offers() (actions []*keys.Action) {
	for _, a := range m.Group.Actions {
		if m.does(a) != nil {
			actions = append(actions, a)
		}
	}
	return actions
}

// Scope implements screen.Screen.
func (m *Menu) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{m.Group, keys.Moving}, Hints: append(append([]*keys.Action{keys.Open}, m.offers()...), keys.Back)}
}

// Act implements screen.Screen.
func (m *Menu) Act(a *keys.Action) bool {
	if !m.loaded && a != keys.Back && a != keys.Quit {
		m.early = append(m.early, a)
		return true
	}
	if do := m.does(a); do != nil {
		do()
		return true
	}
	return m.cursor.Act(a)
}

// Input implements screen.Screen.
func (m *Menu) Input(msg tea.Msg) {
	if m.cursor.Mouse(msg, screen.HeaderRows+len(m.lead()), 2) {
		m.Act(keys.Open)
	}
}

// View implements screen.Screen.
func (m *Menu) View() screen.View {
	rows := append(m.Header(m.content.Title, m.content.Note), m.lead()...)
	switch {
	case m.failure != nil:
		rows = append(rows, m.Message(m.failure.Error(), keys.Back)...)
	case !m.loaded:
		rows = append(rows, m.Message("Loading…", keys.Back)...)
	case len(m.content.Entries) == 0:
		rows = append(rows, m.Message(m.content.Empty, append(m.offers(), keys.Back)...)...)
	}
	_, width := m.Column()
	for i, to := m.cursor.Showing(); i < to; i++ {
		entry, style := m.content.Entries[i], text.Bold
		if i == m.cursor.Index {
			style = m.Theme.Title
		}
		left := style.Paint(text.Clean(entry.Label)) + "  " + m.Theme.Faint.Paint(text.Clean(entry.Note))
		rows = append(rows, text.Spaces(screen.Margin)+m.Bar(i == m.cursor.Index)+text.Spread(left, m.Theme.Accent.Paint(text.Clean(entry.Mark)), width-2), "")
	}
	return screen.View{Rows: m.Clipped(rows), Position: m.cursor.Position()}
}
