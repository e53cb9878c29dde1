package settings

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

type (
	authorsLoaded struct {
		profiles []blog.Profile
		err      error
	}
	newAuthorWanted struct{}
	authorAdded     struct{}
	authorPicked    struct{ handle string }
	// authorSaved says that the settings name the author who was picked.
	authorSaved authorPicked
)

func (msg authorPicked) apply(c *config.Config) { c.Author = msg.handle }

func (s *settings) loadAuthors() screen.Cmd {
	people := s.Blog.People()
	return s.listingAuthors.Read(func(ctx context.Context) tea.Msg {
		profiles, err := people.List(ctx)
		return authorsLoaded{profiles, err}
	})
}

func (s *settings) pickAuthor(msg authorsLoaded) screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	items := []dialog.Item{
		{Label: model.DefaultOwner, Note: "needs no account", Answer: authorPicked{model.DefaultOwner}},
	}
	for _, p := range msg.profiles {
		if p.Handle != model.DefaultOwner {
			items = append(items, dialog.Item{Label: p.Handle, Note: p.Name, Answer: authorPicked{p.Handle}})
		}
	}
	items = append(items, dialog.Item{Label: "Add an author…", Answer: newAuthorWanted{}})
	return dialog.Pick(s.Env, "Write as", items)
}

// addAuthor is the operator's write, and so needs the store where others need only the blog.
type addAuthor struct {
	Store  *storage.Store
	Author model.Author
}

func (w addAuthor) Describe() string { return "add @" + w.Author.Handle }

func (w addAuthor) Apply(ctx context.Context, _ *blog.Blog) screen.Outcome {
	if err := blog.NewAdmin(w.Store).AddAuthor(ctx, w.Author); err != nil {
		return screen.Outcome{Err: err}
	}
	return screen.Outcome{Notice: "Added " + w.Author.Handle, Reply: authorAdded{}}
}
