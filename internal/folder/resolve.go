package folder

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Resolve keeps the post, the file or both, for the next sync to carry across.
// With both, the post gets the file's text, and its own text becomes a new draft.
func (c Conflict) Resolve(ctx context.Context, b *blog.Blog, keepPost, keepFile bool) error {
	if keepFile {
		if err := c.replacePost(ctx, b, keepPost); err != nil {
			return err
		}
	}
	// The file now counts as synced, so the next sync writes the post over it if the two still differ.
	origin := c.source.origin
	origin.Imported = c.link.Value.Imported
	origin.Translations = c.link.Value.Translations
	origin.PostID = c.Post.ID
	origin.Slug = c.Post.Slug
	origin.Was = c.File.Head
	origin.WasExtra = c.File.Extra
	origin.TextHash = textHash(c.File)
	item := c.link.Item
	if item.Value.File != origin.File {
		item = b.Origins().At(c.Post.ID, origin.File)
	} else {
		origin.Images = c.link.Value.Images
	}
	return errors.Join(b.KeepFound(c.File), b.Origins().Put(ctx, []storage.RowWrite{item.Put(origin)}))
}

// replacePost gives the post its file's text. With keepCopy, it first saves the post's own text as a new draft.
func (c Conflict) replacePost(ctx context.Context, b *blog.Blog, keepCopy bool) error {
	edit, err := b.Edit(ctx, c.Post.Slug)
	if err != nil {
		return err
	}
	if keepCopy {
		if err := saveAsNewDraft(ctx, b, edit.Post); err != nil {
			return err
		}
	}
	if _, err := b.Replace(ctx, c.Post.Slug, c.File); err != nil {
		return err
	}
	return b.DropWorking(ctx, edit)
}

func saveAsNewDraft(ctx context.Context, b *blog.Blog, post model.Post) error {
	slug, err := b.FreeSlug(ctx, post.Slug)
	if err != nil {
		return err
	}
	post.ID = model.NewID()
	post.Rev = ""
	post.Slug = slug
	post.Status = model.Draft
	_, err = b.Save(ctx, post)
	return err
}
