package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"billet/internal/history"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) checkCommand() *cobra.Command {
	var repair bool
	var flags planFlags
	c := &cobra.Command{
		Use:   "check",
		Short: "Find lists and counts that are wrong, twins and stray files",
		Args:  exactly(0),
		RunE: withoutAccess(func(ctx context.Context, _ []string) error {
			return a.check(ctx, repair, flags)
		}),
	}
	c.Flags().BoolVar(&repair, "repair", false, "mend what is wrong; what has to go goes to the trash")
	flags.addTo(c)
	return c
}

func (a *app) check(ctx context.Context, repair bool, flags planFlags) error {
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
	unrepaired := a.printProblems(problems) // also those that were found before an error
	if err != nil {
		return err
	}
	if unrepaired > 0 {
		count := text.Count(unrepaired, "problem")
		if repair {
			return fmt.Errorf("%s can't be mended from what %s holds; restore that from a copy", count, store.Name)
		}
		return fmt.Errorf("%s has %s; --repair mends what can be", store.Name, count)
	}
	err = a.out.Flush()
	say("%s is sound.", store.Name)
	return err
}

func (a *app) printProblems(problems []blog.Problem) (unrepaired int) {
	for _, problem := range problems {
		row := text.Clean(problem.What)
		if problem.Repaired {
			row += " (repaired)"
		} else {
			unrepaired++
		}
		result(a, problem, row)
	}
	return unrepaired
}

func (a *app) repair(
	ctx context.Context, store *storage.Store, problems []blog.Problem, flags planFlags, report storage.Report,
) ([]blog.Problem, error) {
	plan, err := blog.NewAdmin(store).PlanRepair(ctx, problems)
	if err != nil {
		return nil, err
	}
	return runPlan(ctx, a, flags, plan, "", report)
}
