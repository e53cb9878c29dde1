package ui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// View implements tea.Model.
func (m *Model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	if len(m.stack) == 0 || m.width <= 0 || m.height <= 0 {
		return view
	}
	front := m.front().View()
	rows := make([]string, m.front().Core().Height, m.height)
	if copy(rows, front.Rows); m.front().Core().Overlay {
		m.showBehind(rows)
	}
	rows = append(append(rows, m.banner()...), m.status(front))
	view.Content, view.Images = strings.Join(rows[max(0, len(rows)-m.height):], "\n"), front.Images
	if at := front.Cursor; at != nil && at.X < m.width && at.Y >= 0 && at.Y < m.front().Core().Height {
		view.Cursor = &tea.Cursor{Position: *at, Shape: tea.CursorBar, Blink: true}
	}
	return view
}

// showBehind fills the rows that a dialog leaves empty with the screen behind it, dimmed.
func (m *Model) showBehind(rows []string) {
	for _, s := range slices.Backward(m.stack) {
		if s.Core().Overlay {
			continue
		}
		for y, row := range s.View().Rows {
			if y < len(rows) && rows[y] == "" {
				rows[y] = m.env.Theme.Rule.Paint(ansi.Strip(row))
			}
		}
		return
	}
}

// banner is the error that waits to be dismissed.
func (m *Model) banner() []string {
	err := cmp.Or(m.failure, m.warning)
	if err == nil {
		return nil
	}
	t := m.env.Theme
	rows := text.Plain(text.Clean(err.Error()), t.Bad).Plus(text.Plain("  "+m.env.Key(keys.Back)+"\u00a0dismisses", t.Faint)).Wrap(m.width - 4)
	rows = rows[:max(1, min(len(rows), m.height/4))]
	for i, row := range rows {
		rows[i] = text.Truncate(t.Bad.Paint(" ▌ ")+row, m.width)
	}
	return rows
}

func (m *Model) status(front screen.View) string {
	t, blog := m.env.Theme, m.front().Core().Blog
	if front.Bare {
		return text.Truncate("  "+t.Faint.Paint(text.Clean(m.notice)), m.width)
	}
	left := t.Badge.Paint(" " + text.Truncate(text.Clean(blog.Name()), 20) + " ")
	if blog.Down() {
		left += t.Bad.Paint(" no answer")
	} else if latency := blog.Latency(); latency > 0 {
		left += t.Faint.Paint(" " + text.Duration(latency))
	}
	if m.env.Shared && blog.Me() != "" {
		left += t.Faint.Paint(" @" + blog.Me())
	}
	if m.unread > 0 {
		left += " " + t.Title.Paint("● "+text.Number(int(m.unread))+" new")
	}
	if m.notice != "" {
		left += "  " + t.Good.Paint(text.Clean(m.notice))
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
	hints, width := m.hints(room - 2)
	return left + text.Spaces(room-width) + hints
}

var shortKeys = strings.NewReplacer("ctrl+", "^", "left", "←", "right", "→")

// hints returns as many of the front screen's as fit, and last the one that shows all keys.
func (m *Model) hints(room int) (row string, width int) {
	scope, t := m.scope(), m.env.Theme
	var hints []string
	for _, a := range append([]*keys.Action{keys.Help}, scope.Hints...) {
		reaching := m.env.Keys.Reaching(a, scope, m.env.Role())
		if len(reaching) == 0 {
			continue
		}
		key := shortKeys.Replace(reaching[0])
		if cells := text.Width(key) + len(a.Hint()) + 3; width+cells <= room {
			hints, width = append(hints, " "+key+" "+t.Faint.Paint(a.Hint())+" "), width+cells
		}
	}
	if len(hints) == 0 {
		return "", 0
	}
	return strings.Join(hints[1:], "") + hints[0], width
}

// help lists what can be done here. Choosing an entry does it, so every action
// can be reached even where a terminal swallows its key.
func (m *Model) help() {
	var items []dialog.Item
	for _, b := range m.env.Keys.Bindings(m.scope(), m.env.Role()) {
		if b.Action != keys.Help {
			items = append(items, dialog.Item{Label: b.Help, Note: strings.Join(b.Keys, "  "), Do: func() { m.act(b.Action) }})
		}
	}
	dialog.Pick(m.env, "Keys", items)
}
