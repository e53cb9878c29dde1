package people

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

func askForPassword(env *screen.Env) screen.Cmd {
	hideAll := func(typed string) model.Span { return model.Span{End: len(typed)} }
	first := form.NewField(env, "Password", "", "")
	first.Hide = hideAll
	again := form.NewField(env, "Again", "", "")
	again.Hide = hideAll
	return dialog.Fill(env, dialog.Form{
		Title:  "Password",
		Note:   "It is for signing in over SSH. An empty one removes it.",
		Fields: []*form.Field{first, again},
		Parse: func() (tea.Msg, error) {
			password := first.String()
			if password != again.String() {
				return nil, errors.New("the two differ")
			}
			return dialog.WriteConfirmed{Write: setPassword{Password: password}}, blog.CheckPassword(password)
		},
	})
}

func askForKey(env *screen.Env) screen.Cmd {
	key := form.NewField(env, "Key", "", "ssh-ed25519 AAAA…")
	return dialog.Fill(env, dialog.Form{
		Title:  "Add an SSH key",
		Note:   "Paste the line from a file that ends in .pub.",
		Fields: []*form.Field{key},
		Parse:  func() (tea.Msg, error) { return dialog.WriteConfirmed{Write: addKey{Key: key.String()}}, nil },
	})
}
