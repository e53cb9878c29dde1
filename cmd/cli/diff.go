package cli

import (
	"context"

	"github.com/spf13/cobra"

	"billet/storage/migrate"
	"billet/ui/text"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "diff A B",
		Short:             "List what differs between two stores; exit 0 only if nothing does",
		Args:              exactly(2),
		ValidArgsFunction: a.completeStores,
		RunE:              withoutAccess(a.diff),
	}
}

func (a *app) diff(ctx context.Context, args []string) error {
	first, second, err := a.dialPair(args)
	if err != nil {
		return err
	}
	second.MustExist = true
	report, finish := a.progress()
	differ := false
	err = migrate.Diff(ctx, first, second, report, func(d migrate.Difference) {
		if !differ {
			a.clearProgress()
		}
		differ = true
		result(a, d, text.Clean(d.Describe(first.Name, second.Name)))
	})
	finish()
	if err != nil {
		return err
	}
	if differ {
		return errReported
	}
	say("%s and %s are the same.", first.Name, second.Name)
	return nil
}
