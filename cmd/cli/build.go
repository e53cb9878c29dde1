package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"billet/internal/config"
	"billet/internal/web"
	"billet/ui/text"
)

// addSiteFlags adds the flags that override the site's settings.
func addSiteFlags(c *cobra.Command, given *config.Site) {
	c.Flags().StringVar(&given.Title, "title", "", "the site's `TITLE`")
	c.Flags().StringVar(&given.Description, "description", "", "a line of `TEXT` about the site")
	c.Flags().StringVar(&given.Language, "language", "", "the site's language, as a `CODE` such as en or fr")
	c.Flags().StringVar(&given.BaseURL, "base-url", "", "the `URL` at which readers find the site")
	c.Flags().StringVar(&given.Theme, "theme", "", "a `FOLDER` of templates and CSS that replace billet's own")
}

// siteWith returns the site's settings, overridden by those that were given as flags.
func (a *app) siteWith(given config.Site) config.Site {
	saved := a.config.Site
	return config.Site{
		Title:       cmp.Or(given.Title, saved.Title),
		Description: cmp.Or(given.Description, saved.Description),
		Language:    cmp.Or(given.Language, saved.Language),
		BaseURL:     cmp.Or(given.BaseURL, saved.BaseURL),
		Theme:       cmp.Or(given.Theme, saved.Theme),
	}
}

func (a *app) buildCommand() *cobra.Command {
	var given config.Site
	c := &cobra.Command{
		Use:   "build DIR",
		Short: "Write the blog as a static site",
		Args:  exactly(1),
		RunE: a.withAccess(readsCurrent, func(ctx context.Context, args []string) error {
			return a.build(ctx, args[0], a.siteWith(given))
		}),
	}
	addSiteFlags(c, &given)
	return c
}

func (a *app) build(ctx context.Context, dir string, site config.Site) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	debug.SetGCPercent(120) // rendering makes garbage fast; more would cost a large blog too much memory
	report, finish := a.progress()
	built, err := web.Build(ctx, store, site, dir, report)
	finish()
	if err != nil {
		return err
	}
	for _, problem := range built.Problems {
		result(a, problem, a.theme().Accent.Paint(problem.Slug)+"  "+problem.Kind+"  "+text.Clean(problem.Detail))
	}
	summary := fmt.Sprintf("Posts: %s. Files: %s written, %s unchanged, %s removed.",
		text.Number(built.Posts), text.Number(built.Written), text.Number(built.Unchanged), text.Number(built.Removed))
	result(a, built, summary)
	if err := a.out.Flush(); err != nil {
		return err
	}
	if site.BaseURL == "" {
		say("Search engines and link previews need the site's address: give --base-url, or set base_url under [site].")
	}
	for _, file := range built.Foreign {
		say("billet: %s was left as it is, since billet didn't write it so; move it away and build again", file)
	}
	if len(built.Foreign) > 0 {
		return errReported
	}
	return nil
}
