package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/markdown"
	"billet/ui/widgets/posts"
)

func (a *app) readingCommands() []*cobra.Command {
	read := command("read SLUG", "Open a post in the reader", 1, 1, func(ctx context.Context, args []string) error {
		if a.json || !isTerminal(os.Stdout) {
			return a.show(ctx, args[0], false)
		}
		return a.open(ctx, screen.ToReader{Slug: args[0]})
	})
	var raw bool
	show := command("show SLUG", "Print a post", 1, 1, func(ctx context.Context, args []string) error { return a.show(ctx, args[0], raw) })
	show.Flags().BoolVar(&raw, "raw", false, "print the body's bytes")
	tags := a.onBlog("tags", "List the tags, the most used first", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		tags, err := b.Tags(ctx)
		for _, tag := range tags {
			result(a, tag, a.countRow(tag))
		}
		return err
	})
	tags.AddCommand(a.renameTagCommand())
	return []*cobra.Command{a.listCommand(), a.withSlugs(read), a.withSlugs(show), a.searchCommand(), tags}
}

func (a *app) countRow(tag model.Tag) string {
	count := text.Number(tag.Count)
	return text.Spaces(6-len(count)) + a.theme().Faint.Paint(count) + "  " + text.Clean(tag.Name)
}

// postJSON is a post as --json prints it.
type postJSON struct {
	Slug      string   `json:"slug"`
	Title     string   `json:"title"`
	Date      string   `json:"date"`
	Tags      []string `json:"tags"`
	Owner     string   `json:"owner"`
	Draft     bool     `json:"draft"`
	Scheduled bool     `json:"scheduled,omitempty"`
	Byline    string   `json:"byline,omitempty"`
	Lang      string   `json:"lang,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	ID        string   `json:"id"`
	Revision  string   `json:"revision"`
	Passage   string   `json:"passage,omitempty"`
	Body      *string  `json:"body,omitempty"`
}

func asJSON(h model.Head) postJSON {
	return postJSON{
		Slug: h.Slug, Title: h.Title, Date: model.FormatDate(h.Date), Tags: append([]string{}, h.Tags...), Owner: h.Owner,
		Draft: h.Draft(), Scheduled: h.Status == model.Scheduled, Byline: h.Byline, Lang: h.Lang, Summary: h.Summary,
		ID: h.ID, Revision: string(h.Rev),
	}
}

func (a *app) printHit(hit blog.Hit, q model.Query) {
	value, t := asJSON(hit.Head), a.theme()
	if value.Passage = hit.Passage; a.json {
		result(a, value)
		return
	}
	row := t.Faint.Paint(hit.Date.Format("2006-01-02")) + "  " + t.Accent.Paint(text.Clean(hit.Slug)) + "  " + text.Clean(hit.Name())
	if len(hit.Tags) > 0 {
		row += "  " + t.Faint.Paint(text.Clean("#"+strings.Join(hit.Tags, " #")))
	}
	if hit.Status == model.Scheduled {
		row += "  (scheduled)"
	}
	if a.print(row); hit.Passage != "" {
		a.print(text.Spaces(12) + posts.Marked(t, text.Plain(text.Truncate(text.Clean(hit.Passage), 100), ""), q).String())
	}
}

// paging is the flags that choose a part of a list.
type paging struct {
	limit, page int
	all         bool
}

func (p *paging) addTo(c *cobra.Command) *cobra.Command {
	c.Flags().IntVar(&p.limit, "limit", 20, "print at most `N`")
	c.Flags().IntVar(&p.page, "page", 1, "print the `N`th page of that size")
	c.Flags().BoolVar(&p.all, "all", false, "print them all")
	return c
}

// bounds returns how many items to pass over, and how many to print.
func (p paging) bounds() (skip, take int, err error) {
	switch {
	case p.limit < 1 || p.page < 1 || p.page > math.MaxInt32/p.limit:
		return 0, 0, usageError{errors.New("--limit and --page are from 1, and together at most two billion")}
	case p.all && (p.page > 1 || p.limit != 20):
		return 0, 0, usageError{errors.New("--all goes with neither --limit nor --page")}
	case p.all:
		return 0, math.MaxInt32, nil
	}
	return (p.page - 1) * p.limit, p.limit, nil
}

func (a *app) list(ctx context.Context, b *blog.Blog, filter blog.Filter, p paging) error {
	skip, take, err := p.bounds()
	if err != nil {
		return err
	}
	n := 0
	for heads, err := range b.Pages(ctx, filter, min(skip+take, 1000)) {
		for _, head := range heads {
			if n++; n > skip && n <= skip+take {
				a.printHit(blog.Hit{Head: head}, model.Query{})
			}
		}
		if err != nil || n >= skip+take {
			return err
		}
	}
	return nil
}

func (a *app) listCommand() *cobra.Command {
	var filter blog.Filter
	var p paging
	c := a.onBlog("list", "List posts, newest first", 0, 0, func(ctx context.Context, b *blog.Blog, _ []string) error {
		return a.list(ctx, b, filter, p)
	})
	c.Flags().StringArrayVar(&filter.Tags, "tag", nil, "only posts with this `TAG`; repeat it for several")
	c.Flags().BoolVar(&filter.AnyTag, "any", false, "with any of the tags, not all of them")
	c.Flags().StringVar(&filter.Lang, "lang", "", "only posts in this language `CODE`")
	c.Flags().StringArrayVar(&filter.Owners, "by", nil, "only posts that this `HANDLE` owns")
	c.Flags().BoolVar(&filter.Drafts, "drafts", false, "your drafts instead")
	return p.addTo(c)
}

func (a *app) searchCommand() *cobra.Command {
	var p paging
	return p.addTo(a.onBlog("search WORD...", "Find published posts that have every word", 1, -1, func(ctx context.Context, b *blog.Blog, args []string) error {
		skip, take, err := p.bounds()
		if err != nil {
			return err
		}
		query := model.ParseQuery(strings.Join(args, " "))
		return b.Search(ctx, query, model.Cursor{}, skip+take, func(hit blog.Hit) {
			if skip--; skip < 0 {
				a.printHit(hit, query)
			}
		})
	}))
}

func (a *app) show(ctx context.Context, slug string, raw bool) error {
	b, err := a.blog(ctx)
	if err != nil {
		return err
	}
	post, err := b.Get(ctx, slug)
	switch {
	case err != nil:
		return err
	case a.json:
		value := asJSON(post.Head)
		value.Body = &post.Body
		result(a, value)
	case raw && isTerminal(os.Stdout): // a terminal would obey some of the bytes
		_, err = a.out.WriteString(text.CleanLines(post.Body))
	case raw:
		_, err = a.out.WriteString(post.Body)
	default:
		width, _, _ := term.GetSize(os.Stdout.Fd())
		options := markdown.Options{Theme: a.theme(), Width: min(cmp.Or(width, screen.ProseWidth), screen.ProseWidth), Title: post.Title, SpellLinks: true}
		var page markdown.Page
		page, err = markdown.Render(ctx, post.Body, options)
		a.print(posts.Heading(options.Theme, post.Head, false, options.Width)...)
		a.print(page.Strings(0, len(page.Rows))...)
	}
	return err
}

// withSlugs lets the shell complete a command's first argument from the latest posts.
func (a *app) withSlugs(c *cobra.Command) *cobra.Command {
	c.ValidArgsFunction = func(c *cobra.Command, args []string, _ string) (slugs []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		if b, err := a.blog(c.Context()); err == nil {
			for _, filter := range []blog.Filter{{Drafts: true}, {}} {
				heads, _ := b.Page(c.Context(), filter, model.Cursor{}, 500)
				slugs = append(slugs, model.Slugs(heads)...)
			}
		}
		return slugs, cobra.ShellCompDirectiveNoFileComp
	}
	return c
}
