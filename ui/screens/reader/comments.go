package reader

import (
	"context"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/posts"
)

// loadComments puts the first of them under the post.
func (r *reader) loadComments() {
	const shown = 10
	b, thread, t, shared := r.Blog, blog.CommentsOn(r.post.Head), r.Theme, r.Shared
	_, width := r.Column()
	rule, key := r.Rule(width), r.Key(keys.Comments)
	screen.Run(&r.Base, &r.commenting, func(ctx context.Context) (rows []string, _ error) {
		notes, err := b.Comments().Page(ctx, thread, "", shown+1)
		if len(notes) == 0 && !shared { // someone who writes alone needs no word on comments
			return nil, err
		}
		rows, invitation := []string{"", rule, ""}, " opens the comments, to write one"
		for _, note := range notes[:min(shown, len(notes))] {
			rows = append(append(rows, posts.NoteRows(ctx, t, note, width)...), "")
		}
		if len(notes) > shown || b.Me() == "" {
			invitation = " shows all comments"
		}
		return append(rows, t.Accent.Paint(key)+t.Faint.Paint(invitation)), err
	}, func(rows []string, _ error) {
		r.comments = rows
		r.fit()
	})
}

func (r *reader) pickTranslation() {
	b, head := r.Blog, r.post.Head
	screen.Load(&r.Base, new(screen.Task), func(ctx context.Context) ([]model.Head, error) {
		pasts, err := b.Origins().Provenance(ctx, []model.Head{head})
		if err != nil {
			return nil, err
		}
		return b.Origins().Translations(ctx, pasts[0])
	}, func(heads []model.Head) {
		var items []item
		for _, head := range heads {
			items = append(items, item{Label: head.Name(), Note: head.Lang, Do: func() { r.load(head.Slug) }})
		}
		r.pick("Translations", items, "This post has no translations")
	})
}
