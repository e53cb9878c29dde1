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

// printSaved prints a post's slug, and on stderr its status and its store.
func (a *app) printSaved(b *blog.Blog, post model.Post) {
	result(a, asJSON(post.Head), post.Slug)
	switch post.Status {
	case model.Published:
		say("Published on %s.", b.Name())
	case model.Scheduled:
		say("Scheduled on %s for %s; billet publish --due publishes it then.", b.Name(), text.Moment(post.Date))
	default:
		say("Saved as a draft on %s.", b.Name())
	}
}

func (a *app) publishCommand() *cobra.Command {
	var due bool
	c := &cobra.Command{
		Use:               "publish SLUG|--due",
		Short:             "Publish a draft, or the changes that wait on a post",
		Args:              between(0, 1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.withAccess(changes, func(ctx context.Context, args []string) error {
			return a.publish(ctx, args, due)
		}),
	}
	c.Flags().BoolVar(&due, "due", false,
		"publish the scheduled posts whose time has come: every author's, or with --as one's")
	return c
}

func (a *app) publish(ctx context.Context, args []string, due bool) error {
	switch {
	case due && len(args) == 0:
		return a.publishDue(ctx)
	case !due && len(args) == 1:
		return a.publishPost(ctx, args[0])
	}
	return usageError{errors.New("give either a slug or --due")}
}

func (a *app) publishPost(ctx context.Context, slug string) error {
	b, err := a.blog(ctx)
	if err != nil {
		return err
	}
	post, err := b.Publish(ctx, slug)
	if err != nil {
		return err
	}
	a.printSaved(b, post)
	return nil
}

// publishDue publishes the scheduled posts whose time has come. One that fails doesn't stop the others.
func (a *app) publishDue(ctx context.Context) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	// Nobody watches a job from cron, so it must follow a blog that has moved.
	store = a.following(store)
	if err := blog.New(store, a.asFlag, nil).CheckAuthor(ctx); err != nil {
		return err
	}
	due, err := blog.NewAdmin(store).Due(ctx)
	for _, head := range due {
		if ctx.Err() != nil {
			break
		}
		if a.asFlag != "" && head.Owner != a.asFlag {
			continue
		}
		b := blog.New(store, head.Owner, a.historyOf(head.Owner))
		post, failure := b.PublishDue(ctx, head)
		if failure != nil {
			say("billet: %s wasn't published: %v", head.Slug, failure)
			err = errReported
		} else if !post.Draft() {
			a.printSaved(b, post)
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (a *app) unpublishCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "unpublish SLUG",
		Short:             "Make a post a draft again",
		Args:              exactly(1),
		ValidArgsFunction: a.completeSlugs,
		RunE:              a.onBlog(changes, a.unpublish),
	}
}

func (a *app) unpublish(ctx context.Context, b *blog.Blog, args []string) error {
	post, err := b.Unpublish(ctx, args[0])
	if err != nil {
		return err
	}
	a.printSaved(b, post)
	return nil
}

func (a *app) removeCommand() *cobra.Command {
	var flags planFlags
	c := &cobra.Command{
		Use:               "rm SLUG",
		Short:             "Delete a post, to the trash",
		Args:              exactly(1),
		ValidArgsFunction: a.completeSlugs,
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.removePost(ctx, b, args[0], flags)
		}),
	}
	flags.addTo(c)
	return c
}

func (a *app) removePost(ctx context.Context, b *blog.Blog, slug string, flags planFlags) error {
	post, err := b.Get(ctx, slug)
	if err != nil {
		return err
	}
	plan, err := b.PlanDelete(ctx, post.Head)
	if err != nil {
		return err
	}
	question := fmt.Sprintf("Delete “%s” from %s?", post.Name(), b.Name())
	if _, err := runPlan(ctx, a, flags, plan, question, nil); err != nil {
		return err
	}
	result(a, asJSON(post.Head))
	a.sayHowToRestore(post.Slug, b.Name())
	return nil
}

func (a *app) sayHowToRestore(slug, store string) {
	name := slug
	if a.storeFlag != "" { // the slug alone would mean the usual store's post
		h, _ := a.history() // runPlan has just opened it without an error
		name = h.Trash.LastID()
	}
	say("Deleted %s from %s. For %d days, billet trash restore %s brings it back.", slug, store, trash.Days, name)
}
