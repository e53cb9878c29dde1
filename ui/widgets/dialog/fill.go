package dialog

import (
	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/form"
)

// Form is a dialog with fields.
type Form struct {
	Title string
	// Note stands faint under the fields.
	Note   string
	Fields []*form.Field
	// Parse makes the answer of what the fields hold. With an error the dialog stays, and shows it.
	Parse func() (tea.Msg, error)
}

type filling struct {
	Box
	spec    Form
	form    form.Form
	problem error
}

// Fill shows a form.
func Fill(env *screen.Env, f Form) screen.Cmd {
	return screen.Push{Screen: &filling{Box: Box{env, f.Title}, spec: f, form: form.Form{Fields: f.Fields}}}
}

func (f *filling) Init() screen.Cmd {
	f.layout()
	return nil
}

func (f *filling) Keys() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Form, keys.Field}, Hints: []*keys.Action{keys.Submit}, Typing: true}
}

func (f *filling) Update(msg tea.Msg) screen.Cmd {
	defer f.layout()
	action, _ := msg.(*keys.Action)
	switch action {
	case keys.Back:
		return screen.CloseWith(Cancelled{})
	case keys.Submit:
		return f.submit()
	}
	return f.form.Update(msg)
}

func (f *filling) submit() screen.Cmd {
	if f.form.Focus+1 < len(f.form.Fields) {
		f.form.Focus++
		return nil
	}
	answer, err := f.spec.Parse()
	if err != nil {
		f.problem = err
		return nil
	}
	return screen.CloseWith(answer)
}

func (f *filling) note() []string { return f.prose(f.spec.Note, f.Theme.Faint) }

// corner leaves room for a problem, so that the dialog doesn't jump when one shows.
func (f *filling) corner() tea.Position { return f.origin(len(f.form.Fields) + len(f.note()) + 3) }

func (f *filling) layout() { f.form.Layout(f.corner(), f.inner()) }

func (f *filling) View() screen.View {
	rows, cursor := f.form.View(f.Env)
	if f.problem != nil {
		rows = append(rows, "")
		rows = append(rows, f.prose(f.problem.Error(), f.Theme.Bad)...)
	}
	if f.spec.Note != "" {
		rows = append(rows, "")
		rows = append(rows, f.note()...)
	}
	return screen.View{Rows: f.frame(rows, f.corner()), Cursor: cursor}
}
