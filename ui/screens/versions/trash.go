package versions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"billet/internal/history"
	"billet/internal/trash"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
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
	versions, unread := read()
	items, trashUnread := h.Trashed(ctx, theBlog)
	var entries []entry
	for _, it := range items {
		post, _, found := it.Version()
		if postID != "" && (post.ID != postID || !found) {
			continue
		}
		if !found {
			post.Title = it.Name()
		}
		entries = append(entries, entry{history.Version{At: it.At, Store: it.Store, Event: it.Event(), Post: post}, &it})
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
	return entries, errors.Join(unread, trashUnread)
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

// reopen returns a version as an edit. A post that is gone first comes back as
// a draft, so that the text has its images and comments again.
func reopen(ctx context.Context, h *history.History, b *blog.Blog, post model.Post) (blog.Edit, error) {
	edit := blog.Edit{Post: post, Slug: post.Slug}
	rebased, err := b.Rebase(ctx, edit)
	if err != nil || rebased.Post.Rev != "" {
		return rebased, err
	}
	items, _ := h.Trashed(ctx, b) // the text can do without
	i := slices.IndexFunc(items, func(it trash.Item) bool { return it.PostID == post.ID && it.Slug() != "" })
	if i < 0 {
		i = slices.IndexFunc(items, func(it trash.Item) bool { return it.PostID == post.ID })
	}
	if i < 0 {
		return rebased, nil
	}
	if _, err := h.Restore(ctx, b, h.Trash.Whole(items[i]), true); err != nil {
		return rebased, err
	}
	return b.Rebase(ctx, edit)
}

func (v *versions) confirmBringBack(item trash.Item) {
	h := v.History
	words := fmt.Sprintf("“%s” went to the trash on %s (%s).", item.Name(), text.Moment(item.At), item.Cause)
	if post, overwritten, found := item.Version(); overwritten {
		words += " It takes the place of the present version, which goes to the trash."
	} else if found && !post.Draft() {
		words += " It was public, and will be again."
	}
	choices := []dialog.Choice{{Key: "y", Label: "bring it back", Do: func() { v.bringBack(func() trash.Choice { return h.Trash.Whole(item) }) }}}
	together := 0
	for _, e := range v.versions {
		if e.item != nil && e.item.ID == item.ID {
			together++
		}
	}
	if together > 1 {
		undo := func() { v.bringBack(func() trash.Choice { return h.Trash.Undo(item) }) }
		choices = append(choices, dialog.Choice{Key: "a", Label: "all that went with it", Do: undo})
	}
	dialog.Ask(v.Env, "Bring back", words, choices...)
}

func (v *versions) bringBack(choose func() trash.Choice) {
	h, b := v.History, v.Blog
	dialog.Job(v.Env, "Bring back", func(ctx context.Context, _ storage.Report) ([]trash.Outcome, error) {
		return h.Restore(ctx, b, choose(), false)
	}, func(outcomes []trash.Outcome, err error) {
		var notes []string
		for _, o := range outcomes {
			for _, note := range o.Notes {
				notes = append(notes, o.Item.Name()+": "+note)
			}
		}
		switch {
		case err != nil:
			v.Fail(err)
		case notes != nil:
			dialog.Tell(v.Env, "Brought back", strings.Join(notes, "\n"))
		case len(outcomes) == 1:
			v.Notify(outcomes[0].Describe(b.Name()))
		default:
			v.Notify("Brought back all " + text.Number(len(outcomes)))
		}
	})
}
