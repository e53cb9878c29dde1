package dialog

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/change"
	"billet/ui/screen"
)

// MostLines is as many as a dialog can show.
const MostLines = 100

// Planned is work that can destroy. Its functions run off the loop.
type Planned[R any] struct {
	Title string
	// What is as in screen.Write's Describe.
	What string
	Plan func(context.Context, storage.Report) (change.Plan[R], error)
	// Done returns the notice and the answer of work that has succeeded.
	Done func(R, change.Changes) screen.Outcome
}

// planFlow goes from planning to asking, if the plan destroys anything, and on to running.
type planFlow[R any] struct {
	Flow
	work Planned[R]
	plan change.Plan[R]
}

type (
	planNeedsConsent[R any] struct{ plan change.Plan[R] }
	planConfirmed           struct{}
	planRan                 struct{ answer tea.Msg }
)

var errUnconfirmed = errors.New("it would replace or remove something, and wasn't confirmed")

// CarryOut makes a plan, asks if it destroys anything, and runs it with the trash.
func CarryOut[R any](env *screen.Env, work Planned[R]) screen.Cmd {
	return screen.Push{Screen: &planFlow[R]{Flow: Flow{env}, work: work}}
}

func (f *planFlow[R]) Init() screen.Cmd {
	work, bins := f.work, f.History
	return f.start(func(ctx context.Context, report storage.Report) screen.Outcome {
		plan, err := work.Plan(ctx, report)
		if err != nil {
			return screen.Outcome{Err: err}
		}
		if plan.Destroys() {
			return screen.Outcome{Err: errUnconfirmed, Handled: true, Reply: planNeedsConsent[R]{plan}}
		}
		return work.run(ctx, plan, bins, report)
	})
}

func (f *planFlow[R]) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case planNeedsConsent[R]:
		f.plan = msg.plan
		return Confirm(f.Env, f.work.Title, describe(f.plan.Changes), "go ahead", planConfirmed{})
	case planConfirmed:
		work, plan, bins := f.work, f.plan, f.History
		return f.start(func(ctx context.Context, report storage.Report) screen.Outcome {
			return work.run(ctx, plan, bins, report)
		})
	case planRan:
		return screen.CloseWith(msg.answer)
	case Cancelled:
		return screen.CloseWith(msg)
	}
	return nil
}

func (f *planFlow[R]) start(run func(context.Context, storage.Report) screen.Outcome) screen.Cmd {
	return Run(f.Env, Job{Title: f.work.Title, What: f.work.What, Run: run})
}

func (p Planned[R]) run(
	ctx context.Context, plan change.Plan[R], bins change.Trash, report storage.Report,
) screen.Outcome {
	result, err := plan.Run(ctx, bins, report)
	if err != nil {
		return screen.Outcome{Err: err}
	}
	outcome := p.Done(result, plan.Changes)
	outcome.Reply = planRan{outcome.Reply}
	return outcome
}

func describe(changes change.Changes) string {
	var parts []string
	if changes.Drastic() {
		parts = append(parts, changes.Warning())
	}
	const summary = "On %s, this will %s. What is there now stays in the trash for %d days."
	parts = append(parts, fmt.Sprintf(summary, changes.Store.Current().Name, changes.Summary(), trash.Days))
	var steps []string
	for _, step := range changes.Steps {
		if step.Kind == change.PostKind && step.Action != change.Add && len(steps) < MostLines {
			steps = append(steps, step.String())
		}
	}
	parts = append(parts, strings.Join(steps, "\n"))
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
