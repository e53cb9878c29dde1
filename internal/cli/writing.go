package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage"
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
