package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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

// openInput opens a file, or for - the standard input.
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

// postInput is the file that new or edit was given.
type postInput struct {
	*folder.Input
	// name is what to call it in a message.
	name string
}

func readPostInput(name string) (in postInput, err error) {
	if name == "-" {
		in.name = "standard input"
		in.Input, err = folder.ReadStream(os.Stdin)
	} else {
		in.name = name
		in.Input, err = folder.ReadFile(name)
	}
	if err != nil {
		return in, fmt.Errorf("%s: %w", in.name, err)
	}
	return in, nil
}

// save stores a post with the file's images, and says what was decided for the author.
func (in postInput) save(ctx context.Context, b *blog.Blog, from string, post model.Post) (model.Post, error) {
	post, err := in.Save(ctx, b, from, post)
	for _, note := range in.Notes {
		say("%s: %s", in.name, note)
	}
	return post, err
}

func (a *app) newCommand() *cobra.Command {
	var given model.Head
	var date string
	var draft bool
	c := command("new [FILE|-]", "Publish a Markdown file, or without one open the editor", 0, 1, func(ctx context.Context, args []string) (err error) {
		if date != "" {
			if given.Date, err = model.ParseDate(date, time.Local); err != nil {
				return usageError{err}
			}
		}
		var file postInput
		post := model.NewPost()
		if len(args) > 0 {
			if file, err = readPostInput(args[0]); err != nil {
				return err
			}
			post = file.Over(post)
			post.Extra = file.Extra // with its empty keys, as import keeps them
		}
		post.Title, post.Slug = cmp.Or(given.Title, post.Title, postfile.Heading(post.Body)), cmp.Or(given.Slug, post.Slug)
		if post.Tags = slices.Concat(post.Tags, given.Tags); !given.Date.IsZero() {
			post.Date, post.Status = given.Date, model.Draft
		}
		if len(args) == 0 {
			return a.open(ctx, screen.ToEditor{Start: &blog.Edit{Post: post}})
		}
		if name := filepath.Base(args[0]); post.Title == "" && args[0] != "-" {
			post.Title = strings.TrimSuffix(name, filepath.Ext(name))
		}
		if post.Title+strings.TrimSpace(post.Body) == "" {
			return errors.New("there is neither a title nor any text")
		}
		if !draft && file.Status != model.Draft {
			post.Publish(time.Now())
		}
		b, err := a.blog(ctx)
		if err != nil {
			return err
		}
		if post, err = file.save(ctx, b, post.Slug, post); errors.Is(err, storage.ErrExists) {
			return fmt.Errorf("%w, to give with --slug", err)
		}
		return a.stored(b, post, err)
	})
	c.Flags().StringVar(&given.Title, "title", "", "the `TITLE`")
	c.Flags().StringArrayVar(&given.Tags, "tag", nil, "a `TAG`; repeat it for several")
	c.Flags().StringVar(&given.Slug, "slug", "", "the `SLUG`, if not the one made of the title")
	c.Flags().StringVar(&date, "date", "", "the `DATE`, as in 2024-03-31 or \"2024-03-31 18:30 +01:00\"")
	c.Flags().BoolVar(&draft, "draft", false, "save it as a draft")
	return c
}

func (a *app) editCommand() *cobra.Command {
	return command("edit SLUG [FILE|-]", "Open a post in the editor, or replace its text with a file's", 1, 2, func(ctx context.Context, args []string) error {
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
		return a.stored(b, post, err)
	})
}
