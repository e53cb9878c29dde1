package versions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"billet/internal/history"
	"billet/internal/trash"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

// reopen makes an edit of a version. It is a write because a post that is gone
// first comes back as a draft, so that the text has its images and comments again.
type reopen struct {
	History *history.History
	Post    model.Post
}

type reopened struct{ edit blog.Edit }

func (w reopen) Describe() string { return "reopen " + posts.Quoted(w.Post.Head) }

func (w reopen) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	edit, err := w.edit(ctx, b)
	// The editor opens even when the store is down, so that the text can be read and copied.
	return screen.Outcome{Err: err, Reply: reopened{edit}}
}

func (w reopen) edit(ctx context.Context, b *blog.Blog) (blog.Edit, error) {
	edit := blog.Edit{Post: w.Post, Slug: w.Post.Slug}
	rebased, err := b.Rebase(ctx, edit)
	if err != nil || rebased.Post.Rev != "" {
		return rebased, err
	}
	items, _ := w.History.Trashed(ctx, b) // the text can do without
	i := slices.IndexFunc(items, func(it trash.Item) bool { return it.PostID == w.Post.ID && it.Slug() != "" })
	if i < 0 {
		i = slices.IndexFunc(items, func(it trash.Item) bool { return it.PostID == w.Post.ID })
	}
	if i < 0 {
		return rebased, nil
	}
	if _, err := w.History.Restore(ctx, b, w.History.Trash.Whole(items[i]), true, nil); err != nil {
		return rebased, err
	}
	return b.Rebase(ctx, edit)
}

type (
	bringBackConfirmed struct {
		item trash.Item
		// all includes whatever went to the trash together with it.
		all bool
	}
	broughtBackWithNotes struct{ notes string }
)

func (v *versions) confirmBringBack(e entry) screen.Cmd {
	item, when := *e.item, text.Moment(e.At)
	all := bringBackConfirmed{item: item, all: true}
	if e.wholeBin {
		const words = "On %s, %s went to the trash (%s). All that hasn't changed since comes back as it was."
		question := fmt.Sprintf(words, when, e.bin.contents, item.Cause)
		return dialog.Confirm(v.Env, "Bring back", question, "bring it all back", all)
	}
	words := fmt.Sprintf("“%s” went to the trash on %s (%s).", item.Name(), when, item.Cause) + warningFor(item)
	choices := []dialog.Choice{{Key: "y", Label: "bring it back", Answer: bringBackConfirmed{item: item}}}
	if e.bin.items > 1 {
		words += fmt.Sprintf("\n\nIn all, that took %s.", e.bin.contents)
		choices = append(choices, dialog.Choice{Key: "a", Label: "all that went with it", Answer: all})
	}
	return dialog.Ask(v.Env, "Bring back", words, choices...)
}

// warningFor says what bringing a post back does to the blog.
func warningFor(item trash.Item) string {
	post, overwritten, found := item.Version()
	warning := ""
	if overwritten {
		warning = " It takes the place of the present version, which goes to the trash."
	}
	if found && !post.Draft() {
		warning += " It was public, and will be again unless the post has been withdrawn since."
	}
	return warning
}

func (v *versions) bringBack(msg bringBackConfirmed) screen.Cmd {
	h, b := v.History, v.Blog
	run := func(ctx context.Context, report storage.Report) screen.Outcome {
		choose := h.Trash.Whole
		if msg.all {
			choose = h.Trash.Undo
		}
		restored, err := h.Restore(ctx, b, choose(msg.item), false, report)
		if err != nil {
			return screen.Outcome{Err: err}
		}
		return describeRestored(restored)
	}
	return dialog.Run(v.Env, dialog.Job{Title: "Bring back", What: "bring back “" + msg.item.Name() + "”", Run: run})
}

func describeRestored(restored []trash.Outcome) screen.Outcome {
	var notes []string
	for _, r := range restored {
		for _, note := range r.Notes {
			notes = append(notes, r.Item.Name()+": "+note)
		}
	}
	switch {
	case notes != nil:
		return screen.Outcome{Reply: broughtBackWithNotes{strings.Join(notes, "\n")}}
	case len(restored) == 1:
		return screen.Outcome{Notice: restored[0].Summary()}
	}
	return screen.Outcome{Notice: "Brought back all " + text.Number(len(restored))}
}
