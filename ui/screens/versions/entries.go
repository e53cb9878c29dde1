package versions

import (
	"context"
	"errors"
	"slices"

	"billet/internal/history"
	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/ui/screen"
)

// entry is a version from the history, the trash or both.
type entry struct {
	history.Version
	// item is nil unless the trash has it. bin is then all that went there with it.
	item *trash.Item
	bin  *bin
	// wholeBin says that the entry stands for all of that.
	wholeBin bool
}

// bin counts what one piece of work sent to the trash.
type bin struct {
	items    int
	contents change.Tally
}

// mostListed is how many items a bin may have and still be listed one by one.
const mostListed = 5

// load returns what a route asks for, newest first.
func load(ctx context.Context, h *history.History, b *blog.Blog, to screen.ToHistory) ([]entry, error) {
	items, trashErr := h.Trashed(ctx, b)
	entries := fromTrash(items)
	var versions []history.Version
	var versionsErr error
	switch {
	case to.PostID != "":
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Post.ID != to.PostID })
		versions, versionsErr = h.Versions(to.PostID)
	case to.BinID != "":
		entries = slices.DeleteFunc(entries, func(e entry) bool { return e.item.ID != to.BinID })
	default:
		versions, versionsErr = h.Latest()
	}
	versions = withoutTrashed(versions, entries)
	if to.PostID == "" && to.BinID == "" {
		entries = foldLargeBins(entries)
	}
	for _, version := range versions {
		entries = append(entries, entry{Version: version})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.At.Compare(a.At) })
	return entries, errors.Join(versionsErr, trashErr)
}

func fromTrash(items []trash.Item) []entry {
	bins := map[string]*bin{}
	var entries []entry
	for _, it := range items {
		if bins[it.ID] == nil {
			bins[it.ID] = &bin{}
		}
		bins[it.ID].add(it)
		post, _, found := it.Version()
		if !found {
			post.Title = it.Name()
		}
		version := history.Version{At: it.At, Store: it.Store, Event: it.Event(), Post: post}
		entries = append(entries, entry{Version: version, item: &it, bin: bins[it.ID]})
	}
	return entries
}

func (b *bin) add(item trash.Item) {
	b.items++
	for _, thing := range item.Things {
		if kind := blog.KindOf(thing); kind != "" {
			b.contents.Add(kind)
		}
	}
}

// withoutTrashed drops the deletions that the trash lists too.
func withoutTrashed(versions []history.Version, trashed []entry) []history.Version {
	deleted := map[model.Revision]bool{}
	for _, e := range trashed {
		if e.Event == blog.Deleted {
			deleted[e.Post.Rev] = true
		}
	}
	return slices.DeleteFunc(versions, func(v history.Version) bool {
		return v.Event == blog.Deleted && deleted[v.Post.Rev]
	})
}

// foldLargeBins leaves one entry of each, so that a rename on every post doesn't bury the rest.
func foldLargeBins(entries []entry) (folded []entry) {
	seen := map[*bin]bool{}
	for _, e := range entries {
		if seen[e.bin] {
			continue
		}
		if e.bin.items > mostListed {
			seen[e.bin] = true
			e.wholeBin = true
			e.Post = model.Post{Head: model.Head{Title: e.bin.contents.String() + ": " + e.item.Cause}}
		}
		folded = append(folded, e)
	}
	return folded
}
