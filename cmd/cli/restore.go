package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) trashRestoreCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:               "restore SLUG|ID...",
		Short:             "Bring a post back whole, or all that one command removed",
		Args:              atLeast(1),
		ValidArgsFunction: a.completeTrash,
		RunE: withoutAccess(func(ctx context.Context, names []string) error {
			return a.restoreAll(ctx, names, yes)
		}),
	}
	c.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask before replacing a post that has changed since")
	return c
}

func (a *app) restoreAll(ctx context.Context, names []string, yes bool) error {
	handle, err := a.author()
	if err != nil {
		return err
	}
	h := a.historyOf(handle)
	inUse, err := a.dialExisting(a.storeName())
	if err != nil {
		return err
	}
	inUse = a.following(inUse)
	isInUse := func(url string) bool { return inUse.IsOrWasAt(ctx, url) }
	allComplete := true
	for _, name := range names {
		choice, err := h.Trash.Find(name, isInUse)
		if err != nil {
			return err
		}
		store, err := a.storeFor(ctx, choice.Items[0], inUse)
		if err != nil {
			return err
		}
		complete, err := a.restore(ctx, blog.New(store, handle, h), choice, yes)
		if err != nil {
			return err
		}
		if !complete {
			allComplete = false
		}
	}
	if !allComplete {
		return errors.New("what has changed since stays as it is; a post can still be restored by its slug")
	}
	return nil
}

// restore brings back one post or one bin, and reports whether all of it came back.
// It asks before a single post replaces a later version.
func (a *app) restore(ctx context.Context, b *blog.Blog, choice trash.Choice, yes bool) (bool, error) {
	complete := true
	mustAsk := false
	err := trash.Restore(ctx, b, choice, false, func(outcome trash.Outcome) {
		if outcome.Changed && !choice.WholeBin {
			mustAsk = true
			return
		}
		a.printRestored(outcome, b.Name())
		if outcome.Incomplete {
			complete = false
		}
	})
	if err != nil || !mustAsk {
		return complete, err
	}
	if !yes {
		if err := confirm(replaceQuestion(choice.Items[0], b.Name())); err != nil {
			return false, err
		}
	}
	choice.Replace = true
	return a.restore(ctx, b, choice, yes)
}

func replaceQuestion(item trash.Item, store string) string {
	const question = "%s is on %s, in another version. Replace that with the one that went to the trash on %s (%s)?"
	return fmt.Sprintf(question, item.Slug(), store, text.Moment(item.At), item.Cause)
}

// storeFor returns the store that an item was taken from, unless --store names another.
func (a *app) storeFor(ctx context.Context, item trash.Item, inUse *storage.Store) (*storage.Store, error) {
	if a.storeFlag != "" || inUse.IsOrWasAt(ctx, item.URL) {
		return inUse, nil
	}
	store, err := a.dialExisting(a.config.Find(a.engines, item.URL))
	if err != nil {
		return nil, err
	}
	return a.following(store), nil
}

func (a *app) printRestored(outcome trash.Outcome, store string) {
	if !outcome.Incomplete {
		if outcome.Post.Slug != "" {
			result(a, asJSON(outcome.Post), outcome.Post.Slug)
			_ = a.out.Flush() // Main reports a failure
		}
		say("%s", outcome.Describe(store))
	}
	name := cmp.Or(outcome.Post.Slug, outcome.Item.Name())
	for _, note := range outcome.Notes {
		say("%s: %s", name, note)
	}
}
