package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
	"billet/ui/widgets/posts"
)

func (a *app) listCommand() *cobra.Command {
	var filter blog.Filter
	var paging pageFlags
	c := &cobra.Command{
		Use:   "list",
		Short: "List posts, newest first",
		Args:  exactly(0),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, _ []string) error {
			return a.listPosts(ctx, b, filter, paging)
		}),
	}
	c.Flags().StringArrayVar(&filter.Tags, "tag", nil, "only posts with this `TAG`; repeat it for several")
	c.Flags().BoolVar(&filter.AnyTag, "any", false, "with any of the tags, not all of them")
	c.Flags().StringVar(&filter.Lang, "lang", "", "only posts in this language `CODE`")
	c.Flags().StringArrayVar(&filter.Owners, "by", nil, "only posts that this `HANDLE` owns")
	c.Flags().BoolVar(&filter.Drafts, "drafts", false, "your drafts instead")
	paging.addTo(c)
	return c
}

func (a *app) listPosts(ctx context.Context, b *blog.Blog, filter blog.Filter, paging pageFlags) error {
	start, end, err := paging.bounds()
	if err != nil {
		return err
	}
	index := 0
	for heads, err := range b.Pages(ctx, filter, min(end, 1000)) {
		for _, head := range heads {
			if start <= index && index < end {
				a.printHit(blog.Hit{Head: head}, model.Query{})
			}
			index++
		}
		if err != nil || index >= end {
			return err
		}
	}
	return nil
}

func (a *app) searchCommand() *cobra.Command {
	var paging pageFlags
	c := &cobra.Command{
		Use:   "search WORD...",
		Short: "Find published posts that have every word",
		Args:  atLeast(1),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, words []string) error {
			return a.search(ctx, b, words, paging)
		}),
	}
	paging.addTo(c)
	return c
}

func (a *app) search(ctx context.Context, b *blog.Blog, words []string, paging pageFlags) error {
	start, end, err := paging.bounds()
	if err != nil {
		return err
	}
	query := model.ParseQuery(strings.Join(words, " "))
	index := 0
	return b.Search(ctx, query, model.Cursor{}, end, func(hit blog.Hit) {
		if index >= start {
			a.printHit(hit, query)
		}
		index++
	})
}

// printHit prints a post's row in a list, and under it the passage that a search found.
func (a *app) printHit(hit blog.Hit, query model.Query) {
	if a.json {
		value := asJSON(hit.Head)
		value.Passage = hit.Passage
		result(a, value)
		return
	}
	t := a.theme()
	date := t.Faint.Paint(hit.Date.Format(time.DateOnly))
	slug := t.Accent.Paint(text.Clean(hit.Slug))
	row := date + "  " + slug + "  " + text.Clean(hit.Name())
	if len(hit.Tags) > 0 {
		row += "  " + t.Faint.Paint(text.Clean("#"+strings.Join(hit.Tags, " #")))
	}
	if hit.Status == model.Scheduled {
		row += "  (scheduled)"
	}
	a.print(row)
	if hit.Passage != "" {
		passage := text.Truncate(text.Clean(hit.Passage), 100)
		a.print(text.Spaces(12) + posts.Highlighted(t, text.Plain(passage, ""), query).String())
	}
}
