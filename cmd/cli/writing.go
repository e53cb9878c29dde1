package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) writingCommands() []*cobra.Command {
	unpublish := a.onBlog("unpublish SLUG", "Make a post a draft again", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		post, err := b.Unpublish(ctx, args[0])
		return a.stored(b, post, err)
	})
	return []*cobra.Command{a.newCommand(), a.withSlugs(a.editCommand()), a.withSlugs(a.publishCommand()), a.withSlugs(unpublish), a.withSlugs(a.removeCommand()), a.trashCommand()}
}

// stored prints a post's slug, and on stderr what became of it and where.
func (a *app) stored(b *blog.Blog, post model.Post, err error) error {
	if err != nil {
		return err
	}
	switch result(a, asJSON(post.Head), post.Slug); post.Status {
	case model.Published:
		say("Published on %s.", b.Name())
	case model.Scheduled:
		say("Scheduled on %s for %s; billet publish --due publishes it then.", b.Name(), text.Moment(post.Date))
	default:
		say("Saved as a draft on %s.", b.Name())
	}
	return nil
}

func (a *app) publishCommand() *cobra.Command {
	var due bool
	c := command("publish SLUG|--due", "Publish a draft, or the changes that wait on a post", 0, 1, func(ctx context.Context, args []string) error {
		if due == (len(args) == 1) {
			return usageError{errors.New("give either a slug or --due")}
		}
		if due {
			return a.publishDue(ctx)
		}
		b, err := a.blog(ctx)
		if err != nil {
			return err
		}
		post, err := b.Publish(ctx, args[0])
		return a.stored(b, post, err)
	})
	c.Flags().BoolVar(&due, "due", false, "publish the scheduled posts whose time has come: every author's, or with --as one's")
	return c
}

// publishDue goes on after a post that fails.
func (a *app) publishDue(ctx context.Context) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	// Nobody watches a job from cron, so it must not sit on a store that the blog has left.
	store = a.following(store)
	if err := blog.New(store, a.asFlag, nil).CheckAuthor(ctx); err != nil {
		return err
	}
	due, err := blog.NewAdmin(store).Due(ctx)
	for _, head := range due {
		if a.asFlag != "" && head.Owner != a.asFlag || ctx.Err() != nil {
			continue
		}
		b := blog.New(store, head.Owner, a.historyOf(head.Owner))
		post, failure := b.PublishDue(ctx, head)
		if failure != nil {
			say("billet: %s wasn't published: %v", head.Slug, failure)
			err = errReported
		} else if !post.Draft() {
			_ = a.stored(b, post, nil)
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (a *app) removeCommand() *cobra.Command {
	var flags care
	return flags.addTo(a.onBlog("rm SLUG", "Delete a post, to the trash", 1, 1, func(ctx context.Context, b *blog.Blog, args []string) error {
		post, err := b.Get(ctx, args[0])
		if err != nil {
			return err
		}
		plan, err := b.PlanDelete(ctx, post.Head)
		if err != nil {
			return err
		}
		question := fmt.Sprintf("Delete “%s” from %s?", post.Name(), b.Name())
		if _, err := carryOut(ctx, a, flags, plan, question, nil); err != nil {
			return err
		}
		result(a, asJSON(post.Head))
		a.sayHowToRestore(post.Slug, b.Name())
		return nil
	}))
}

func (a *app) renameTagCommand() *cobra.Command {
	var flags care
	return flags.addTo(command("rename OLD NEW", "Rename a tag on every post, or merge it into another", 2, 2, func(ctx context.Context, args []string) error {
		store, err := a.store(ctx)
		if err != nil {
			return err
		}
		plan, err := blog.NewAdmin(store).PlanRenameTag(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		report, _ := a.progress()
		changed, err := carryOut(ctx, a, flags, plan, "", report)
		if err != nil {
			return err
		}
		result(a, model.Tag{Name: args[1], Count: changed}, "Renamed on "+text.Count(changed, "post")+".")
		a.mentionTrash(plan.Changes)
		return nil
	}))
}

func (a *app) sayHowToRestore(slug, store string) {
	command := "billet trash restore " + slug
	if a.storeFlag != "" { // the slug alone would mean the usual store's post
		h, _ := a.history() // the post's author has just used it
		command = "billet trash restore " + h.Trash.LastID()
	}
	say("Deleted %s from %s. For %d days, %s brings it back.", slug, store, trash.Days, command)
}
