package ui

import (
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/spinner"
	"charm.land/lipgloss/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/theme"
)

// spinnerDelay keeps the spinner from flashing up for work that ends at once.
const spinnerDelay = 300 * time.Millisecond

// status is the state of the bottom row.
type status struct {
	spinner  spinner.Model
	spinning bool
	timer    screen.Task

	// hints are painted only when their scope or theme changes, which keeps Lip Gloss off the path of a key.
	hints      []hint
	hintsScope keys.Scope
	hintsTheme *theme.Theme
}

type hint struct {
	painted string
	width   int
}

type spinnerDue struct{}

func newStatus() status { return status{spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))} }

func (s *status) turnSpinner() {
	s.spinning = true
	// The spinner's own timer can't be cancelled, so updateStatus sets one that can.
	s.spinner, _ = s.spinner.Update(spinner.TickMsg{})
}

// updateStatus keeps the hints up to date, and the spinner turning for as long as something is awaited.
func (m *Model) updateStatus() {
	s := &m.status
	if scope := m.scope(); !scope.Equal(s.hintsScope) || m.env.Theme != s.hintsTheme {
		s.hints = m.paintHints(scope)
		s.hintsScope = scope
		s.hintsTheme = m.env.Theme
	}
	switch {
	case !m.isWaiting():
		s.timer.Cancel()
		s.spinning = false
	case s.timer.Busy():
	case s.spinning:
		m.carryOut(m.own, s.timer.After(s.spinner.Spinner.FPS, spinnerDue{}))
	default:
		m.carryOut(m.own, s.timer.After(spinnerDelay, spinnerDue{}))
	}
}

func (m *Model) isWaiting() bool {
	awaits := func(l *layer) bool { return l.isReading(screen.Awaited) }
	return m.isWriting() || awaits(m.own) || slices.ContainsFunc(m.visible(), awaits)
}

// paintHints returns the one that lists all keys, and then the front screen's.
func (m *Model) paintHints(scope keys.Scope) []hint {
	if m.leaving {
		return nil
	}
	painter := help.Model{}
	painter.Styles.ShortDesc = lipgloss.NewStyle().Foreground(lipgloss.Color(m.env.Theme.Palette.Faint))
	var hints []hint
	for _, action := range slices.Concat([]*keys.Action{keys.Help}, scope.Hints) {
		binding := m.env.KeyMap.Hint(action, scope, m.env.Role())
		if binding.Enabled() {
			painted := " " + painter.ShortHelpView([]key.Binding{binding}) + " "
			hints = append(hints, hint{painted, text.Width(painted)})
		}
	}
	return hints
}

// hintsIn returns as many hints as fit, with the first and most needed one at the end.
func (s *status) hintsIn(room int) (row string, width int) {
	var fitting []string
	for _, h := range s.hints {
		if width+h.width <= room {
			fitting = append(fitting, h.painted)
			width += h.width
		}
	}
	if len(fitting) == 0 {
		return "", 0
	}
	return strings.Join(fitting[1:], "") + fitting[0], width
}

func (m *Model) statusRow(front screen.View) string {
	t, notice := m.env.Theme, text.Clean(m.alerts.notice)
	if front.Bare {
		return text.Truncate("  "+t.Faint.Paint(notice), m.width)
	}
	left := m.storeStatus()
	if notice != "" {
		left += "  " + t.Good.Paint(notice)
	} else if front.State != "" {
		left += "  " + front.State
	}
	if front.Position != "" {
		left += "  " + t.Faint.Paint(front.Position)
	}
	room := m.width - text.Width(left)
	if room < 0 {
		return text.Truncate(left, m.width)
	}
	hints, width := m.status.hintsIn(room - 2)
	return left + text.Spaces(room-width) + hints
}

// storeStatus names the store, says how it answers, and who is writing.
func (m *Model) storeStatus() string {
	t, b := m.env.Theme, m.env.Blog
	row := t.Badge.Paint(" " + text.Truncate(text.Clean(b.Name()), 20) + " ")
	if m.status.spinning {
		row += " " + t.Accent.Paint(m.status.spinner.View())
	}
	if b.Down() {
		row += t.Bad.Paint(" no answer")
	} else if latency := b.Latency(); latency > 0 {
		row += t.Faint.Paint(" " + text.Duration(latency))
	}
	if m.env.Shared && b.Me() != "" {
		row += t.Faint.Paint(" @" + b.Me())
	}
	if m.news.unread > 0 {
		row += " " + t.Title.Paint("● "+text.Number(int(m.news.unread))+" new")
	}
	return row
}
