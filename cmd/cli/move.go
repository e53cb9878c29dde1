package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"billet/storage"
	"billet/storage/change"
	"billet/storage/migrate"
	"billet/ui/text"
)

func (a *app) moveCommand() *cobra.Command {
	var flags care
	var cancel bool
	var only string
	c := a.onTwoStores("move FROM TO", "Move the blog to another store while it is in use, or back", func(ctx context.Context, from, to *storage.Store, report storage.Report) error {
		switch {
		case only != "" && only != "counters":
			return usageError{errors.New("--only takes counters, and nothing else")}
		case cancel && flags.dryRun:
			return usageError{errors.New("--cancel has no dry run")}
		case !cancel:
			return a.move(ctx, from, to, only != "", flags, report)
		}
		if err := migrate.CallOff(ctx, from, to); err != nil {
			return err
		}
		say("The move from %s to %s is called off.", from.Name, to.Name)
		return nil
	})
	c.Flags().BoolVar(&cancel, "cancel", false, "call off a move that was interrupted")
	c.Flags().StringVar(&only, "only", "", "move only the `counters`")
	return flags.addTo(c)
}

func (a *app) move(ctx context.Context, from, to *storage.Store, onlyCounters bool, flags care, report storage.Report) error {
	plan, err := migrate.PlanMove(ctx, from, to, onlyCounters, report)
	if err != nil {
		return err
	}
	if report == nil {
		report = logPhases()
	}
	moved, err := carryOut(ctx, a, flags, plan, moveQuestion(from, to, onlyCounters, plan.Changes), report)
	if err != nil {
		return err
	}
	if moved.Already {
		result(a, moved, fmt.Sprintf("The move to %s is finished.", to.Name))
	} else {
		result(a, moved, fmt.Sprintf("Moved to %s. Writes paused for %s.", to.Name, text.Duration(moved.Paused)))
	}
	if onlyCounters {
		return a.rememberCounters(ctx, from, to)
	}
	_, name, err := a.folders.Follow(from, to)
	if name != "" && err == nil {
		say("billet now uses the store %s.", name)
	}
	return err
}

func moveQuestion(from, to *storage.Store, onlyCounters bool, changes change.Changes) string {
	what, loss := "blog", "nothing is deleted"
	if onlyCounters {
		what = "counters"
	}
	if changes.Destroys() {
		loss = "what is out of date on " + to.Name + " goes to the trash"
	}
	return fmt.Sprintf("Move the %s from %s to %s? Writes pause for some seconds, and %s.", what, from.Name, to.Name, loss)
}

// logPhases is the report for a log, which has no use for a bar.
func logPhases() storage.Report {
	phase := ""
	return func(p storage.Progress) {
		if p.Phase != phase {
			phase = p.Phase
			say("%s…", phase)
		}
	}
}

// rememberCounters puts the counters' store in the settings, where clients can reach it in no other way.
func (a *app) rememberCounters(ctx context.Context, from, to *storage.Store) error {
	state, err := from.State(ctx)
	if err != nil || state.Value.Counters == "" || !from.NeedsSettingsFor(to.Address) {
		return err
	}
	name, err := a.folders.Remember(to)
	if name != "" && err == nil {
		say("The settings now have the counters' store, as %s.", name)
	}
	say("On any other machine, add %s in the settings too.", to.Address.PublicURL())
	return err
}
