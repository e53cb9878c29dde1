package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/text"
)

func (a *app) trashCommand() *cobra.Command {
	short := fmt.Sprintf("List what was deleted or overwritten on this machine in the last %d days", trash.Days)
	list := command("list", short, 0, 0, a.listTrash)
	var yes bool
	run := func(ctx context.Context, names []string) error { return a.restoreAll(ctx, names, yes) }
	restore := command("restore SLUG|ID...", "Bring a post back whole, or all that one command removed", 1, -1, run)
	restore.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask before replacing a post that has changed since")
	restore.ValidArgsFunction = a.completeTrash
	c := family("trash", "What was deleted or overwritten", list, restore)
	c.RunE = list.RunE
	return c
}

// trashJSON is an item as --json prints it.
type trashJSON struct {
	ID    string     `json:"id"`
	Slug  string     `json:"slug"`
	Title string     `json:"title"`
	Event blog.Event `json:"event"`
	Holds string     `json:"holds,omitempty"`
	Store string     `json:"store"`
	Cause string     `json:"cause"`
	Date  string     `json:"date"`
}

func (a *app) listTrash(context.Context, []string) error {
	h, err := a.history()
	if err != nil {
		return err
	}
	items, err := h.Trash.List()
	t := a.theme()
	for i, it := range items {
		var rows []string
		if i == 0 || it.ID != items[i-1].ID {
			about := fmt.Sprintf("%s  %s, on %s", text.Moment(it.At), it.Cause, it.Store)
			rows = append(rows, text.Bold.Paint(text.Clean(it.ID))+"  "+t.Faint.Paint(text.Clean(about)))
		}
		row := "  " + text.Fit(string(it.Event()), 13)
		if it.Slug() != "" {
			row += t.Accent.Paint(text.Clean(it.Slug())) + "  "
		}
		row += text.Clean(it.Name())
		if it.Holds() != "" {
			row += t.Faint.Paint("  (" + it.Holds() + ")")
		}
		value := trashJSON{it.ID, it.Slug(), it.Name(), it.Event(), it.Holds(), it.Store, it.Cause, it.At.Format(time.RFC3339)}
		result(a, value, append(rows, row)...)
	}
	if len(items) == 0 && err == nil {
		say("The trash is empty.")
	}
	return err
}

func (a *app) completeTrash(*cobra.Command, []string, string) (slugs []string, _ cobra.ShellCompDirective) {
	if h, err := a.history(); err == nil {
		items, _ := h.Trash.List()
		for _, it := range items {
			slugs = append(slugs, cmp.Or(it.Slug(), it.ID))
		}
	}
	slices.Sort(slugs)
	return slices.Compact(slugs), cobra.ShellCompDirectiveNoFileComp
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
	partly := false
	for _, name := range names {
		choice, err := h.Trash.Find(name, func(url string) bool { return inUse.IsOrWasAt(ctx, url) })
		if err != nil {
			return err
		}
		store, err := a.storeFor(ctx, choice.Items[0], inUse)
		if err != nil {
			return err
		}
		whole, err := a.restore(ctx, blog.New(store, handle, h), choice, yes)
		if err != nil {
			return err
		}
		partly = partly || !whole
	}
	if partly {
		return errors.New("what has changed since stays as it is; a post can still be restored by its slug")
	}
	return nil
}

// restore reports whether all of it came back. It asks before one post replaces a later version.
func (a *app) restore(ctx context.Context, b *blog.Blog, choice trash.Choice, yes bool) (whole bool, _ error) {
	whole, mustAsk := true, false
	err := trash.Restore(ctx, b, choice, false, func(o trash.Outcome) {
		if o.Changed && !choice.WholeBin {
			mustAsk = true
			return
		}
		a.printRestored(o, b.Name())
		whole = whole && !o.Partly
	})
	if err != nil || !mustAsk {
		return whole, err
	}
	item := choice.Items[0]
	const question = "%s is on %s, in another version. Replace that with the one that went to the trash on %s (%s)?"
	if err := confirm(yes, fmt.Sprintf(question, item.Slug(), b.Name(), text.Moment(item.At), item.Cause)); err != nil {
		return false, err
	}
	choice.Replace = true
	return a.restore(ctx, b, choice, yes)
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

func (a *app) printRestored(o trash.Outcome, store string) {
	name := cmp.Or(o.Post.Slug, o.Item.Name())
	if o.Post.Slug != "" && !o.Partly {
		result(a, asJSON(o.Post), o.Post.Slug)
		_ = a.out.Flush() // the last flush reports it
	}
	if !o.Partly {
		say("%s", o.Describe(store))
	}
	for _, note := range o.Notes {
		say("%s: %s", name, note)
	}
}
