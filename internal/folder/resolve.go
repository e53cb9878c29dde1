package folder

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Resolve keeps the post, the file or both, for the next sync to carry across.
// With both, the post follows the file and its own text becomes a new draft.
func (c Conflict) Resolve(ctx context.Context, b *blog.Blog, keepPost, keepFile bool) error {
	origin := c.source.origin
	origin.Imported, origin.Translations = c.link.Value.Imported, c.link.Value.Translations
	origin.PostID, origin.Slug, origin.Was, origin.TextHash, origin.WasExtra = c.Post.ID, c.Post.Slug, c.File.Head, textSum(c.File), c.File.Extra
	if keepFile {
		edit, err := b.Edit(ctx, c.Post.Slug)
		if copied := edit.Post; keepPost && err == nil {
			copied.ID, copied.Rev, copied.Status = model.NewID(), "", model.Draft
			if copied.Slug, err = b.FreeSlug(ctx, copied.Slug); err == nil {
				_, err = b.Save(ctx, copied)
			}
		}
		if err == nil {
			_, err = b.Replace(ctx, c.Post.Slug, c.File)
		}
		if err != nil {
			return err
		}
		if err := b.DropWorking(ctx, edit); err != nil {
			return err
		}
	}
	item := c.link.Item
	if item.Value.File != origin.File {
		item = b.Origins().At(c.Post.ID, origin.File)
	} else {
		origin.Images = c.link.Value.Images
	}
	return errors.Join(b.KeepFound(c.File), b.Origins().Put(ctx, []storage.RowWrite{item.Put(origin)}))
}
