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

	"billet/internal/postfile"
	"billet/model"
	"billet/storage"
	"billet/ui/screen"
)

// openInput opens a file, or for - the standard input.
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

func readPostFile(name string) (file postfile.File, err error) {
	input, err := openInput(name)
	if err != nil {
		return file, err
	}
	defer input.Close()
	data, err := postfile.Read(input)
	if err == nil {
		file, err = postfile.Parse(data, postfile.Dialect{})
	}
	if name == "-" {
		name = "standard input"
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", name, err)
	}
	for _, note := range file.Notes {
		say("%s: %s", name, note)
	}
	file.Slug = model.SlugFor(file.Slug)
	return file, nil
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
		var file postfile.File
		if len(args) > 0 {
			if file, err = readPostFile(args[0]); err != nil {
				return err
			}
		}
		post := file.Over(model.NewPost())
		post.Title, post.Slug = cmp.Or(given.Title, post.Title, postfile.Heading(post.Body)), cmp.Or(given.Slug, post.Slug)
		if post.Tags = slices.Concat(post.Tags, given.Tags); !given.Date.IsZero() {
			post.Date, post.Status = given.Date, model.Draft
		}
		if len(args) == 0 {
			return a.open(ctx, screen.ToEditor{Start: &storage.Edit{Post: post}})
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
		blog, err := a.blog(ctx)
		if err != nil {
			return err
		}
		if post, err = blog.Save(ctx, post); errors.Is(err, storage.ErrExists) {
			return fmt.Errorf("%w, to give with --slug", err)
		}
		return a.stored(blog, post, err)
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
		file, err := readPostFile(args[1])
		if err != nil {
			return err
		}
		blog, err := a.blog(ctx)
		if err != nil {
			return err
		}
		old, err := blog.Get(ctx, args[0])
		if err != nil {
			return err
		}
		post := file.Over(old)
		if file.Status == model.Draft {
			post.Unpublish()
		} else if post.Status == model.Published {
			post.Publish(time.Now())
		}
		post, err = blog.Replace(ctx, old.Slug, post)
		return a.stored(blog, post, err)
	})
}
