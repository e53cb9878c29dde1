package thread

import (
	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

const composerHeight = 6

func (t *thread) Keys() keys.Scope {
	if t.composer.open {
		return keys.Scope{
			Groups: []*keys.Group{keys.Composing, keys.Text, keys.Field},
			Hints:  []*keys.Action{keys.Send, keys.Back},
			Typing: true,
		}
	}
	return keys.Scope{
		Groups: []*keys.Group{keys.Thread, keys.Moving},
		Hints:  []*keys.Action{keys.WriteNote, keys.DeleteNote, keys.NoteWriter, keys.Back},
	}
}

func (t *thread) layout() {
	height := t.Height - screen.HeaderRows
	if t.composer.open {
		height -= composerHeight + 1
	}
	t.scroll.Fit(len(t.rows), height)
	left, width := t.Column()
	t.composer.text.Resize(width, composerHeight)
	t.composer.text.Origin = tea.Position{X: left, Y: screen.HeaderRows + t.scroll.Page + 1}
}

func (t *thread) View() screen.View {
	view := screen.View{Position: t.scroll.Position()}
	body := make([]string, t.scroll.Page)
	copy(body, t.notesView())
	if t.composer.open {
		origin := t.composer.text.Origin
		_, width := t.Column()
		rows, cursor := t.composer.text.View(true)
		body = append(body, text.Spaces(origin.X)+t.Rule(width))
		body = append(body, text.Indent(rows, origin.X)...)
		if cursor != nil {
			view.Cursor = &tea.Position{X: origin.X + cursor.X, Y: origin.Y + cursor.Y}
		}
	}
	if t.composer.sending != nil {
		view.State = "sending…"
	}
	view.Rows = append(t.Header(t.title(), ""), t.Clipped(body)...)
	return view
}

func (t *thread) notesView() []string {
	switch {
	case t.notes.Err != nil:
		return t.Message(t.notes.Err.Error(), keys.Back)
	case len(t.rows) == 0 && !t.loaded:
		return t.Message("Loading…")
	case len(t.rows) == 0:
		return t.Message("Nobody has written anything here yet.", keys.WriteNote, keys.Back)
	}
	left, _ := t.Column()
	chosen := t.rowsOf(t.chosen)
	var rows []string
	for y, row := range t.scroll.Of(t.rows) {
		at := t.scroll.Top + y
		barred := !t.composer.open && chosen.Start <= at && at < chosen.End-1
		rows = append(rows, text.Spaces(left)+t.Bar(barred)+row)
	}
	return rows
}
