package textarea

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
)

// Update takes the actions of keys.Field and keys.Text, typing, pastes and the mouse.
func (m *Model) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return m.act(msg)
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case tea.MouseMsg:
		m.followMouse(msg)
	}
	return nil
}

func (m *Model) press(key tea.KeyPressMsg) {
	if key.Text != "" && key.Mod&(tea.ModCtrl|tea.ModAlt|tea.ModSuper) == 0 {
		m.edit(m.Selection(), key.Text, typing)
		return
	}
	if key.Mod&tea.ModShift != 0 { // any move selects with shift
		key.Mod &^= tea.ModShift
		scope := keys.Scope{Groups: []*keys.Group{keys.Text, keys.Field}}
		m.move(m.env.KeyMap.Match(key, scope, keys.Guest), true)
	}
}

// SelectAll selects the whole text.
func (m *Model) SelectAll() { m.Select(model.Span{End: len(m.b)}) }

func (m *Model) act(a *keys.Action) screen.Cmd {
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
		m.SelectAll()
	case keys.Undo:
		m.undo()
	case keys.Redo:
		m.redo()
	case keys.Paste:
		return screen.Paste{}
	case keys.Cut, keys.Copy:
		return m.copy(a == keys.Cut)
	default:
		m.move(a, m.marking)
	}
	return nil
}

// copy puts the selection, or else the line, on the clipboard, unless the text has a secret in it.
func (m *Model) copy(cut bool) screen.Cmd {
	span := m.Selection()
	if span.Start == span.End {
		span = model.Span{Start: m.lineStart(m.cursor), End: m.nextLine(m.cursor)}
	}
	copied := m.Text(span)
	m.marking = false
	if cut {
		m.Replace(span, "")
	}
	if copied == "" || m.Hide != nil {
		return nil
	}
	return screen.Copy{Text: copied}
}

// erase deletes the selection, or else from the cursor to an offset.
func (m *Model) erase(to int, k kind) {
	if selection := m.Selection(); selection.Start < selection.End {
		m.Replace(selection, "")
	} else {
		m.edit(model.Span{Start: min(to, m.cursor), End: max(to, m.cursor)}, "", k)
	}
}

func (m *Model) move(a *keys.Action, extend bool) {
	to, selection := m.cursor, m.Selection()
	collapses := !extend && selection.Start < selection.End
	switch a {
	case keys.Left:
		to = m.glyphBefore(to)
		if collapses {
			to = selection.Start
		}
	case keys.Right:
		to = m.glyphAfter(to)
		if collapses {
			to = selection.End
		}
	case keys.WordLeft:
		to = m.wordBefore(to)
	case keys.WordRight:
		to = m.wordAfter(to)
	case keys.RowStart:
		to = m.rowStart(to)
		if to == m.cursor || !m.multiline {
			to = m.lineStart(to)
		}
	case keys.RowEnd:
		to = m.offsetAt(m.rowStart(to), math.MaxInt)
		if to == m.cursor || !m.multiline {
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
		m.moveRows(m.rowsMovedBy(a), extend)
		return
	default:
		return
	}
	m.MoveTo(to, extend)
}

func (m *Model) rowsMovedBy(a *keys.Action) int {
	rows := 1
	if a == keys.ScreenUp || a == keys.ScreenDown {
		rows = max(1, m.height-2)
	}
	if a == keys.RowUp || a == keys.ScreenUp {
		return -rows
	}
	return rows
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
	case n < -1 || n > 1: // a page turns under the cursor
		m.top = m.rowsFrom(m.top, n)
	}
	m.MoveTo(to, extend)
	m.column = column
}
