package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// layer is a screen on the stack, with what the root knows of it.
type layer struct {
	screen screen.Screen
	// opener gets its answers.
	opener *layer
	// reads are the tasks that it has started, which end with it.
	reads map[*screen.Task]screen.ReadKind

	closed, covered bool
	// resized and blogChanged are messages that wait until it shows.
	resized, blogChanged bool
}

func newLayer(s screen.Screen, opener *layer) *layer {
	return &layer{screen: s, opener: opener, reads: map[*screen.Task]screen.ReadKind{}}
}

func (l *layer) isOverlay() bool {
	_, ok := l.screen.(screen.Overlay)
	return ok
}

// front returns the layer that gets the keys, or nil.
func (m *Model) front() *layer {
	if len(m.stack) == 0 {
		return nil
	}
	return m.stack[len(m.stack)-1]
}

// visible returns the topmost layer that fills the screen, and the overlays on it.
func (m *Model) visible() []*layer {
	for i, l := range slices.Backward(m.stack) {
		if !l.isOverlay() {
			return m.stack[i:]
		}
	}
	return m.stack
}

// deliver gives a message to a screen that is still open, and carries out what that asks for.
func (m *Model) deliver(to *layer, msg tea.Msg) {
	switch {
	case to == nil || msg == nil:
	case to == m.own:
		m.carryOut(to, m.updateOwn(msg))
	case !to.closed:
		m.carryOut(to, to.screen.Update(msg))
	}
}

func (m *Model) push(opener *layer, s screen.Screen) {
	l := newLayer(s, opener)
	m.stack = append(m.stack, l)
	m.carryOut(l, s.Init())
}

func (m *Model) close(l *layer) {
	if l.closed {
		return
	}
	for _, other := range slices.Backward(slices.Clone(m.stack)) {
		if other.opener == l && other.isOverlay() {
			m.close(other)
		}
	}
	m.stack = slices.DeleteFunc(m.stack, func(other *layer) bool { return other == l })
	l.end()
	m.carryOut(l, l.screen.Update(screen.Closed{}))
}

// end cancels a layer's reads, and refuses any more.
func (l *layer) end() {
	l.closed = true
	for task := range l.reads {
		task.Cancel()
	}
}

func (m *Model) closeAll() {
	for len(m.stack) > 0 {
		m.close(m.front())
	}
}

// measure gives the screens the room that the status row and an error leave.
func (m *Model) measure() {
	height := max(0, m.height-1-len(m.banner()))
	if m.env.Width == m.width && m.env.Height == height {
		return
	}
	m.env.Width, m.env.Height = m.width, height
	for _, l := range m.stack {
		l.resized = true
	}
}

// updateVisible tells the screens what has changed around them, until nothing more does.
func (m *Model) updateVisible() {
	for {
		m.measure()
		to, msg := m.nextChange()
		if to == nil {
			return
		}
		m.deliver(to, msg)
	}
}

// nextChange takes one message that a screen is owed.
func (m *Model) nextChange() (*layer, tea.Msg) {
	for _, l := range m.stack {
		if l != m.front() && !l.covered {
			l.covered = true
			return l, screen.Covered{}
		}
	}
	for _, l := range m.visible() {
		switch {
		case l.resized:
			l.resized = false
			return l, screen.Resized{}
		case l == m.front() && l.covered:
			l.covered = false
			return l, screen.Uncovered{}
		case l.blogChanged:
			l.blogChanged = false
			return l, screen.BlogChanged{}
		}
	}
	return nil, nil
}
