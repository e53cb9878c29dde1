package textarea

import (
	"bytes"
	"math"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/widgets/list"
)

// Act does an action of keys.Field or keys.Text, and reports whether it was one.
func (m *Model) Act(a *keys.Action) bool {
	selection := m.Selection()
	switch a {
	case keys.Backspace:
		m.erase(m.glyphBefore(m.cursor), erasing)
	case keys.DeleteRight:
		m.erase(m.glyphAfter(m.cursor), erasing)
	case keys.DeleteWord:
		m.erase(m.wordBefore(m.cursor), none)
	case keys.DeleteWordRight:
		m.erase(m.wordAfter(m.cursor), none)
	case keys.DeleteLine:
		m.erase(m.lineStart(m.cursor), none)
	case keys.Newline:
		m.breakLine()
	case keys.Mark:
		if !m.Deselect() {
			m.anchor, m.marking = m.cursor, true
		}
	case keys.SelectAll:
		m.Select(model.Span{End: len(m.b)})
	case keys.Undo:
		m.undo()
	case keys.Redo:
		m.redo()
	case keys.Paste:
		m.env.Paste()
	case keys.Cut, keys.Copy:
		if selection.Start == selection.End {
			selection = model.Span{Start: m.lineStart(m.cursor), End: m.nextLine(m.cursor)}
		}
		if selection.Start < selection.End && m.Hide == nil {
			m.env.Copy(m.Text(selection))
		}
		if m.marking = false; a == keys.Cut {
			m.Replace(selection, "")
		}
	default:
		return m.move(a, m.marking)
	}
	return true
}

// erase deletes the selection, or else from the cursor to an offset.
func (m *Model) erase(to int, k kind) {
	if selection := m.Selection(); selection.Start < selection.End {
		m.Replace(selection, "")
	} else {
		m.edit(model.Span{Start: min(to, m.cursor), End: max(to, m.cursor)}, "", k)
	}
}

func (m *Model) move(a *keys.Action, extend bool) bool {
	to, selection := m.cursor, m.Selection()
	collapses := !extend && selection.Start < selection.End
	switch a {
	case keys.Left:
		if to = m.glyphBefore(to); collapses {
			to = selection.Start
		}
	case keys.Right:
		if to = m.glyphAfter(to); collapses {
			to = selection.End
		}
	case keys.WordLeft:
		to = m.wordBefore(to)
	case keys.WordRight:
		to = m.wordAfter(to)
	case keys.RowStart:
		if to = m.rowStart(to); to == m.cursor || !m.multiline {
			to = m.lineStart(to)
		}
	case keys.RowEnd:
		if to = m.offsetAt(m.rowStart(to), math.MaxInt); to == m.cursor || !m.multiline {
			to = m.lineEnd(to)
		}
	case keys.ParagraphUp:
		to = m.paragraphBefore(to)
	case keys.ParagraphDown:
		to = m.paragraphAfter(to)
	case keys.TextStart:
		to = 0
	case keys.TextEnd:
		to = len(m.b)
	case keys.RowUp, keys.RowDown, keys.ScreenUp, keys.ScreenDown:
		page := max(1, m.height-2)
		m.moveRows(map[*keys.Action]int{keys.RowUp: -1, keys.RowDown: 1, keys.ScreenUp: -page, keys.ScreenDown: page}[a], extend)
		return true
	default:
		return false
	}
	m.MoveTo(to, extend)
	return true
}

func (m *Model) moveRows(n int, extend bool) {
	column, from := m.column, m.rowStart(m.cursor)
	if column < 0 {
		column = m.columnOf(m.cursor)
	}
	row := m.rowsFrom(from, n)
	to := m.offsetAt(row, column)
	switch {
	case row == from && n < 0:
		to = 0
	case row == from:
		to = len(m.b)
	case n*n > 1: // a page turns under the cursor
		m.top = m.rowsFrom(m.top, n)
	}
	m.MoveTo(to, extend)
	m.column = column
}

// OnFirstRow reports whether there is no row above the cursor's.
func (m *Model) OnFirstRow() bool { return m.rowStart(m.cursor) == 0 }

// class tells apart the characters that don't make a word together. Japanese
// has no spaces, but changes script at about the right places.
func class(r rune) int {
	for i, script := range []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana} {
		if unicode.Is(script, r) {
			return 2 + i
		}
	}
	switch {
	case r == 'ー':
		return 4
	case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\'' || r == '’':
		return 1
	case unicode.IsSpace(r):
		return 0
	}
	return -1
}

func (m *Model) classAt(offset int) int {
	r, _ := utf8.DecodeRune(m.b[offset:])
	return class(r)
}

func (m *Model) wordAfter(offset int) int {
	for offset < len(m.b) && m.classAt(offset) == 0 {
		offset = m.glyphAfter(offset)
	}
	for word := m.classAt(offset); offset < len(m.b) && m.classAt(offset) == word; {
		offset = m.glyphAfter(offset)
	}
	return offset
}

func (m *Model) wordBefore(offset int) int {
	for word := 0; offset > 0; {
		before := m.glyphBefore(offset)
		if word != 0 && m.classAt(before) != word {
			break
		}
		offset, word = before, m.classAt(before)
	}
	return offset
}

// Word returns the word that the cursor is in or just behind.
func (m *Model) Word() model.Span {
	start := m.cursor
	if before := m.glyphBefore(start); start > 0 && m.classAt(before) > 0 {
		start = m.wordBefore(start)
	}
	if start == len(m.b) || m.classAt(start) <= 0 {
		return model.Span{Start: m.cursor, End: m.cursor}
	}
	return model.Span{Start: start, End: m.wordAfter(start)}
}

func (m *Model) blankAt(lineStart int) bool {
	return len(bytes.TrimSpace(m.b[lineStart:m.nextLine(lineStart)])) == 0
}

func (m *Model) paragraphAfter(offset int) int {
	for offset, gap := m.lineStart(offset), false; offset < len(m.b); offset = m.nextLine(offset) {
		if gap && !m.blankAt(offset) {
			return offset
		}
		gap = m.blankAt(offset)
	}
	return len(m.b)
}

func (m *Model) paragraphBefore(offset int) int {
	for offset > 0 {
		if offset = m.lineStart(offset - 1); offset > 0 && !m.blankAt(offset) && m.blankAt(m.lineStart(offset-1)) {
			break
		}
	}
	return offset
}

type mouse struct {
	clicked  time.Time
	dragging bool
}

// Input takes typing, pastes, moves with shift, and the mouse. origin is where
// the widget stands on the screen.
func (m *Model) Input(msg tea.Msg, origin tea.Position) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.Text != "" && msg.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) == 0 {
			m.edit(m.Selection(), msg.Text, typing)
		} else if msg.Mod&tea.ModShift != 0 {
			msg.Mod &^= tea.ModShift
			m.move(m.env.Keys.Match(msg, keys.Scope{Groups: []*keys.Group{keys.Text, keys.Field}}, keys.Guest), true)
		}
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseWheelMsg:
		m.top = m.rowsFrom(m.top, 3*list.Wheel(msg))
	case tea.MouseClickMsg:
		if msg.Button != tea.MouseLeft {
			return
		}
		to := m.offsetUnder(tea.Mouse(msg), origin)
		double := to == m.cursor && time.Since(m.clicked) < 400*time.Millisecond
		m.clicked, m.dragging = time.Now(), true
		// Scrolling now would move the text from under the pointer.
		top := m.top
		if m.MoveTo(to, msg.Mod&tea.ModShift != 0); double {
			m.Select(m.Word())
		}
		m.top = top
	case tea.MouseMotionMsg:
		if m.dragging {
			m.MoveTo(m.offsetUnder(tea.Mouse(msg), origin), true)
		}
	case tea.MouseReleaseMsg:
		m.dragging = false
	}
}

func (m *Model) offsetUnder(mouse tea.Mouse, origin tea.Position) int {
	return m.offsetAt(m.rowsFrom(m.top, mouse.Y-origin.Y), mouse.X-origin.X)
}
