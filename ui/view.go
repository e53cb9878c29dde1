package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// View implements tea.Model.
func (m *Model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	if m.width <= 0 || m.height <= 0 {
		return view
	}
	var front screen.View
	switch {
	case len(m.stack) > 0:
		front = m.front().screen.View()
	case m.status.spinning:
		front = m.leavingView()
	default:
		return view
	}

	rows := make([]string, m.env.Height, m.height)
	copy(rows, front.Rows)
	if visible := m.visible(); len(visible) > 1 {
		m.showBehind(rows, visible[0].screen.View().Rows)
	}
	rows = append(rows, m.banner()...)
	rows = append(rows, m.statusRow(front))
	view.Content = strings.Join(rows[max(0, len(rows)-m.height):], "\n")
	view.Images = front.Images
	if at := front.Cursor; at != nil && at.X < m.width && at.Y >= 0 && at.Y < m.env.Height {
		view.Cursor = &tea.Cursor{Position: *at, Shape: tea.CursorBar, Blink: true}
	}
	return view
}

// leavingView says why billet hasn't ended yet.
func (m *Model) leavingView() screen.View {
	words := "Tidying up…"
	if what := m.Waiting(); what != "" {
		words = "Waiting to " + what + "…"
	}
	t := m.env.Theme
	offer := t.Accent.Paint(m.env.Key(keys.Quit)) + t.Faint.Paint("   Stop waiting, and quit now")
	rows := append(m.env.Message(words), text.Spaces(2*screen.Margin)+offer)
	return screen.View{Rows: m.env.Clipped(rows)}
}

// showBehind fills the rows that a dialog leaves empty with the screen behind it, dimmed.
func (m *Model) showBehind(rows, behind []string) {
	for y, row := range behind {
		if y < len(rows) && rows[y] == "" {
			rows[y] = m.env.Theme.Rule.Paint(ansi.Strip(row))
		}
	}
}

// banner is the error that waits to be dismissed.
func (m *Model) banner() []string {
	err := m.alerts.shown()
	if err == nil {
		return nil
	}
	t := m.env.Theme
	hint := text.Plain("  "+m.env.Key(keys.Back)+"\u00a0dismisses", t.Faint)
	rows := text.Plain(text.Clean(err.Error()), t.Bad).Plus(hint).Wrap(m.width - 4)
	rows = rows[:max(1, min(len(rows), m.height/4))]
	for i, row := range rows {
		rows[i] = text.Truncate(t.Bad.Paint(" ▌ ")+row, m.width)
	}
	return rows
}
