// Package form is a column of labelled fields.
package form

import (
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
	// top and height are where it was last drawn.
	top, height int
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

	origin     tea.Position
	labelWidth int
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

// Act moves between the fields, or edits the focused one.
func (f *Form) Act(a *keys.Action) bool {
	switch a {
	case keys.FormNext:
		f.Focus = (f.Focus + 1) % len(f.Fields)
	case keys.FormAbove:
		f.Focus = (f.Focus + len(f.Fields) - 1) % len(f.Fields)
	default:
		return f.Focused() != nil && f.Focused().Act(a)
	}
	return true
}

// Input gives a message to the focused field, or a click to the one under it.
// It reports whether a field took it.
func (f *Form) Input(msg tea.Msg) bool {
	if click, ok := msg.(tea.MouseClickMsg); ok {
		hit := -1
		for i, field := range f.Fields {
			if y := click.Y - f.origin.Y; field.top <= y && y < field.top+field.height {
				hit = i
			}
		}
		if hit < 0 {
			return false
		}
		f.Focus = hit
	}
	field := f.Focused()
	if _, wheel := msg.(tea.MouseWheelMsg); field == nil || wheel {
		return false
	}
	field.Input(msg, tea.Position{X: f.origin.X + f.indent(field), Y: f.origin.Y + field.top})
	return true
}

func (f *Form) indent(field *Field) int {
	if field.Label == "" {
		return 0
	}
	return f.labelWidth
}

// View returns the rows, and the cursor on a screen where the form stands at origin.
func (f *Form) View(env *screen.Env, origin tea.Position, width int) (rows []string, cursor *tea.Position) {
	f.origin, f.labelWidth = origin, 0
	for _, field := range f.Fields {
		f.labelWidth = min(max(f.labelWidth, text.Width(field.Label)+2), width/2)
	}
	for i, field := range f.Fields {
		indent, style := f.indent(field), env.Theme.Faint
		limit := 3
		if f.oneRow {
			limit = 1
		}
		field.top, field.height = len(rows), field.Grow(width-indent, limit)
		own, at := field.View(i == f.Focus)
		if at != nil {
			cursor, style = &tea.Position{X: origin.X + indent + at.X, Y: origin.Y + len(rows) + at.Y}, env.Theme.Accent
		}
		rows = append(rows, text.Beside([]string{style.Paint(field.Label)}, indent, "", own, field.height)...)
	}
	return rows, cursor
}
