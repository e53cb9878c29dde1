package settings

import (
	"context"

	"billet/internal/config"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

func (s *settings) pickAuthor() {
	screen.Load(&s.Base, new(screen.Task), s.Blog.People().List, func(profiles []blog.Profile) {
		items := []dialog.Item{{Label: model.DefaultOwner, Note: "needs no account", Do: func() { s.become(model.DefaultOwner) }}}
		for _, p := range profiles {
			if p.Handle != model.DefaultOwner {
				items = append(items, dialog.Item{Label: p.Handle, Note: p.Name, Do: func() { s.become(p.Handle) }})
			}
		}
		dialog.Pick(s.Env, "Write as", append(items, dialog.Item{Label: "Add an author…", Do: s.addAuthor}))
	})
}

func (s *settings) addAuthor() {
	store := s.operator.Store
	dialog.FillAuthor(s.Env, "Add an author", model.Author{}, func(a model.Author) {
		s.Write("Added "+a.Handle, func(ctx context.Context) error { return blog.NewAdmin(store).AddAuthor(ctx, a) }, s.pickAuthor)
	})
}

func (s *settings) become(handle string) {
	s.change(func(c *config.Config) { c.Author = handle }, func() { s.Go(screen.ToStore{Store: s.operator.Store, Author: handle}) })
}
