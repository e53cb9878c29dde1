package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"billet/internal/folder"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
)

func (a *app) syncCommand() *cobra.Command {
	var options folder.SyncOptions
	var yes bool
	c := &cobra.Command{
		Use:   "sync DIR",
		Short: "Import from a folder and export to it, in one go",
		Args:  exactly(1),
		RunE: a.onBlog(creates, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.sync(ctx, b, args[0], options, yes)
		}),
	}
	flags := c.Flags()
	flags.BoolVar(&options.Drafts, "drafts", false, "also write the drafts that the folder doesn't have")
	flags.BoolVar(&options.Delete, "delete", false, "make the deletions that are otherwise only listed, to the trash")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only report")
	flags.BoolVarP(&yes, "yes", "y", false, "don't ask")
	return c
}

// sync runs once. In a terminal it then lets the author settle any conflicts, and runs again.
func (a *app) sync(ctx context.Context, b *blog.Blog, dir string, options folder.SyncOptions, yes bool) error {
	synced, err := a.syncOnce(ctx, b, dir, options, yes)
	if err != nil {
		return err
	}
	canAsk := !options.DryRun && !a.json && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	if len(synced.Conflicts) > 0 && canAsk {
		if err := a.open(ctx, screen.ToSync{Conflicts: synced.Conflicts}); err != nil {
			return err
		}
		synced, err = a.syncOnce(ctx, b, dir, options, yes)
		if err != nil {
			return err
		}
	}
	if options.DryRun {
		a.sayDryRun()
	} else if len(synced.Conflicts) > 0 {
		count := text.Count(len(synced.Conflicts), "post")
		return fmt.Errorf("%s changed on both sides; run billet sync in a terminal to choose", count)
	}
	if synced.In.Failed+synced.Out.Failed > 0 {
		return errReported
	}
	return nil
}

// syncOnce goes through the folder, and prints the counts.
func (a *app) syncOnce(
	ctx context.Context, b *blog.Blog, dir string, options folder.SyncOptions, yes bool,
) (folder.Synced, error) {
	finish := a.reportFiles(&options.Options)
	defer finish()
	plan, err := folder.PlanSync(ctx, b, dir, options)
	if err != nil {
		return folder.Synced{}, err
	}
	// This plan is run in a dry run too: it then reports each file, and changes nothing.
	synced, err := runPlan(ctx, a, planFlags{yes: yes || options.DryRun}, plan, "", options.Report)
	if options.DryRun {
		warnIfDrastic(plan.Changes)
	}
	if err != nil {
		return folder.Synced{}, err
	}
	if !options.DryRun {
		a.mentionTrash(plan.Changes)
	}
	result(a, synced, "In:  "+synced.In.String(), "Out: "+synced.Out.String())
	return synced, nil
}
