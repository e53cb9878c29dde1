// Package ui is the root Bubble Tea model. It keeps a stack of screens, sends
// keys to the one in front and draws the status row; the screens do the rest.
package ui

import (
	"image/color"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"billet/storage"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/theme"
	"billet/ui/widgets/markdown"
)

// Model is the whole interface.
type Model struct {
	env *screen.Env
	// own is the life of the work that belongs to no screen.
	own   screen.Base
	first screen.Route
	stack []screen.Screen
	// onFeed says that the first screen is the feed.
	onFeed bool

	width, height int
	// themeSetting overrides the guess, which comes from the terminal.
	themeSetting string
	guess        *theme.Theme
	colourless   bool

	notice  string
	failure error
	// warning is an error that a later success does not make good.
	warning error
	// Aborted is why the first screen couldn't open, if it couldn't.
	Aborted error

	// home is the operator's store as it was last seen, to notice a move by.
	home *storage.Store

	unread   int64
	watching screen.Task
	// toldOfTrouble is set while the store can't be used, for a reason that has been shown.
	toldOfTrouble bool

	commands []tea.Cmd
	// last is the work that must be done before the program ends.
	last     sync.WaitGroup
	warnings chan error
}

// New returns the interface, which opens on a route once it knows its size.
func New(env screen.Env, themeSetting string, first screen.Route) *Model {
	m := &Model{env: &env, first: first, themeSetting: themeSetting, guess: theme.Either, warnings: make(chan error, 1)}
	env.Shell, env.Places = m, map[string]markdown.Place{}
	_, m.onFeed = first.(screen.ToFeed)
	m.own = screen.NewBase(m.env)
	if env.Operator != nil {
		m.home = env.Operator.Store.Current()
	}
	if m.restyle(); env.History != nil {
		env.History.Warn = m.warn
	}
	return m
}

// Init implements tea.Model.
func (m *Model) Init() tea.Cmd {
	m.Do(tea.RequestBackgroundColor)
	m.watchWarnings()
	m.watchUnread()
	return m.flush()
}

// Update implements tea.Model.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case screen.Reply:
		msg()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.begin()
	case tea.BackgroundColorMsg:
		m.guess = themeFor(msg.Color)
		m.restyle()
	case tea.ColorProfileMsg:
		m.colourless = msg.Profile <= colorprofile.ANSI
		m.restyle()
	case tea.ModeReportMsg:
		// Bubble Tea goes by the same report.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			m.env.Cells = ansi.GraphemeWidth
		}
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.ClipboardMsg:
		m.input(tea.PasteMsg{Content: msg.Content})
	case tea.PasteMsg, tea.MouseMsg:
		m.input(msg)
	}
	m.fit()
	return m, m.flush()
}

func (m *Model) begin() {
	if first := m.first; first != nil {
		m.first = nil
		m.Go(first)
		switch first.(type) {
		case screen.ToFeed, screen.ToEditor:
			m.offerUnsaved(true)
		}
	}
}

func (m *Model) flush() tea.Cmd {
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

func (m *Model) front() screen.Screen {
	if len(m.stack) == 0 {
		return nothing{&m.own}
	}
	return m.stack[len(m.stack)-1]
}

// nothing is in front while the program ends.
type nothing struct{ *screen.Base }

func (nothing) View() screen.View { return screen.View{} }

func (m *Model) scope() keys.Scope {
	scope := m.front().Scope()
	scope.Groups = append(slices.Clip(scope.Groups), keys.Everywhere)
	return scope
}

func (m *Model) press(key tea.KeyPressMsg) {
	m.notice = ""
	m.begin() // a key can come before the size does
	switch a := m.env.Keys.Match(key, m.scope(), m.env.Role()); {
	case a == nil:
		m.input(key)
	case a == keys.Back && key.Code == tea.KeyEscape && m.onFeed && len(m.stack) == 1 && len(m.banner()) == 0:
		// On the way back to the feed, one Esc too many is no wish to quit.
	default:
		m.act(a)
	}
}

func (m *Model) input(msg tea.Msg) { m.front().Input(msg) }

func (m *Model) act(a *keys.Action) {
	switch front := m.front(); {
	case a == keys.Back && len(m.banner()) > 0 && !front.Core().Overlay:
		m.failure, m.warning = nil, nil
	case a == keys.Help:
		m.help()
	case a == keys.Quit:
		m.askToQuit()
	case front.Act(a):
	case a == keys.Back:
		m.Close(front.Core())
	default:
		m.goTo(a)
	}
}

// askToQuit closes screens until one wants a word first.
func (m *Model) askToQuit() {
	for _, s := range slices.Backward(slices.Clone(m.stack)) {
		if s.Act(keys.Quit) {
			return
		}
		m.remove(s.Core())
	}
	m.Quit()
}

// fit gives each screen its size, which an error takes rows from.
func (m *Model) fit() {
	height := max(0, m.height-1-len(m.banner()))
	for _, s := range slices.Clone(m.stack) {
		if b := s.Core(); b.Width != m.width || b.Height != height {
			b.Width, b.Height = m.width, height
			s.Layout()
		}
	}
}

func themeFor(background color.Color) *theme.Theme {
	if (tea.BackgroundColorMsg{Color: background}).IsDark() {
		return theme.Dark
	}
	return theme.Light
}

func (m *Model) restyle() {
	if m.env.Theme = theme.Named(m.themeSetting, m.guess); m.colourless {
		m.env.Theme = m.env.Theme.Colourless()
	}
	for _, s := range m.stack {
		s.Layout()
	}
}

// Push implements screen.Shell.
func (m *Model) Push(s screen.Screen) {
	m.stack = append(m.stack, s)
	m.fit()
	s.Show()
}

// Close implements screen.Shell. Closing the last screen ends the program.
func (m *Model) Close(b *screen.Base) {
	wasInFront := m.front().Core() == b
	if m.remove(b); len(m.stack) == 0 {
		m.Quit()
	} else if wasInFront {
		m.front().Show()
	}
	if m.unread > 0 { // that screen may have shown some of it
		m.watchUnread()
	}
}

func (m *Model) remove(b *screen.Base) {
	if i := slices.IndexFunc(m.stack, func(s screen.Screen) bool { return s.Core() == b }); i >= 0 {
		s := m.stack[i]
		m.stack = slices.Delete(m.stack, i, i+1)
		s.Close()
		b.End()
	}
}

func (m *Model) closeAll() {
	for len(m.stack) > 0 {
		m.remove(m.stack[len(m.stack)-1].Core())
	}
}

// Abort implements screen.Shell.
func (m *Model) Abort(b *screen.Base, err error) {
	if m.Close(b); len(m.stack) == 0 {
		m.Aborted = err
	}
	m.Fail(err)
}

// Quit implements screen.Shell.
func (m *Model) Quit() { m.Do(tea.Quit) }

// Shutdown is to be called when the program has ended, in whatever way. It
// returns once unsaved text is on disk.
func (m *Model) Shutdown() {
	m.closeAll()
	m.own.End()
	m.last.Wait()
}

// Do implements screen.Shell.
func (m *Model) Do(command tea.Cmd) { m.commands = append(m.commands, command) }

// Finally implements screen.Shell.
func (m *Model) Finally(work func()) { m.last.Go(work) }

// Notify implements screen.Shell.
func (m *Model) Notify(notice string) { m.notice, m.failure = notice, nil }

// Fail implements screen.Shell.
func (m *Model) Fail(err error) { m.notice, m.failure = "", err }
