package people

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

func editProfile(m *list.Menu, a model.Author) {
	dialog.FillAuthor(m.Env, "Your profile", a, func(changed model.Author) {
		m.Write("Saved", func(ctx context.Context) error {
			return m.Blog.People().ChangeProfile(ctx, func(stored *model.Author) { *stored = changed })
		}, m.Show)
	})
}

func setPassword(m *list.Menu) {
	first, again := form.NewField(m.Env, "Password", "", ""), form.NewField(m.Env, "Again", "", "")
	first.Hide = func(typed string) model.Span { return model.Span{End: len(typed)} }
	again.Hide = first.Hide
	dialog.Fill(m.Env, "Password", "It is for signing in over SSH. An empty one removes it.", func() error {
		password := first.String()
		if password != again.String() {
			return errors.New("the two differ")
		} else if err := blog.CheckPassword(password); err != nil {
			return err
		}
		m.Write("Password changed", func(ctx context.Context) error { return m.Blog.People().SetPassword(ctx, password) }, func() {})
		return nil
	}, first, again)
}

func addKey(m *list.Menu) {
	key := form.NewField(m.Env, "Key", "", "ssh-ed25519 AAAA…")
	dialog.Fill(m.Env, "Add an SSH key", "Paste the line from a file that ends in .pub.", func() error {
		written := key.String()
		m.Write("Key added", func(ctx context.Context) error { return m.Blog.People().AllowKeys(ctx, written, true) }, func() {})
		return nil
	}, key)
}
