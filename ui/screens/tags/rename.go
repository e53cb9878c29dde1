package tags

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

type (
	renameWanted struct{ from, to string }
	renamed      struct{}
)

func (t *tags) askForNewName(from string) screen.Cmd {
	name := form.NewField(t.Env, "New name", "", from)
	return dialog.Fill(t.Env, dialog.Form{
		Title:  "Rename #" + from,
		Note:   "Every post and draft changes. The name of another tag merges the two.",
		Fields: []*form.Field{name},
		Parse: func() (tea.Msg, error) {
			to := strings.TrimSpace(name.String())
			if to == "" {
				return nil, errors.New("type the new name")
			}
			return renameWanted{from, to}, nil
		},
	})
}

func (t *tags) rename(r renameWanted) screen.Cmd {
	admin := blog.NewAdmin(t.Operator.Store)
	return dialog.CarryOut(t.Env, dialog.Planned[int]{
		Title: "Rename #" + r.from + " to #" + r.to,
		What:  "rename #" + r.from,
		Plan: func(ctx context.Context, _ storage.Report) (change.Plan[int], error) {
			return admin.PlanRenameTag(ctx, r.from, r.to)
		},
		Done: func(changed int, _ change.Changes) screen.Outcome {
			return screen.Outcome{Notice: "Renamed on " + text.Count(changed, "post"), Reply: renamed{}}
		},
	})
}
