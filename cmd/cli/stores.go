package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"billet/internal/history"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/migrate"
	"billet/ui/text"
)

func (a *app) storeCommands() []*cobra.Command {
	commands := []*cobra.Command{a.compareCommand(), a.copyCommand(), a.diffCommand(), a.moveCommand()}
	for _, c := range commands {
		c.ValidArgsFunction = a.completeStores
	}
	return append(commands, a.checkCommand())
}

// onTwoStores is command for one that works on two stores, the first of which must be there.
func (a *app) onTwoStores(use, short string, run func(ctx context.Context, first, second *storage.Store, report storage.Report) error) *cobra.Command {
	return command(use, short, 2, 2, func(ctx context.Context, args []string) error {
		first, firstErr := a.dialExisting(args[0])
		second, secondErr := a.dial(args[1])
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return err
		}
		report, finish := a.progress()
		defer finish()
		return run(ctx, first, second, report)
	})
}

func (a *app) copyCommand() *cobra.Command {
	var overwrite, mirror bool
	var flags care
	c := a.onTwoStores("copy FROM TO", "Copy everything to another store, and verify it", func(ctx context.Context, from, to *storage.Store, report storage.Report) error {
		mode := migrate.Add
		if mirror {
			mode = migrate.Mirror
		} else if overwrite {
			mode = migrate.Overwrite
		}
		return a.copy(ctx, from, to, mode, flags, report)
	})
	c.Flags().BoolVar(&overwrite, "overwrite", false, "replace what differs in TO")
	c.Flags().BoolVar(&mirror, "mirror", false, "do that, and also remove from TO what FROM lacks")
	return flags.addTo(c)
}

func (a *app) copy(ctx context.Context, from, to *storage.Store, mode migrate.Mode, flags care, report storage.Report) error {
	plan, err := migrate.PlanCopy(ctx, from, to, mode, report)
	if err != nil {
		return err
	}
	// A copy onto the blog in use is a restore, or else a backup with FROM and TO swapped.
	_, inUse, _ := a.config.Resolve(a.storeName())
	restoring, question := to.Address.Is(inUse), ""
	if grave := plan.Grave(); restoring && len(grave) > 0 && !flags.dryRun {
		a.clearProgress()
		say("On %s, the store in use, this will:", to.Name)
		saySteps(grave)
		if isTerminal(os.Stdin) {
			question = "Go on?"
		}
	}
	copied, err := carryOut(ctx, a, flags, plan, question, report)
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
	_ = warnIfMoved(ctx, from) // the copy is made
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

func (a *app) diffCommand() *cobra.Command {
	return a.onTwoStores("diff A B", "List what differs between two stores; exit 0 only if nothing does", func(ctx context.Context, first, second *storage.Store, report storage.Report) error {
		second.MustExist = true
		differ := false
		err := migrate.Diff(ctx, first, second, report, func(d migrate.Difference) {
			if !differ {
				a.clearProgress()
			}
			differ = true
			result(a, d, text.Clean(d.Describe(first.Name, second.Name)))
		})
		if err != nil || differ {
			return cmp.Or(err, errReported)
		}
		a.clearProgress()
		say("%s and %s are the same.", first.Name, second.Name)
		return nil
	})
}

func (a *app) checkCommand() *cobra.Command {
	var repair bool
	var flags care
	c := command("check", "Find lists and counts that are wrong, twins and stray files", 0, 0, func(ctx context.Context, _ []string) error {
		store, err := a.dialExisting(a.storeName())
		if err != nil {
			return err
		}
		report, finish := a.progress()
		problems, err := blog.NewAdmin(store).Check(ctx, history.BeingWritten(a.folders.Data), report)
		finish()
		if err == nil && repair && len(problems) > 0 {
			problems, err = a.repair(ctx, store, problems, flags, report)
		}
		left := 0
		for _, p := range problems {
			row := text.Clean(p.What) + " (repaired)"
			if !p.Repaired {
				row, left = text.Clean(p.What), left+1
			}
			result(a, p, row)
		}
		switch {
		case err != nil:
			return err
		case left > 0 && !repair:
			return fmt.Errorf("%s has %s; --repair mends what can be", store.Name, text.Count(left, "problem"))
		case left > 0:
			return fmt.Errorf("%s can't be mended from what %s holds; restore that from a copy", text.Count(left, "problem"), store.Name)
		}
		err = a.out.Flush()
		say("%s is sound.", store.Name)
		return err
	})
	c.Flags().BoolVar(&repair, "repair", false, "mend what is wrong; what has to go goes to the trash")
	return flags.addTo(c)
}

func (a *app) repair(ctx context.Context, store *storage.Store, problems []blog.Problem, flags care, report storage.Report) ([]blog.Problem, error) {
	plan, err := blog.NewAdmin(store).PlanRepair(ctx, problems)
	if err != nil {
		return nil, err
	}
	return carryOut(ctx, a, flags, plan, "", report)
}
