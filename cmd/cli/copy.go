package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"billet/storage/change"
	"billet/storage/migrate"
)

// copyFlags are the flags of copy.
type copyFlags struct {
	planFlags
	overwrite, mirror bool
}

func (f copyFlags) mode() migrate.Mode {
	switch {
	case f.mirror:
		return migrate.Mirror
	case f.overwrite:
		return migrate.Overwrite
	}
	return migrate.Add
}

func (a *app) copyCommand() *cobra.Command {
	var flags copyFlags
	c := &cobra.Command{
		Use:               "copy FROM TO",
		Short:             "Copy everything to another store, and verify it",
		Args:              exactly(2),
		ValidArgsFunction: a.completeStores,
		RunE: withoutAccess(func(ctx context.Context, args []string) error {
			return a.copy(ctx, args, flags)
		}),
	}
	c.Flags().BoolVar(&flags.overwrite, "overwrite", false, "replace what differs in TO")
	c.Flags().BoolVar(&flags.mirror, "mirror", false, "do that, and also remove from TO what FROM lacks")
	flags.addTo(c)
	return c
}

func (a *app) copy(ctx context.Context, args []string, flags copyFlags) error {
	from, to, err := a.dialPair(args)
	if err != nil {
		return err
	}
	report, finish := a.progress()
	defer finish()
	plan, err := migrate.PlanCopy(ctx, from, to, flags.mode(), report)
	if err != nil {
		return err
	}

	// A copy onto the blog in use is a restore, or else a backup with FROM and TO swapped by mistake.
	_, urlInUse, _ := a.config.Resolve(a.storeName())
	restoring := to.Address.Is(urlInUse)
	losses := plan.RemovedOrPublished()
	question := ""
	if restoring && len(losses) > 0 && !flags.dryRun {
		a.clearProgress()
		say("On %s, the store in use, this will:", to.Name)
		saySteps(losses)
		if isTerminal(os.Stdin) {
			question = "Go on?"
		}
	}
	copied, err := runPlan(ctx, a, flags.planFlags, plan, question, report)
	if err != nil {
		return err
	}

	for _, step := range plan.Steps {
		if step.Action == change.Leave {
			say("%s", step.DescribeLeft())
		}
	}
	result(a, copied, copied.String())
	if restoring || isTerminal(os.Stderr) {
		a.sayHowToUndo(plan.Changes)
	}
	_ = warnIfMoved(ctx, from) // the copy has succeeded, even if this fails
	switch {
	case copied.AnotherBlog && copied.Kept > 0:
		return fmt.Errorf("%s holds another blog, and %d of its own were left as they are", to.Name, copied.Kept)
	case copied.AnotherBlog:
		say("%s held another blog, and now has the posts of both.", to.Name)
	case copied.Extra > 0:
		say("%s has %d that %s lacks; --mirror removes those.", to.Name, copied.Extra, from.Name)
	}
	if copied.Kept > 0 {
		return fmt.Errorf("%d differ in %s, and were left as they are; --overwrite replaces them", copied.Kept, to.Name)
	}
	return nil
}
