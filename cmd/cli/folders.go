package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"billet/internal/folder"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
)

func (a *app) folderCommands() []*cobra.Command {
	var o folder.SyncOptions
	var format string
	var yes bool
	in := a.onBlog("import PATH...", "Bring in Markdown files, a site or a WordPress export", 1, -1, func(ctx context.Context, b *blog.Blog, args []string) error {
		finish := a.reportFiles(&o.Options)
		counts, err := folder.Import(ctx, b, args, o.Options)
		finish()
		return a.counted(counts, o.DryRun, err)
	})
	// A mistyped path alone starts no blog.
	in.PreRunE = func(_ *cobra.Command, paths []string) error {
		if _, err := os.Stat(paths[0]); errors.Is(err, fs.ErrNotExist) && len(paths) == 1 {
			return fmt.Errorf("%s: no such file or directory", paths[0])
		}
		return nil
	}
	out := a.onBlog("export DIR", "Write every post as Markdown, with its images", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		if format != "" && !slices.Contains(folder.Formats, format) {
			return usageError{fmt.Errorf("--format is hugo or jekyll, not %q", format)}
		}
		finish := a.reportFiles(&o.Options)
		counts, err := folder.Export(ctx, b, args[0], format, o.Options)
		finish()
		if waiting, _ := b.WithWorkingCopies(ctx); len(waiting) > 0 {
			say("Changes to %s wait to be published, and weren't written.", text.Count(len(waiting), "post"))
		}
		return a.counted(counts, o.DryRun, err)
	})
	both := a.onBlog("sync DIR", "Import from a folder and export to it, in one go", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		return a.sync(ctx, b, args[0], o, yes)
	})
	out.Flags().StringVar(&format, "format", "", "write for `hugo|jekyll`, whatever a post came from")
	both.Flags().BoolVar(&o.Drafts, "drafts", false, "also write the drafts that the folder doesn't have")
	both.Flags().BoolVar(&o.Delete, "delete", false, "make the deletions that are otherwise only listed, to the trash")
	both.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask")
	for _, c := range []*cobra.Command{in, both} {
		c.Flags().BoolVar(&o.DryRun, "dry-run", false, "only report")
	}
	return []*cobra.Command{in, out, both}
}

// reportFiles has the notes on files printed as they come, beneath no progress bar.
func (a *app) reportFiles(o *folder.Options) (finish func()) {
	o.Report, finish = a.progress()
	dryRun := o.DryRun
	o.Tell = func(e folder.Entry) {
		switch {
		case e.Outcome == folder.Skipped:
			e.Note = "skipped: " + e.Note
		case dryRun && (e.Outcome == folder.Added || e.Outcome == folder.Updated):
			finish()
			say("%s: would be %s", text.Clean(e.Name), e.Outcome)
		}
		if e.Note != "" {
			finish()
			say("%s: %s", text.Clean(e.Name), text.Clean(e.Note))
		}
	}
	return finish
}

func (a *app) counted(counts folder.Counts, dryRun bool, err error) error {
	if err != nil && counts == (folder.Counts{}) {
		return err
	}
	result(a, counts, counts.String())
	if dryRun {
		a.sayDryRun()
	}
	if err == nil && counts.Failed > 0 {
		return errReported
	}
	return err
}

func (a *app) sync(ctx context.Context, b *blog.Blog, dir string, o folder.SyncOptions, yes bool) error {
	for asked := false; ; asked = true {
		synced, err := a.syncOnce(ctx, b, dir, o, yes)
		if err != nil {
			return err
		}
		result(a, synced, "In:  "+synced.In.String(), "Out: "+synced.Out.String())
		switch conflicts := len(synced.Conflicts); {
		case o.DryRun:
			a.sayDryRun()
		case conflicts > 0 && !asked && !a.json && isTerminal(os.Stdin) && isTerminal(os.Stdout):
			if err := a.open(ctx, screen.ToSync{Conflicts: synced.Conflicts}); err != nil {
				return err
			}
			continue
		case conflicts > 0:
			return fmt.Errorf("%s changed on both sides; run billet sync in a terminal to choose", text.Count(conflicts, "post"))
		}
		if synced.In.Failed+synced.Out.Failed > 0 {
			return errReported
		}
		return nil
	}
}

func (a *app) syncOnce(ctx context.Context, b *blog.Blog, dir string, o folder.SyncOptions, yes bool) (folder.Synced, error) {
	finish := a.reportFiles(&o.Options)
	defer finish()
	plan, err := folder.PlanSync(ctx, b, dir, o)
	if err != nil {
		return folder.Synced{}, err
	}
	// A dry run goes through the files as a real one does, and reports each.
	synced, err := carryOut(ctx, a, care{yes: yes || o.DryRun}, plan, "", o.Report)
	if o.DryRun {
		warnIfDrastic(plan.Changes)
	} else if err == nil {
		a.mentionTrash(plan.Changes)
	}
	return synced, err
}
