package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
)

func (a *app) friendCommand() *cobra.Command {
	request := a.relationCommand("request", "Ask someone to be your friend", blog.People.Request)
	accept := a.relationCommand("accept", "Accept a request", blog.People.Accept)
	decline := a.relationCommand("decline", "Decline a request", blog.People.Decline)
	remove := a.relationCommand("remove", "End a friendship, or take a request back", blog.People.Unfriend)
	remove.Aliases = []string{"rm"}
	return parentCommand("friend", "Friends",
		request, accept, decline, remove, a.friendListCommand(), a.friendFeedCommand())
}

// relationChange is a method of blog.People that changes how the author stands with another.
type relationChange func(people blog.People, ctx context.Context, handle string) (model.Relation, error)

func (a *app) relationCommand(name, short string, apply relationChange) *cobra.Command {
	return &cobra.Command{
		Use:   name + " HANDLE",
		Short: short,
		Args:  exactly(1),
		RunE: a.onBlog(changes, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.changeRelation(ctx, b, args[0], apply)
		}),
	}
}

func (a *app) changeRelation(ctx context.Context, b *blog.Blog, handle string, apply relationChange) error {
	relation, err := apply(b.People(), ctx, handle)
	if err != nil {
		return err
	}
	profile := blog.Profile{Author: model.Author{Handle: handle}, Relation: relation}
	result(a, profile, handle+": "+cmp.Or(relation.Describe(), "no friend"))
	return nil
}

func (a *app) friendListCommand() *cobra.Command {
	var requests bool
	c := &cobra.Command{
		Use:   "list [HANDLE]",
		Short: "List your friends, or a friend's",
		Args:  between(0, 1),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, args []string) error {
			return a.listFriends(ctx, b, handleOrMe(args, b), requests)
		}),
	}
	c.Flags().BoolVar(&requests, "requests", false, "list the requests that wait instead")
	return c
}

func (a *app) listFriends(ctx context.Context, b *blog.Blog, handle string, requests bool) error {
	friends, err := b.People().Friends(ctx, handle)
	if err != nil {
		return err
	}
	profiles, err := b.People().List(ctx)
	for _, profile := range profiles {
		listed := slices.Contains(friends, profile.Handle)
		if requests {
			listed = profile.Relation == model.Asked || profile.Relation == model.Asking
		}
		if listed {
			a.printProfile(profile)
		}
	}
	return err
}

func (a *app) friendFeedCommand() *cobra.Command {
	var paging pageFlags
	c := &cobra.Command{
		Use:   "feed",
		Short: "List your friends' latest posts",
		Args:  exactly(0),
		RunE: a.onBlog(reads, func(ctx context.Context, b *blog.Blog, _ []string) error {
			return a.listFriendsPosts(ctx, b, paging)
		}),
	}
	paging.addTo(c)
	return c
}

func (a *app) listFriendsPosts(ctx context.Context, b *blog.Blog, paging pageFlags) error {
	friends, err := b.People().Friends(ctx, b.Me())
	if err != nil {
		return err
	}
	if len(friends) > 0 { // a filter without owners would list everyone's posts
		if err := a.listPosts(ctx, b, blog.Filter{Owners: friends}, paging); err != nil {
			return err
		}
	}
	_ = b.Inbox().TryReset(ctx, model.NewPosts) // listing must also work on a store that takes no writes
	return nil
}
