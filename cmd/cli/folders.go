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
	"billet/ui/text"
)

func (a *app) importCommand() *cobra.Command {
	var options folder.Options
	c := &cobra.Command{
		Use:     "import PATH...",
		Short:   "Bring in Markdown files, a site or a WordPress export",
		Args:    atLeast(1),
		PreRunE: refuseMissingPath,
		RunE: a.onBlog(creates, func(ctx context.Context, b *blog.Blog, paths []string) error {
			return a.importFiles(ctx, b, paths, options)
		}),
	}
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "only report")
	return c
}

// refuseMissingPath stops an import of one mistyped path before it creates a blog.
func refuseMissingPath(_ *cobra.Command, paths []string) error {
	_, err := os.Stat(paths[0])
	if errors.Is(err, fs.ErrNotExist) && len(paths) == 1 {
		return fmt.Errorf("%s: no such file or directory", paths[0])
	}
	return nil
}

func (a *app) importFiles(ctx context.Context, b *blog.Blog, paths []string, options folder.Options) error {
	finish := a.reportFiles(&options)
	counts, err := folder.Import(ctx, b, paths, options)
	finish()
	return a.printCounts(counts, options.DryRun, err)
}

func (a *app) exportCommand() *cobra.Command {
	var format string
	c := &cobra.Command{
		Use:   "export DIR",
		Short: "Write every post as Markdown, with its images",
		Args:  exactly(1),
		RunE: a.onBlog(readsCurrent, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.export(ctx, b, args[0], format)
		}),
	}
	c.Flags().StringVar(&format, "format", "", "write for `hugo|jekyll`, whatever a post came from")
	return c
}

func (a *app) export(ctx context.Context, b *blog.Blog, dir, format string) error {
	if format != "" && !slices.Contains(folder.Formats, format) {
		return usageError{fmt.Errorf("--format is hugo or jekyll, not %q", format)}
	}
	var options folder.Options
	finish := a.reportFiles(&options)
	counts, err := folder.Export(ctx, b, dir, format, options)
	finish()
	waiting, _ := b.WithWorkingCopies(ctx)
	if len(waiting) > 0 {
		say("Changes to %s wait to be published, and weren't written.", text.Count(len(waiting), "post"))
	}
	return a.printCounts(counts, options.DryRun, err)
}

// reportFiles sets the options to draw a progress bar, and to print each file's notes as they come.
// It returns the function that clears the bar.
func (a *app) reportFiles(options *folder.Options) (finish func()) {
	options.Report, finish = a.progress()
	options.Tell = func(entry folder.Entry) { a.sayEntry(entry, options.DryRun) }
	return finish
}

func (a *app) sayEntry(entry folder.Entry, dryRun bool) {
	switch {
	case entry.Outcome == folder.Skipped:
		entry.Note = "skipped: " + entry.Note
	case dryRun && (entry.Outcome == folder.Added || entry.Outcome == folder.Updated):
		a.clearProgress()
		say("%s: would be %s", text.Clean(entry.Name), entry.Outcome)
	}
	if entry.Note != "" {
		a.clearProgress()
		say("%s: %s", text.Clean(entry.Name), text.Clean(entry.Note))
	}
}

// printCounts prints what an import or export did, even if it then failed, and returns the command's error.
func (a *app) printCounts(counts folder.Counts, dryRun bool, err error) error {
	if err != nil && counts == (folder.Counts{}) {
		return err
	}
	result(a, counts, counts.String())
	if dryRun {
		a.sayDryRun()
	}
	if err != nil {
		return err
	}
	if counts.Failed > 0 {
		return errReported
	}
	return nil
}
