package dialog

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/change"
	"billet/ui/screen"
)

// Planned is work that can destroy.
type Planned[R any] struct {
	Title string
	Plan  func(context.Context, storage.Report) (change.Plan[R], error)
	Done  func(R, change.Changes)
	// Finally, if set, is called off the loop when the work has ended, in whatever way.
	Finally func()
}

// CarryOut makes a plan, asks if it destroys anything, and runs it with the trash.
func CarryOut[R any](env *screen.Env, p Planned[R]) {
	// Work that is stopped may take a moment to put things in order.
	var working sync.Mutex
	end := func() {
		env.Finally(func() {
			working.Lock()
			defer working.Unlock()
			if p.Finally != nil {
				p.Finally()
			}
		})
	}
	run := func(plan change.Plan[R]) {
		h := env.History
		work := func(ctx context.Context, report storage.Report) (R, error) {
			working.Lock()
			defer working.Unlock()
			return plan.Run(ctx, h, report)
		}
		stoppableJob(env, p.Title, work, end, func(result R, err error) {
			end()
			if err != nil {
				env.Fail(err)
			} else {
				p.Done(result, plan.Changes)
			}
		})
	}
	stoppableJob(env, p.Title, p.Plan, end, func(plan change.Plan[R], err error) {
		switch {
		case err != nil:
			end()
			env.Fail(err)
		case !plan.Destroys():
			run(plan)
		default:
			Ask(env, p.Title, describe(plan.Changes),
				Choice{Key: "y", Label: "go ahead", Do: func() { run(plan) }},
				Choice{Label: "cancel", Do: end})
		}
	})
}

func describe(changes change.Changes) string {
	var parts []string
	if changes.Drastic() {
		parts = append(parts, changes.Warning())
	}
	const summary = "On %s, this will %s. What goes stays in the trash for %d days."
	parts = append(parts, fmt.Sprintf(summary, changes.Store.Current().Name, changes.Summary(), trash.Days))
	var steps []string
	for _, step := range changes.Steps {
		if step.Kind == change.PostKind && step.Action != change.Add && len(steps) < 100 {
			steps = append(steps, step.String())
		}
	}
	return strings.TrimSpace(strings.Join(append(parts, strings.Join(steps, "\n")), "\n\n"))
}
