package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"billet/internal/folder"
	"billet/internal/postfile"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
)

// postInput is the file that new or edit was given.
type postInput struct {
	*folder.Input
	// name is what to call it in a message.
	name string
}

func readPostInput(name string) (postInput, error) {
	var input *folder.Input
	var err error
	if name == "-" {
		name = "standard input"
		input, err = folder.ReadStream(os.Stdin)
	} else {
		input, err = folder.ReadFile(name)
	}
	if err != nil {
		return postInput{}, fmt.Errorf("%s: %w", name, err)
	}
	return postInput{Input: input, name: name}, nil
}

// save stores a post with the file's images, and prints the notes on how the file was read.
func (in postInput) save(ctx context.Context, b *blog.Blog, from string, post model.Post) (model.Post, error) {
	post, err := in.Save(ctx, b, from, post)
	for _, note := range in.Notes {
		say("%s: %s", in.name, note)
	}
	return post, err
}

// newFlags are the flags of new.
type newFlags struct {
	title, slug, date string
	tags              []string
	draft             bool
}

func (a *app) newCommand() *cobra.Command {
	var flags newFlags
	c := &cobra.Command{
		Use:   "new [FILE|-]",
		Short: "Publish a Markdown file, or without one open the editor",
		Args:  between(0, 1),
		RunE: a.withAccess(creates, func(ctx context.Context, args []string) error {
			return a.newPost(ctx, args, flags)
		}),
	}
	c.Flags().StringVar(&flags.title, "title", "", "the `TITLE`")
	c.Flags().StringArrayVar(&flags.tags, "tag", nil, "a `TAG`; repeat it for several")
	c.Flags().StringVar(&flags.slug, "slug", "", "the `SLUG`, if not the one made of the title")
	c.Flags().StringVar(&flags.date, "date", "", "the `DATE`, as in 2024-03-31 or \"2024-03-31 18:30 +01:00\"")
	c.Flags().BoolVar(&flags.draft, "draft", false, "save it as a draft")
	return c
}

func (a *app) newPost(ctx context.Context, args []string, flags newFlags) error {
	given := model.Head{Title: flags.title, Slug: flags.slug, Tags: flags.tags}
	if flags.date != "" {
		date, err := model.ParseDate(flags.date, time.Local)
		if err != nil {
			return usageError{err}
		}
		given.Date = date
	}
	if len(args) == 0 {
		post := withGivenFields(model.NewPost(), given)
		return a.open(ctx, screen.ToEditor{Start: &blog.Edit{Post: post}})
	}
	return a.newPostFromFile(ctx, args[0], given, flags.draft)
}

// withGivenFields returns a post with the title, slug, tags and date that were given as flags.
func withGivenFields(post model.Post, given model.Head) model.Post {
	post.Title = cmp.Or(given.Title, post.Title, postfile.Heading(post.Body))
	post.Slug = cmp.Or(given.Slug, post.Slug)
	post.Tags = slices.Concat(post.Tags, given.Tags)
	if !given.Date.IsZero() {
		post.Date = given.Date
		post.Status = model.Draft
	}
	return post
}

func (a *app) newPostFromFile(ctx context.Context, path string, given model.Head, draft bool) error {
	file, err := readPostInput(path)
	if err != nil {
		return err
	}
	post := file.Over(model.NewPost())
	post.Extra = file.Extra // with its empty keys, as import keeps them
	post = withGivenFields(post, given)
	if post.Title == "" && path != "-" {
		name := filepath.Base(path)
		post.Title = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if post.Title == "" && strings.TrimSpace(post.Body) == "" {
		return errors.New("there is neither a title nor any text")
	}
	if !draft && file.Status != model.Draft {
		post.Publish(time.Now())
	}
	b, err := a.blog(ctx)
	if err != nil {
		return err
	}
	post, err = file.save(ctx, b, post.Slug, post)
	if errors.Is(err, storage.ErrExists) {
		return fmt.Errorf("%w, to give with --slug", err)
	}
	if err != nil {
		return err
	}
	a.printSaved(b, post)
	return nil
}

func (a *app) editCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "edit SLUG [FILE|-]",
		Short:             "Open a post in the editor, or replace its text with a file's",
		Args:              between(1, 2),
		ValidArgsFunction: a.completeSlugs,
		RunE:              a.withAccess(changes, a.editPost),
	}
}

func (a *app) editPost(ctx context.Context, args []string) error {
	if len(args) == 1 {
		return a.open(ctx, screen.ToEditor{Slug: args[0]})
	}
	file, err := readPostInput(args[1])
	if err != nil {
		return err
	}
	b, err := a.blog(ctx)
	if err != nil {
		return err
	}
	old, err := b.Get(ctx, args[0])
	if err != nil {
		return err
	}
	post := file.Over(old)
	if strings.TrimSpace(post.Body) == "" && strings.TrimSpace(old.Body) != "" {
		post.Body = old.Body
		file.Notes = append(file.Notes, "it has only front matter, so the post's text stays")
	}
	if file.Status == model.Draft {
		post.Unpublish()
	} else if post.Status == model.Published {
		post.Publish(time.Now())
	}
	post, err = file.save(ctx, b, old.Slug, post)
	if err != nil {
		return err
	}
	a.printSaved(b, post)
	return nil
}
