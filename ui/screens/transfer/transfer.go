// Package transfer has the dialogs of work on a whole blog: importing,
// copying, comparing and moving it, and settling a sync.
package transfer

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/storage/change"
	"billet/storage/migrate"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// transfer does something with the store in use and another. It asks what
// exactly, works, and ends with a report or the route's answer.
type transfer struct {
	dialog.Flow
	route screen.ToTransfer
	here  *storage.Store
	// other is a connection of its own, once the work has started.
	other *storage.Store
}

type (
	copyConfirmed    struct{ mode migrate.Mode }
	moveConfirmed    struct{}
	callOffConfirmed struct{}
	// transferred ends work after which the opener goes on, and reportReady any other.
	transferred struct{}
	reportReady struct{ title, words string }
)

func (r reportReady) show(env *screen.Env) screen.Cmd {
	return dialog.Tell(env, r.title, strings.TrimSpace(r.words))
}

// New returns the dialogs of a transfer.
func New(env *screen.Env, to screen.ToTransfer) screen.Screen {
	return &transfer{Flow: dialog.Flow{Env: env}, route: to, here: env.Operator.Store.Current()}
}

func (t *transfer) Init() screen.Cmd {
	switch {
	case t.route.Kind == screen.DiffBlog:
		return t.diff()
	case t.route.Kind == screen.CopyBlog && t.route.Done != nil:
		return t.copy(migrate.Add)
	case t.route.Kind == screen.CopyBlog:
		const words = "Everything in %s will be copied to %s and verified. " +
			"What differs there stays, unless you overwrite it."
		return dialog.Ask(t.Env, "Copy", fmt.Sprintf(words, t.here.Name, t.route.Other),
			dialog.Choice{Key: "y", Label: "copy", Answer: copyConfirmed{migrate.Add}},
			dialog.Choice{Key: "o", Label: "copy and overwrite", Answer: copyConfirmed{migrate.Overwrite}})
	}
	const words = "The blog will move from %s to %s while it is in use. Writes pause for some seconds. " +
		"What %[1]s holds stays there, and the blog can be moved back."
	return dialog.Ask(t.Env, "Move", fmt.Sprintf(words, t.here.Name, t.route.Other),
		dialog.Choice{Key: "y", Label: "move", Answer: moveConfirmed{}},
		dialog.Choice{Key: "x", Label: "call off a move", Answer: callOffConfirmed{}})
}

func (t *transfer) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case copyConfirmed:
		return t.copy(msg.mode)
	case moveConfirmed:
		return t.move()
	case callOffConfirmed:
		return t.callOff()
	case reportReady:
		return msg.show(t.Env)
	case transferred:
		return screen.CloseWith(t.route.Done)
	case dialog.Cancelled:
		return screen.Close{}
	case screen.Closed:
		if t.other != nil {
			return screen.CloseStore(t.other)
		}
	}
	return nil
}

func (t *transfer) dial(dial func(name string) (*storage.Store, error)) error {
	other, err := dial(t.route.Other)
	if err == nil {
		t.other = other
	}
	return err
}

func (t *transfer) copy(mode migrate.Mode) screen.Cmd {
	if err := t.dial(t.Operator.Dial); err != nil {
		return screen.Abort{Err: err}
	}
	here, other, goesOn := t.here, t.other, t.route.Done != nil
	return dialog.CarryOut(t.Env, dialog.Planned[migrate.Copied]{
		Title: "Copy to " + t.route.Other,
		What:  "copy the blog to " + other.Name,
		Plan: func(ctx context.Context, report storage.Report) (change.Plan[migrate.Copied], error) {
			return migrate.PlanCopy(ctx, here, other, mode, report)
		},
		Done: func(copied migrate.Copied, changes change.Changes) screen.Outcome {
			if goesOn {
				return screen.Outcome{Reply: transferred{}}
			}
			return screen.Outcome{Reply: reportReady{"Copied", describeCopy(copied, changes)}}
		},
	})
}

func describeCopy(copied migrate.Copied, changes change.Changes) string {
	lines := []string{copied.String(), ""}
	if changes.Destroys() {
		const words = "What was replaced is in the trash; the history shows it once you switch to %s."
		lines = append(lines, fmt.Sprintf(words, changes.Store.Name), "")
	}
	for _, step := range changes.Steps {
		if step.Action == change.Leave && len(lines) < dialog.MostLines {
			lines = append(lines, step.DescribeLeft())
		}
	}
	return strings.Join(lines, "\n")
}

func (t *transfer) move() screen.Cmd {
	if err := t.dial(t.Operator.Dial); err != nil {
		return screen.Abort{Err: err}
	}
	here, other := t.here, t.other
	return dialog.CarryOut(t.Env, dialog.Planned[migrate.Moved]{
		Title: "Move to " + t.route.Other,
		What:  "move the blog to " + other.Name,
		Plan: func(ctx context.Context, report storage.Report) (change.Plan[migrate.Moved], error) {
			return migrate.PlanMove(ctx, here, other, false, report)
		},
		Done: func(migrate.Moved, change.Changes) screen.Outcome { return screen.Outcome{Reply: transferred{}} },
	})
}

func (t *transfer) callOff() screen.Cmd {
	if err := t.dial(t.Operator.DialExisting); err != nil {
		return screen.Abort{Err: err}
	}
	here, other := t.here, t.other
	run := func(ctx context.Context, _ storage.Report) screen.Outcome {
		report := reportReady{"Call off", "The move is called off, and " + here.Name + " takes writes."}
		return screen.Outcome{Err: migrate.CallOff(ctx, here, other), Reply: report}
	}
	return dialog.Run(t.Env, dialog.Job{Title: "Call off", What: "call off the move", Run: run})
}

func (t *transfer) diff() screen.Cmd {
	if err := t.dial(t.Operator.DialExisting); err != nil {
		return screen.Abort{Err: err}
	}
	here, other := t.here, t.other
	run := func(ctx context.Context, report storage.Report) screen.Outcome {
		words, err := describeDiff(ctx, here, other, report)
		return screen.Outcome{Err: err, Reply: reportReady{"Diff", words}}
	}
	return dialog.Run(t.Env, dialog.Job{Title: "Diff", What: "compare with " + other.Name, Run: run, ReadOnly: true})
}

func describeDiff(ctx context.Context, here, other *storage.Store, report storage.Report) (string, error) {
	var lines []string
	n := 0
	err := migrate.Diff(ctx, here, other, report, func(d migrate.Difference) {
		n++
		if n <= dialog.MostLines {
			lines = append(lines, d.Describe(here.Name, other.Name))
		}
	})
	if n == 0 {
		return here.Name + " and " + other.Name + " are the same.", err
	}
	return text.Count(n, "difference") + ":\n\n" + strings.Join(lines, "\n"), err
}
