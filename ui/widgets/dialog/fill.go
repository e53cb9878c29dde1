package dialog

import (
	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/form"
)

type filling struct {
	box
	form    form.Form
	note    string
	submit  func() error
	problem error
}

// Fill shows fields, and a faint note. If submit refuses what they hold, the
// dialog stays and says why.
func Fill(env *screen.Env, title, note string, submit func() error, fields ...*form.Field) {
	env.Push(&filling{box: newBox(env, title), form: form.Form{Fields: fields}, note: note, submit: submit})
}

func (f *filling) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Form, keys.Field}, Hints: []*keys.Action{keys.Submit}, Typing: true}
}

func (f *filling) Act(a *keys.Action) bool {
	switch {
	case a != keys.Submit:
		return f.form.Act(a)
	case f.form.Focus+1 < len(f.form.Fields):
		f.form.Focus++
	default:
		if f.problem = f.submit(); f.problem == nil {
			f.Leave()
		}
	}
	return true
}

func (f *filling) Input(msg tea.Msg) { f.form.Input(msg) }

func (f *filling) View() screen.View {
	var below []string
	if f.problem != nil {
		below = append([]string{""}, f.prose(f.problem.Error(), f.Theme.Bad)...)
	}
	note := f.prose(f.note, f.Theme.Faint)
	origin := f.origin(len(f.form.Fields) + len(note) + 3)
	if f.note != "" {
		below = append(append(below, ""), note...)
	}
	rows, cursor := f.form.View(f.Env, origin, f.inner())
	return screen.View{Rows: f.frame(append(rows, below...), origin), Cursor: cursor}
}
