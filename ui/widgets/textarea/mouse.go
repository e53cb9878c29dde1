package textarea

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/ui/widgets/list"
)

const doubleClickWithin = 400 * time.Millisecond

type mouse struct {
	clicked  time.Time
	dragging bool
}

func (m *Model) followMouse(msg tea.MouseMsg) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		m.top = m.rowsFrom(m.top, 3*list.Wheel(msg))
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			m.click(msg.Mouse())
		}
	case tea.MouseMotionMsg:
		if m.dragging {
			m.MoveTo(m.offsetUnder(msg.Mouse()), true)
		}
	case tea.MouseReleaseMsg:
		m.dragging = false
	}
}

func (m *Model) click(at tea.Mouse) {
	to := m.offsetUnder(at)
	double := to == m.cursor && time.Since(m.clicked) < doubleClickWithin
	m.clicked = time.Now()
	m.dragging = true
	top := m.top
	m.MoveTo(to, at.Mod&tea.ModShift != 0)
	if double {
		m.Select(m.Word())
	}
	m.top = top // scrolling now would move the text from under the pointer
}

func (m *Model) offsetUnder(at tea.Mouse) int {
	return m.offsetAt(m.rowsFrom(m.top, at.Y-m.Origin.Y), at.X-m.Origin.X)
}
