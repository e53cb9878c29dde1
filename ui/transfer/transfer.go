// Package transfer has the dialogs of work on a whole blog: importing,
// copying, comparing and moving it.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"billet/internal/folder"
	"billet/storage"
	"billet/storage/migrate"
	"billet/ui/dialog"
	"billet/ui/form"
	"billet/ui/screen"
	"billet/ui/text"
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

// Between does something with the store in use and another.
func Between(env *screen.Env, operator *screen.Operator, to screen.ToTransfer) {
	here := operator.Store
	// with runs work on a connection of its own, which it closes again.
	with := func(title string, work func(context.Context, *storage.Store, storage.Report) (string, error), done func(string, error)) {
		other, err := operator.Dial(to.Other)
		if err != nil {
			env.Fail(err)
			return
		}
		dialog.Job(env, title, func(ctx context.Context, report storage.Report) (string, error) {
			defer other.Close()
			return work(ctx, other, report)
		}, done)
	}
	copyAs := func(mode migrate.Mode) func() {
		return func() {
			with("Copy to "+to.Other, func(ctx context.Context, other *storage.Store, report storage.Report) (string, error) {
				var kept differences
				copied, err := migrate.Copy(ctx, here, other, mode, report, kept.from(here, other))
				return copied.String() + "\n\n" + kept.String(), err
			}, func(words string, err error) {
				if to.Then != nil && err == nil {
					to.Then()
				} else {
					tell(env, "Copied")(words, err)
				}
			})
		}
	}
	switch {
	case to.Kind == screen.Diff:
		with("Diff", func(ctx context.Context, other *storage.Store, report storage.Report) (string, error) {
			var found differences
			if err := migrate.Diff(ctx, here, other, report, found.from(here, other)); err != nil || found.n > 0 {
				return text.Count(found.n, "difference") + ":\n\n" + found.String(), err
			}
			return here.Name + " and " + other.Name + " are the same.", nil
		}, tell(env, "Diff"))
	case to.Kind == screen.Copy && to.Then != nil:
		copyAs(migrate.Add)()
	case to.Kind == screen.Copy:
		dialog.Ask(env, "Copy", fmt.Sprintf("Everything in %s will be copied to %s and verified. What differs there stays, unless you overwrite it.", here.Name, to.Other),
			dialog.Choice{Key: "y", Label: "copy", Do: copyAs(migrate.Add)}, dialog.Choice{Key: "o", Label: "copy and overwrite", Do: copyAs(migrate.Overwrite)})
	default:
		words := fmt.Sprintf("The blog will move from %s to %s while it is in use. Writes pause for some seconds. Afterwards %[1]s can only be read; nothing is deleted.", here.Name, to.Other)
		dialog.Ask(env, "Move", words, dialog.Choice{Key: "y", Label: "move", Do: func() {
			with("Move to "+to.Other, func(ctx context.Context, other *storage.Store, report storage.Report) (string, error) {
				_, err := migrate.Move(ctx, here, other, false, report)
				return "", err
			}, func(_ string, err error) {
				if err != nil {
					env.Fail(err)
				} else {
					to.Then()
				}
			})
		}}, dialog.Choice{Key: "x", Label: "call off a move", Do: func() {
			with("Call off", func(ctx context.Context, other *storage.Store, _ storage.Report) (string, error) {
				return here.Name + " takes writes, and no move is under way.", migrate.CallOff(ctx, here, other)
			}, tell(env, "Called off"))
		}})
	}
}

// differences counts them, and keeps as many as a dialog can show.
type differences struct {
	n     int
	first []string
}

func (d *differences) from(a, b *storage.Store) func(migrate.Difference) {
	return func(one migrate.Difference) {
		if d.n++; d.n <= 100 {
			d.first = append(d.first, one.Describe(a.Name, b.Name))
		}
	}
}

func (d *differences) String() string { return strings.Join(d.first, "\n") }
