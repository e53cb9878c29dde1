package list

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

const reloadEvery = 4 * time.Second

// Messages has what a Menu sends to its screen for each action.
type Messages map[*keys.Action]tea.Msg

// Entry is a row of a Menu.
type Entry struct {
	// Label is bold and Note faint. Badge stands on the right, in the accent.
	Label, Note, Badge string
	// Route, if there is one, is where opening the row leads.
	Route screen.Route
	Sends Messages
}

// Content is what a Menu shows.
type Content struct {
	Title, Note string
	// Lead is prose above the entries, and Empty what to say if there are none.
	Lead, Empty string
	Entries     []Entry
	// Sends is for the actions that need no row.
	Sends Messages
}

// Menu is a whole screen that lists what it loads. It loads again every few
// seconds, but only while it is in front, since loading may mark things as seen.
// A screen embeds it, and passes on the messages that aren't its own.
type Menu struct {
	*screen.Env
	group *keys.Group
	read  func(context.Context, *blog.Blog) (Content, error)

	content Content
	cursor  Cursor
	failure error
	loaded  bool
	covered bool
	// typedAhead are the actions that came before the entries did.
	typedAhead []*keys.Action
	task       screen.Task
}

type (
	menuLoaded struct {
		content Content
		err     error
	}
	reloadDue struct{}
)

// NewMenu returns a menu that shows a title until it has loaded. read runs off the loop.
func NewMenu(
	env *screen.Env, title string, group *keys.Group, read func(context.Context, *blog.Blog) (Content, error),
) *Menu {
	return &Menu{Env: env, group: group, read: read, content: Content{Title: title}}
}

// Init implements screen.Screen.
func (m *Menu) Init() screen.Cmd { return m.task.Read(m.loader()) }

func (m *Menu) loader() func(context.Context) tea.Msg {
	b, read := m.Blog, m.read
	return func(ctx context.Context) tea.Msg {
		content, err := read(ctx, b)
		return menuLoaded{content, err}
	}
}

// Update implements screen.Screen.
func (m *Menu) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case menuLoaded:
		return m.show(msg)
	case reloadDue:
		return m.task.ReadInBackground(m.loader())
	case screen.Covered:
		m.covered = true
		m.task.Cancel()
	case screen.Uncovered:
		m.covered = false
		return m.Init()
	case screen.BlogChanged:
		if !m.covered {
			return m.Init()
		}
	case screen.Resized:
		m.layout()
	case *keys.Action:
		return m.act(msg)
	case tea.MouseMsg:
		clickedAgain := m.cursor.Mouse(msg, screen.HeaderRows+len(m.lead()), 2)
		if clickedAgain {
			return m.act(keys.Open)
		}
	}
	return nil
}

func (m *Menu) show(msg menuLoaded) screen.Cmd {
	m.loaded = true
	m.failure = msg.err
	if msg.err == nil {
		m.content = msg.content
	} else {
		m.content.Entries = nil
		m.content.Lead = ""
	}
	m.layout()

	reload := m.task.After(reloadEvery, reloadDue{})
	typed := m.typedAhead
	m.typedAhead = nil
	for _, a := range typed {
		cmd := m.act(a)
		if cmd != nil { // the rest were meant for whatever that opens
			return screen.Batch(reload, cmd)
		}
	}
	return reload
}

func (m *Menu) act(a *keys.Action) screen.Cmd {
	if a == keys.Back {
		return screen.Close{}
	}
	if !m.loaded {
		m.typedAhead = append(m.typedAhead, a)
		return nil
	}
	if route := m.chosen().Route; a == keys.Open && route != nil {
		return screen.Open{To: route}
	}
	if msg := m.messageFor(a); msg != nil {
		return screen.Send{Msg: msg}
	}
	m.cursor.Move(a)
	return nil
}

func (m *Menu) chosen() Entry {
	if len(m.content.Entries) == 0 {
		return Entry{}
	}
	return m.content.Entries[m.cursor.Index]
}

func (m *Menu) messageFor(a *keys.Action) tea.Msg {
	if msg, ok := m.chosen().Sends[a]; ok {
		return msg
	}
	return m.content.Sends[a]
}

func (m *Menu) lead() []string {
	if m.content.Lead == "" {
		return nil
	}
	_, width := m.Column()
	rows := text.Wrap(text.CleanLines(m.content.Lead), width-2)
	return text.Indent(append(rows, ""), screen.Margin+2)
}

func (m *Menu) layout() {
	m.cursor.Fit(len(m.content.Entries), (m.Height-screen.HeaderRows-len(m.lead()))/2)
}

// offers returns the group's actions that can be done now, and Back.
func (m *Menu) offers() (actions []*keys.Action) {
	for _, a := range m.group.Actions {
		if m.messageFor(a) != nil {
			actions = append(actions, a)
		}
	}
	return append(actions, keys.Back)
}

// Keys implements screen.Screen.
func (m *Menu) Keys() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{m.group, keys.Moving}, Hints: slices.Insert(m.offers(), 0, keys.Open)}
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
		rows = append(rows, m.Message(m.content.Empty, m.offers()...)...)
	}
	_, width := m.Column()
	for i, to := m.cursor.Showing(); i < to; i++ {
		entry := m.content.Entries[i]
		chosen := i == m.cursor.Index
		left := m.Label(chosen).Paint(text.Clean(entry.Label)) + "  " + m.Theme.Faint.Paint(text.Clean(entry.Note))
		row := text.Spread(left, m.Theme.Accent.Paint(text.Clean(entry.Badge)), width-2)
		rows = append(rows, text.Spaces(screen.Margin)+m.Bar(chosen)+row, "")
	}
	return screen.View{Rows: m.Clipped(rows), Position: m.cursor.Position()}
}
