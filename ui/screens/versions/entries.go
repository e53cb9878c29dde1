package versions

import (
	"context"
	"errors"
	"slices"

	"billet/internal/history"
	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
)

// entry is a version from the history, the trash or both.
type entry struct {
	history.Version
	// item is nil unless the trash has it.
	item *trash.Item
}

// load returns a post's versions, or without an id the last of every post, newest first.
func load(ctx context.Context, h *history.History, theBlog *blog.Blog, postID string) ([]entry, error) {
	read := h.Latest
	if postID != "" {
		read = func() ([]history.Version, error) { return h.Versions(postID) }
	}
	versions, versionsErr := read()
	items, trashErr := h.Trashed(ctx, theBlog)
	var entries []entry
	for _, it := range items {
		post, _, found := it.Version()
		if postID != "" && (post.ID != postID || !found) {
			continue
		}
		if !found {
			post.Title = it.Name()
		}
		version := history.Version{At: it.At, Store: it.Store, Event: it.Event(), Post: post}
		entries = append(entries, entry{version, &it})
	}
	inTrash := map[model.Revision]bool{}
	for _, e := range entries {
		inTrash[e.Post.Rev] = e.Event == blog.Deleted
	}
	for _, version := range versions {
		if version.Event != blog.Deleted || !inTrash[version.Post.Rev] {
			entries = append(entries, entry{Version: version})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.At.Compare(a.At) })
	if postID == "" {
		entries = latestOfEach(entries)
	}
	return entries, errors.Join(versionsErr, trashErr)
}

// latestOfEach drops the versions of a post but its newest. What is no post stays.
func latestOfEach(entries []entry) []entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e entry) bool {
		older := seen[e.Post.ID]
		seen[e.Post.ID] = e.Post.ID != ""
		return older
	})
}
