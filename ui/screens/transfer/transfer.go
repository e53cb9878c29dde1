// Package transfer has the dialogs of work on a whole blog: importing,
// copying, comparing and moving it.
package transfer

import (
	"context"
	"fmt"
	"strings"

	"billet/storage"
	"billet/storage/change"
	"billet/storage/migrate"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// mostLines is as many as a dialog can show.
const mostLines = 100

// transfer is something that is done with the store in use and another.
type transfer struct {
	screen.ToTransfer
	env      *screen.Env
	operator *screen.Operator
	here     *storage.Store
}

// Between does something with the store in use and another.
func Between(env *screen.Env, operator *screen.Operator, to screen.ToTransfer) {
	t := transfer{to, env, operator, operator.Store.Current()}
	switch {
	case to.Kind == screen.Diff:
		t.diff()
	case to.Kind == screen.Copy && to.Then != nil:
		t.copy(migrate.Add)
	case to.Kind == screen.Copy:
		const words = "Everything in %s will be copied to %s and verified. What differs there stays, unless you overwrite it."
		dialog.Ask(env, "Copy", fmt.Sprintf(words, t.here.Name, to.Other),
			dialog.Choice{Key: "y", Label: "copy", Do: func() { t.copy(migrate.Add) }},
			dialog.Choice{Key: "o", Label: "copy and overwrite", Do: func() { t.copy(migrate.Overwrite) }})
	default:
		const words = "The blog will move from %s to %s while it is in use. Writes pause for some seconds. " +
			"What %[1]s holds stays there, and the blog can be moved back."
		dialog.Ask(env, "Move", fmt.Sprintf(words, t.here.Name, to.Other),
			dialog.Choice{Key: "y", Label: "move", Do: t.move},
			dialog.Choice{Key: "x", Label: "call off a move", Do: t.callOff})
	}
}

// carryOut plans and runs work on a connection of its own, which it closes again.
func carryOut[R any](t transfer, title string, plan func(context.Context, *storage.Store, storage.Report) (change.Plan[R], error), done func(R, change.Changes)) {
	other, err := t.operator.Dial(t.Other)
	if err != nil {
		t.env.Fail(err)
		return
	}
	dialog.CarryOut(t.env, dialog.Planned[R]{
		Title: title,
		Plan: func(ctx context.Context, report storage.Report) (change.Plan[R], error) {
			return plan(ctx, other, report)
		},
		Done:    done,
		Finally: func() { _ = other.Close() },
	})
}

func (t transfer) copy(mode migrate.Mode) {
	plan := func(ctx context.Context, other *storage.Store, report storage.Report) (change.Plan[migrate.Copied], error) {
		return migrate.PlanCopy(ctx, t.here, other, mode, report)
	}
	carryOut(t, "Copy to "+t.Other, plan, func(copied migrate.Copied, changes change.Changes) {
		if t.Then != nil {
			t.Then()
			return
		}
		lines := []string{copied.String(), ""}
		for _, step := range changes.Steps {
			if step.Action == change.Leave && len(lines) < mostLines {
				lines = append(lines, step.DescribeLeft())
			}
		}
		tell(t.env, "Copied")(strings.Join(lines, "\n"), nil)
	})
}

func (t transfer) move() {
	plan := func(ctx context.Context, other *storage.Store, report storage.Report) (change.Plan[migrate.Moved], error) {
		return migrate.PlanMove(ctx, t.here, other, false, report)
	}
	carryOut(t, "Move to "+t.Other, plan, func(migrate.Moved, change.Changes) { t.Then() })
}

// look runs work on a connection of its own, which creates no blog.
func (t transfer) look(title string, work func(context.Context, *storage.Store, storage.Report) (string, error)) {
	other, err := t.operator.DialExisting(t.Other)
	if err != nil {
		t.env.Fail(err)
		return
	}
	dialog.Job(t.env, title, func(ctx context.Context, report storage.Report) (string, error) {
		defer other.Close()
		return work(ctx, other, report)
	}, tell(t.env, title))
}

func (t transfer) diff() {
	t.look("Diff", func(ctx context.Context, other *storage.Store, report storage.Report) (string, error) {
		var lines []string
		n := 0
		err := migrate.Diff(ctx, t.here, other, report, func(d migrate.Difference) {
			n++
			if n <= mostLines {
				lines = append(lines, d.Describe(t.here.Name, other.Name))
			}
		})
		if n == 0 {
			return t.here.Name + " and " + other.Name + " are the same.", err
		}
		return text.Count(n, "difference") + ":\n\n" + strings.Join(lines, "\n"), err
	})
}

func (t transfer) callOff() {
	t.look("Call off", func(ctx context.Context, other *storage.Store, _ storage.Report) (string, error) {
		return "The move is called off, and " + t.here.Name + " takes writes.", migrate.CallOff(ctx, t.here, other)
	})
}
