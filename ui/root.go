// Package ui is the root Bubble Tea model. It keeps a stack of screens, sends
// keys to the one in front, carries out their commands, owns the queue of
// writes and draws the status row. The screens do the rest.
package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/screens/reader"
	"billet/ui/theme"
	"billet/ui/widgets/dialog"
)

// Model is the whole interface.
type Model struct {
	env *screen.Env
	// first is the route to open, until it has been.
	first screen.Route
	stack []*layer
	// own stands in for a screen in the root's own commands. Its replies go to updateOwn.
	own *layer
	// onFeed says that the screen at the bottom is the feed.
	onFeed bool

	// writes go to the store, and localWrites to this machine's disk.
	writes, localWrites queue
	// leaving is set when the last screen has closed, and only the writes are left.
	leaving bool
	// aborted is why the first screen couldn't open, if it couldn't.
	aborted error

	width, height int
	// themeSetting overrides themeGuess, which comes from the terminal.
	themeSetting string
	themeGuess   *theme.Theme
	colourless   bool

	alerts  alerts
	status  status
	news    news
	unsaved unsavedSearch
	// clipboard is what was last copied.
	clipboard string
	bookmarks reader.Bookmarks

	// out collects what Update returns to Bubble Tea.
	out []tea.Cmd
}

// New returns the interface, which opens on a route once it knows its size.
func New(env screen.Env, themeSetting string, first screen.Route) *Model {
	m := &Model{
		env:          &env,
		first:        first,
		own:          newLayer(nil, nil),
		themeSetting: themeSetting,
		themeGuess:   theme.Either,
		alerts:       alerts{warnings: make(chan error, 1)},
		status:       newStatus(),
		bookmarks:    reader.Bookmarks{},
	}
	_, m.onFeed = first.(screen.ToFeed)
	if env.Operator != nil {
		m.news.store = env.Operator.Store.Current()
	}
	if env.History != nil {
		env.History.Warn = m.alerts.warn
	}
	m.restyle()
	return m
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd {
	m.out = append(m.out, tea.RequestBackgroundColor)
	m.carryOut(m.own, screen.Batch(m.alerts.awaitWarning(), m.readNews(), m.readEarlierFailures()))
	return m.flush()
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg, tea.MouseMsg:
		m.deliver(m.front(), msg)
	case tea.ClipboardMsg:
		m.deliver(m.front(), tea.PasteMsg{Content: msg.Content})

	case readEnded:
		m.endRead(msg)
	case writeEnded:
		m.endWrites()
	case reported:
		m.passOn(msg)
	case addressed:
		m.deliver(msg.to, msg.msg)

	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.begin()
	case tea.BackgroundColorMsg:
		m.themeGuess = theme.Light
		if msg.IsDark() {
			m.themeGuess = theme.Dark
		}
		m.restyle()
	case tea.ColorProfileMsg:
		m.colourless = msg.Profile <= colorprofile.ANSI
		m.restyle()
	case tea.ModeReportMsg:
		// Bubble Tea goes by the same report.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			m.env.Cells = ansi.GraphemeWidth
		}
	}
	m.updateVisible()
	m.leaveIfDone()
	m.updateStatus()
	return m, m.flush()
}

// updateOwn is Update for the replies to the root's own commands.
func (m *Model) updateOwn(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case actionPicked:
		// The screen behind the list may have changed while that was open.
		hasIt := func(g *keys.Group) bool { return g.Has(msg.action) }
		if slices.ContainsFunc(m.scope().Groups, hasIt) {
			m.act(msg.action)
		}
	case spinnerDue:
		m.status.turnSpinner()
	case warned:
		m.alerts.warning = msg.err
		return m.alerts.awaitWarning()
	case newsDue:
		return m.readNews()
	case newsRead:
		return m.takeNews(msg)
	case earlierFailuresRead:
		m.showEarlierFailures(msg)
	case unsavedClaimed:
		return m.sortUnsaved(msg)
	case unsavedSorted:
		return m.offerUnsaved(msg)
	}
	return nil
}

func (m *Model) flush() tea.Cmd {
	out := m.out
	m.out = nil
	return tea.Batch(out...)
}

// begin opens the first screen, unless that has been done.
func (m *Model) begin() {
	first := m.first
	if first == nil {
		return
	}
	m.first = nil
	m.measure()
	m.open(m.own, first)
	switch first.(type) {
	case screen.ToFeed, screen.ToEditor:
		m.carryOut(m.own, m.claimUnsaved(false))
	}
}

// scope returns the keys that are in force.
func (m *Model) scope() keys.Scope {
	var scope keys.Scope
	if front := m.front(); front != nil {
		scope = front.screen.Keys()
	}
	scope.Groups = append(slices.Clip(scope.Groups), keys.Everywhere)
	return scope
}

func (m *Model) press(key tea.KeyPressMsg) {
	m.alerts.notice = ""
	m.begin() // a key can come before the size does
	action := m.env.KeyMap.Match(key, m.scope(), m.env.Role())
	lastScreen := len(m.stack) == 1 && m.alerts.shown() == nil
	switch {
	case m.leaving:
		m.pressWhileLeaving(action)
	case action == nil:
		m.deliver(m.front(), key)
	case action == keys.Back && key.Code == tea.KeyEscape && m.onFeed && lastScreen:
		// On the way back to the feed, one Esc too many is no wish to quit.
	default:
		m.act(action)
	}
}

func (m *Model) act(action *keys.Action) {
	front := m.front()
	switch {
	case front == nil:
	case action == keys.Back && m.alerts.shown() != nil && !front.isOverlay():
		m.alerts.dismiss()
	case action == keys.Help:
		m.carryOut(m.own, m.listKeys())
	case action == keys.Quit:
		m.askToQuit()
	default:
		m.deliver(front, action)
	}
}

// actionPicked is the answer of the list of keys.
type actionPicked struct{ action *keys.Action }

// listKeys lists what can be done here. Picking an entry does it, so every
// action can be reached even where a terminal swallows its key.
func (m *Model) listKeys() screen.Cmd {
	var items []dialog.Item
	for _, a := range m.env.KeyMap.Available(m.scope(), m.env.Role()) {
		if a.Action != keys.Help {
			item := dialog.Item{Label: a.Help, Note: strings.Join(a.Keys, "  "), Answer: actionPicked{a.Action}}
			items = append(items, item)
		}
	}
	return dialog.Pick(m.env, "Keys", items)
}

func (m *Model) restyle() {
	m.env.Theme = theme.Named(m.themeSetting, m.themeGuess)
	if m.colourless {
		m.env.Theme = m.env.Theme.Colourless()
	}
	for _, l := range m.stack {
		l.resized = true
	}
}
