package trash

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"billet/internal/disk"
	"billet/model"
	"billet/storage/blog"
)

// Choice is some items to bring back together.
type Choice struct {
	Items []Item
	// WholeBin says that they are all that one piece of work destroyed.
	WholeBin bool
	// Replace lets them take the place of a post that has changed since.
	Replace bool
}

// Find returns the newest item with a slug, or else all that is in the bin with
// that id. It prefers those from the store in use, which inUse tells by its URL.
func (t *Trash) Find(name string, inUse func(url string) bool) (Choice, error) {
	items, unread := t.all()
	var named []Item
	for _, item := range items {
		if name != "" && item.Slug() == name {
			named = append(named, item)
		}
	}
	for _, item := range named {
		if inUse(item.URL) {
			return withLaterParts(item, items), nil
		}
	}
	if len(named) > 0 {
		return withLaterParts(named[0], items), nil
	}
	choice := wholeBin(name, items)
	if len(choice.Items) > 0 {
		return choice, nil
	}
	return Choice{}, errors.Join(fmt.Errorf("the trash has nothing called %q; see billet trash list", name), unread)
}

// Undo returns all that is in an item's bin.
func (t *Trash) Undo(item Item) Choice {
	items, _ := t.all() // the item's own bin could be read
	return wholeBin(item.ID, items)
}

func wholeBin(id string, all []Item) Choice {
	// Posts that were overwritten go first, since they may give up slugs that deleted ones want back.
	var overwritten, deleted []Item
	for _, it := range all {
		switch {
		case it.ID != id:
		case it.Event() == blog.Deleted:
			deleted = append(deleted, it)
		default:
			overwritten = append(overwritten, it)
		}
	}
	return Choice{Items: append(overwritten, deleted...), WholeBin: true}
}

// Whole returns an item with what was removed of its post afterwards, as by the
// second run of a mirror that was cut off. It replaces whatever version is there.
func (t *Trash) Whole(item Item) Choice {
	items, _ := t.all() // the item's own bin could be read
	choice := withLaterParts(item, items)
	choice.Replace = true
	return choice
}

// withLaterParts chooses an item, and the comments and images that were removed of its post afterwards.
func withLaterParts(item Item, items []Item) Choice {
	choice := Choice{Items: []Item{item}}
	if item.Slug() == "" || item.Event() != blog.Deleted {
		return choice
	}
	for _, later := range slices.Backward(items) {
		if later.PostID != item.PostID || later.URL != item.URL || !later.At.After(item.At) {
			continue
		}
		if later.Slug() != "" { // the post came back, and what follows was removed from that one
			break
		}
		choice.Items = append(choice.Items, later)
	}
	return choice
}

// Outcome is how an item came back.
type Outcome struct {
	Item Item
	blog.Restored
}

// Summary is Describe in a few words, for a status row.
func (o Outcome) Summary() string {
	switch {
	case o.Post.Slug == "":
		return "Brought back"
	case o.Post.Draft():
		return "Brought back, as a draft"
	}
	return "Brought back, and public"
}

// Describe says in a sentence what is back on a store.
func (o Outcome) Describe(store string) string {
	if o.Post.Slug == "" {
		return "Restored on " + store + ": " + o.Item.Name() + "."
	}
	words := "Restored " + o.Post.Slug + " on " + store
	switch o.Post.Status {
	case model.Published:
		words += ", public"
	case model.Scheduled:
		words += ", scheduled"
	default:
		words += ", as a draft"
	}
	if holds := o.Item.Contents(); holds != "" {
		words += ", with " + holds
	}
	if o.Replaced {
		return words + ". The version that was there is in the trash."
	}
	return words + "."
}

// Restore brings items back into a store, and takes them out of the trash.
// What they replace goes in. A post comes back as a draft if private is set. So does
// one that was taken from another store, and that stays in the trash for its own.
func Restore(ctx context.Context, b *blog.Blog, choice Choice, private bool, done func(Outcome)) error {
	if len(choice.Items) == 0 {
		return nil
	}
	restorer, err := b.Restorer(ctx)
	if err != nil {
		return err
	}
	foreign := !b.IsOrWasAt(ctx, choice.Items[0].URL)
	restorer.Undo = !choice.Replace
	restorer.Private = private || foreign
	for _, item := range choice.Items {
		restored, err := restorer.Restore(ctx, item.TrashEntry)
		if err != nil {
			return err
		}
		if err := restoreFiles(item, &restored); err != nil {
			return err
		}
		if !restored.Incomplete && !foreign {
			if err := os.WriteFile(restoredPath(item.dir, item.PostID), nil, 0o600); err != nil {
				return err
			}
		}
		if item.worthListing() {
			done(Outcome{item, restored})
		}
	}
	return nil
}

func restoreFiles(item Item, restored *blog.Restored) error {
	for _, thing := range item.Things {
		if thing.File == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(thing.File.Path), 0o755); err != nil {
			return err
		}
		err := disk.Create(thing.File.Path, thing.File.Data)
		if errors.Is(err, fs.ErrExist) {
			restored.Incomplete = true
			restored.Notes = append(restored.Notes, "another file is at "+thing.File.Path+" now, and stays")
		} else if err != nil {
			return err
		}
	}
	return nil
}
