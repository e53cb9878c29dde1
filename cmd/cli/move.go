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

// moveFlags are the flags of move.
type moveFlags struct {
	planFlags
	cancel bool
	only   string
}

func (a *app) moveCommand() *cobra.Command {
	var flags moveFlags
	c := &cobra.Command{
		Use:               "move FROM TO",
		Short:             "Move the blog to another store while it is in use, or back",
		Args:              exactly(2),
		ValidArgsFunction: a.completeStores,
		RunE: withoutAccess(func(ctx context.Context, args []string) error {
			return a.moveOrCancel(ctx, args, flags)
		}),
	}
	c.Flags().BoolVar(&flags.cancel, "cancel", false, "call off a move that was interrupted")
	c.Flags().StringVar(&flags.only, "only", "", "move only the `counters`")
	flags.addTo(c)
	return c
}

func (a *app) moveOrCancel(ctx context.Context, args []string, flags moveFlags) error {
	from, to, err := a.dialPair(args)
	if err != nil {
		return err
	}
	switch {
	case flags.only != "" && flags.only != "counters":
		return usageError{errors.New("--only takes counters, and nothing else")}
	case flags.cancel && flags.dryRun:
		return usageError{errors.New("--cancel has no dry run")}
	case flags.cancel:
		return cancelMove(ctx, from, to)
	}
	return a.move(ctx, from, to, flags)
}

func cancelMove(ctx context.Context, from, to *storage.Store) error {
	if err := migrate.CallOff(ctx, from, to); err != nil {
		return err
	}
	say("The move from %s to %s is called off.", from.Name, to.Name)
	return nil
}

func (a *app) move(ctx context.Context, from, to *storage.Store, flags moveFlags) error {
	report, finish := a.progress()
	defer finish()
	onlyCounters := flags.only == "counters"
	plan, err := migrate.PlanMove(ctx, from, to, onlyCounters, report)
	if err != nil {
		return err
	}
	if report == nil {
		report = logPhases()
	}
	question := moveQuestion(from, to, onlyCounters, plan.Changes)
	moved, err := runPlan(ctx, a, flags.planFlags, plan, question, report)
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
	if err != nil {
		return err
	}
	if name != "" {
		say("billet now uses the store %s.", name)
	}
	return nil
}

func moveQuestion(from, to *storage.Store, onlyCounters bool, planned change.Changes) string {
	what := "blog"
	if onlyCounters {
		what = "counters"
	}
	loss := "nothing is deleted"
	if planned.Destroys() {
		loss = "what is out of date on " + to.Name + " goes to the trash"
	}
	const question = "Move the %s from %s to %s? Writes pause for some seconds, and %s."
	return fmt.Sprintf(question, what, from.Name, to.Name, loss)
}

// logPhases returns a report that prints one line for each phase, for when stderr is no terminal.
func logPhases() storage.Report {
	phase := ""
	return func(p storage.Progress) {
		if p.Phase != phase {
			phase = p.Phase
			say("%s…", phase)
		}
	}
}

// rememberCounters adds the counters' store to the settings, if billet can't reach it without them.
func (a *app) rememberCounters(ctx context.Context, from, to *storage.Store) error {
	state, err := from.State(ctx)
	if err != nil {
		return err
	}
	if state.Value.Counters == "" || !from.NeedsSettingsFor(to.Address) {
		return nil
	}
	name, err := a.folders.Remember(to)
	if name != "" && err == nil {
		say("The settings now have the counters' store, as %s.", name)
	}
	say("On any other machine, add %s in the settings too.", to.Address.PublicURL())
	return err
}
