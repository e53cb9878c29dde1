// Package form is a column of labelled fields.
package form

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/textarea"
)

// Field is a field and its label.
type Field struct {
	Label string
	*textarea.Model
	// indent and height are what Resize gave it.
	indent, height int
}

// NewField returns a field that holds a value.
func NewField(env *screen.Env, label, value, placeholder string) *Field {
	f := &Field{Label: label, Model: textarea.NewField(env, placeholder)}
	f.Reset(value)
	return f
}

// Form is fields, of which one or none has the focus.
type Form struct {
	Fields []*Field
	// Focus is the index of the focused field; any other number is none.
	Focus int
	// oneRow makes a long text scroll, where it would otherwise take more rows.
	oneRow bool
}

// Line returns a form of one field on one row.
func Line(env *screen.Env, label, placeholder string) Form {
	return Form{Fields: []*Field{NewField(env, label, "", placeholder)}, oneRow: true}
}

// Focused returns the focused field, or nil.
func (f *Form) Focused() *Field {
	if f.Focus < 0 || f.Focus >= len(f.Fields) {
		return nil
	}
	return f.Fields[f.Focus]
}

// Takes reports whether typing or the mouse is meant for one of the fields.
func (f *Form) Takes(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		return f.fieldAt(msg.Y) >= 0
	case tea.MouseWheelMsg:
		return false
	}
	return f.Focused() != nil
}

func (f *Form) fieldAt(y int) int {
	return slices.IndexFunc(f.Fields, func(field *Field) bool {
		return field.Origin.Y <= y && y < field.Origin.Y+field.height
	})
}

// Update moves between the fields, or edits the focused one. Call Layout after it.
func (f *Form) Update(msg tea.Msg) screen.Cmd {
	action, _ := msg.(*keys.Action)
	switch {
	case action == keys.FormNext:
		f.Focus = (f.Focus + 1) % len(f.Fields)
	case action == keys.FormAbove:
		f.Focus = (f.Focus + len(f.Fields) - 1) % len(f.Fields)
	case f.Takes(msg):
		if click, ok := msg.(tea.MouseClickMsg); ok {
			f.Focus = f.fieldAt(click.Y)
		}
		return f.Focused().Update(msg)
	}
	return nil
}

// Layout puts the form on the screen, and returns the height that its text needs.
func (f *Form) Layout(origin tea.Position, width int) (height int) {
	labelWidth := 0
	for _, field := range f.Fields {
		labelWidth = min(max(labelWidth, text.Width(field.Label)+2), width/2)
	}
	mostRows := 3
	if f.oneRow {
		mostRows = 1
	}
	for _, field := range f.Fields {
		field.indent = labelWidth
		if field.Label == "" {
			field.indent = 0
		}
		field.Origin = tea.Position{X: origin.X + field.indent, Y: origin.Y + height}
		field.height = field.Grow(width-field.indent, mostRows)
		height += field.height
	}
	return height
}

// View returns the rows, and where the cursor is on the screen.
func (f *Form) View(env *screen.Env) (rows []string, cursor *tea.Position) {
	for i, field := range f.Fields {
		style := env.Theme.Faint
		content, at := field.View(i == f.Focus)
		if at != nil {
			cursor = &tea.Position{X: field.Origin.X + at.X, Y: field.Origin.Y + at.Y}
			style = env.Theme.Accent
		}
		label := []string{style.Paint(field.Label)}
		rows = append(rows, text.Beside(label, field.indent, "", content, field.height)...)
	}
	return rows, cursor
}
