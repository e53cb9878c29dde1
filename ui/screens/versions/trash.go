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
	if _, err := w.History.Restore(ctx, b, w.History.Trash.Whole(items[i]), true); err != nil {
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

func (v *versions) confirmBringBack(item trash.Item) screen.Cmd {
	words := fmt.Sprintf("“%s” went to the trash on %s (%s).", item.Name(), text.Moment(item.At), item.Cause)
	post, overwritten, found := item.Version()
	if overwritten {
		words += " It takes the place of the present version, which goes to the trash."
	} else if found && !post.Draft() {
		words += " It was public, and will be again."
	}
	choices := []dialog.Choice{{Key: "y", Label: "bring it back", Answer: bringBackConfirmed{item: item}}}
	together := 0
	for _, e := range v.entries {
		if e.item != nil && e.item.ID == item.ID {
			together++
		}
	}
	if together > 1 {
		all := bringBackConfirmed{item: item, all: true}
		choices = append(choices, dialog.Choice{Key: "a", Label: "all that went with it", Answer: all})
	}
	return dialog.Ask(v.Env, "Bring back", words, choices...)
}

func (v *versions) bringBack(msg bringBackConfirmed) screen.Cmd {
	h, b := v.History, v.Blog
	run := func(ctx context.Context, _ storage.Report) screen.Outcome {
		choose := h.Trash.Whole
		if msg.all {
			choose = h.Trash.Undo
		}
		restored, err := h.Restore(ctx, b, choose(msg.item), false)
		if err != nil {
			return screen.Outcome{Err: err}
		}
		return describeRestored(restored, b.Name())
	}
	return dialog.Run(v.Env, dialog.Job{Title: "Bring back", What: "bring back “" + msg.item.Name() + "”", Run: run})
}

func describeRestored(restored []trash.Outcome, store string) screen.Outcome {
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
		return screen.Outcome{Notice: restored[0].Describe(store)}
	}
	return screen.Outcome{Notice: "Brought back all " + text.Number(len(restored))}
}
