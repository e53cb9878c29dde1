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
	"billet/ui/text"
)

func (a *app) writingCommands() []*cobra.Command {
	unpublish := a.onBlog("unpublish SLUG", "Make a post a draft again", 1, 1, func(ctx context.Context, blog *storage.Blog, args []string) error {
		post, err := blog.Unpublish(ctx, args[0])
		return a.stored(blog, post, err)
	})
	return []*cobra.Command{a.newCommand(), a.withSlugs(a.editCommand()), a.withSlugs(a.publishCommand()), a.withSlugs(unpublish), a.withSlugs(a.removeCommand())}
}

// stored prints a post's slug, and on stderr what became of it and where.
func (a *app) stored(blog *storage.Blog, post model.Post, err error) error {
	if err != nil {
		return err
	}
	switch result(a, asJSON(post.Head), post.Slug); post.Status {
	case model.Published:
		say("Published on %s.", blog.Name())
	case model.Scheduled:
		say("Scheduled on %s for %s; billet publish --due publishes it then.", blog.Name(), text.Moment(post.Date))
	default:
		say("Saved as a draft on %s.", blog.Name())
	}
	return nil
}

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

func (a *app) publishCommand() *cobra.Command {
	var due bool
	c := a.onBlog("publish SLUG|--due", "Publish a draft, or the changes that wait on a post", 0, 1, func(ctx context.Context, blog *storage.Blog, args []string) error {
		if due == (len(args) == 1) {
			return usageError{errors.New("give either a slug or --due")}
		}
		if due {
			var err error
			if args, err = blog.Due(ctx); err != nil {
				return err
			}
		}
		for _, slug := range args {
			post, err := blog.Publish(ctx, slug)
			if err := a.stored(blog, post, err); err != nil {
				return err
			}
		}
		return nil
	})
	c.Flags().BoolVar(&due, "due", false, "publish the scheduled posts whose time has come")
	return c
}

func (a *app) removeCommand() *cobra.Command {
	var yes bool
	c := a.onBlog("rm SLUG", "Delete a post; its text stays in the local history", 1, 1, func(ctx context.Context, blog *storage.Blog, args []string) error {
		post, err := blog.Get(ctx, args[0])
		if err == nil && blog.Owns(post.Head) {
			err = confirm(yes, fmt.Sprintf("Delete “%s” from %s?", post.Name(), blog.Name()))
		}
		if err == nil {
			err = blog.Delete(ctx, post.Head)
		}
		if err == nil {
			result(a, asJSON(post.Head))
			say("Deleted %s from %s.", post.Slug, blog.Name())
		}
		return err
	})
	c.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask")
	return c
}

func (a *app) renameTagCommand() *cobra.Command {
	return command("rename OLD NEW", "Rename a tag on every post, or merge it into another", 2, 2, func(ctx context.Context, args []string) error {
		store, err := a.store()
		if err != nil {
			return err
		}
		report, finish := a.progress()
		changed, err := store.RenameTag(ctx, args[0], args[1], report)
		if finish(); err == nil {
			result(a, model.Tag{Name: args[1], Count: changed}, "Renamed on "+text.Count(changed, "post")+".")
		}
		return err
	})
}
