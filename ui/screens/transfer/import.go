package transfer

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/folder"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
)

// importing asks for a path, imports it, and ends with a report.
type importing struct{ dialog.Flow }

type pathEntered struct{ path string }

// NewImport returns the dialogs of an import.
func NewImport(env *screen.Env) screen.Screen { return importing{dialog.Flow{Env: env}} }

func (i importing) Init() screen.Cmd {
	field := form.NewField(i.Env, "Path", "", "~/my-site")
	return dialog.Fill(i.Env, dialog.Form{
		Title: "Import",
		Note: "A Markdown file or folder, a Hugo, Jekyll, Zola, Eleventy or Astro site, or a WordPress export. " +
			"What wasn't public stays a draft.",
		Fields: []*form.Field{field},
		Parse: func() (tea.Msg, error) {
			path := strings.Trim(field.String(), ` '"`)
			if path == "" {
				return nil, errors.New("type a file's or a folder's name")
			}
			return pathEntered{path}, nil
		},
	})
}

func (i importing) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case pathEntered:
		b := i.Blog
		run := func(ctx context.Context, report storage.Report) screen.Outcome {
			return runImport(ctx, b, msg.path, report)
		}
		return dialog.Run(i.Env, dialog.Job{Title: "Import", What: "import " + msg.path, Run: run})
	case reportReady:
		return msg.show(i.Env)
	case dialog.Cancelled:
		return screen.Close{}
	}
	return nil
}

func runImport(ctx context.Context, b *blog.Blog, path string, report storage.Report) screen.Outcome {
	var failures, notes []string
	tell := func(e folder.Entry) {
		if e.Outcome == folder.Failed {
			failures = append(failures, e.Name+": "+e.Note)
		} else if e.Note != "" && len(notes) < dialog.MostLines {
			notes = append(notes, e.Name+": "+e.Note)
		}
	}
	paths := []string{storage.Address{Path: path}.File()}
	counts, err := folder.Import(ctx, b, paths, folder.Options{Report: report, Tell: tell})
	words := counts.String() + "\n\n" + strings.Join(append(failures, notes...), "\n")
	outcome := screen.Outcome{Err: err, Reply: reportReady{"Imported", words}}
	if err == nil && len(failures) > 0 { // the report says so, unless billet has been quit meanwhile
		outcome.Err = errors.New(strings.Join(failures, "; "))
		outcome.Handled = true
	}
	return outcome
}
