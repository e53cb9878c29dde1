package cli

import (
	"context"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"billet/model"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/markdown"
	"billet/ui/widgets/posts"
)

func (a *app) readCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "read SLUG",
		Short:             "Open a post in the reader",
		Args:              exactly(1),
		ValidArgsFunction: a.completeSlugs,
		RunE:              a.withAccess(readsCurrent, a.readPost),
	}
}

func (a *app) readPost(ctx context.Context, args []string) error {
	if a.json || !isTerminal(os.Stdout) {
		return a.showPost(ctx, args[0], false)
	}
	return a.open(ctx, screen.ToReader{Slug: args[0]})
}

func (a *app) showCommand() *cobra.Command {
	var raw bool
	c := &cobra.Command{
		Use:               "show SLUG",
		Short:             "Print a post",
		Args:              exactly(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.withAccess(reads, func(ctx context.Context, args []string) error {
			return a.showPost(ctx, args[0], raw)
		}),
	}
	c.Flags().BoolVar(&raw, "raw", false, "print the body's bytes")
	return c
}

func (a *app) showPost(ctx context.Context, slug string, raw bool) error {
	b, err := a.blog(ctx)
	if err != nil {
		return err
	}
	post, err := b.Get(ctx, slug)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		value := asJSON(post.Head)
		value.Body = &post.Body
		result(a, value)
		return nil
	case raw:
		return a.printRaw(post.Body)
	}
	return a.printRendered(ctx, post)
}

func (a *app) printRaw(body string) error {
	if isTerminal(os.Stdout) { // a terminal would obey some of the bytes
		body = text.CleanLines(body)
	}
	_, err := a.out.WriteString(body)
	return err
}

func (a *app) printRendered(ctx context.Context, post model.Post) error {
	width := screen.ProseWidth
	columns, _, _ := term.GetSize(os.Stdout.Fd()) // 0 if it is no terminal
	if columns > 0 {
		width = min(width, columns)
	}
	options := markdown.Options{Theme: a.theme(), Width: width, Title: post.Title, SpellLinks: true}
	page, err := markdown.Render(ctx, post.Body, options)
	a.print(posts.Heading(options.Theme, post.Head, false, width)...)
	a.print(page.Strings(0, len(page.Rows))...)
	return err
}
