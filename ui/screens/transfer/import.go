package transfer

import (
	"context"
	"errors"
	"strings"

	"billet/internal/folder"
	"billet/storage"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

// Import asks for a path, and imports it.
func Import(env *screen.Env, _ *screen.Operator) {
	blog, field := env.Blog, form.NewField(env, "Path", "", "~/my-site")
	const note = "A Markdown file or folder, a Hugo, Jekyll, Zola, Eleventy or Astro site, or a WordPress export. What wasn't public stays a draft."
	dialog.Fill(env, "Import", note, func() error {
		typed := strings.Trim(field.String(), ` '"`)
		if typed == "" {
			return errors.New("type a file's or a folder's name")
		}
		dialog.Job(env, "Import", func(ctx context.Context, report storage.Report) (string, error) {
			var failures, notes []string
			counts, err := folder.Import(ctx, blog, []string{storage.Address{Path: typed}.File()}, folder.Options{Report: report, Tell: func(e folder.Entry) {
				if e.Outcome == folder.Failed {
					failures = append(failures, e.Name+": "+e.Note)
				} else if e.Note != "" && len(notes) < 100 {
					notes = append(notes, e.Name+": "+e.Note)
				}
			}})
			return counts.String() + "\n\n" + strings.Join(append(failures, notes...), "\n"), err
		}, tell(env, "Imported"))
		return nil
	}, field)
}

func tell(env *screen.Env, title string) func(string, error) {
	return func(words string, err error) {
		if err != nil {
			env.Fail(err)
		} else {
			dialog.Tell(env, title, strings.TrimSpace(words))
		}
	}
}
