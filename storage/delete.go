package storage

import (
	"context"

	"billet/model"
)

// deleting is the removal of a post and of all that belongs to it.
type deleting struct {
	ID   string         `json:"id"`
	Slug string         `json:"slug"`
	Rev  model.Revision `json:"revision"`
}

// Delete removes the version of a post that head names. Repeating it is safe.
func (b *Blog) Delete(ctx context.Context, head model.Head) error {
	post, found, err := b.store.locate(ctx, head.ID, head.Slug)
	switch {
	case err != nil:
		return err
	case !found:
		return b.store.Recover(ctx)
	case !b.Owns(post.Head):
		return b.notMine(post.Head)
	}
	gone := false
	if post.Rev == head.Rev {
		if err := b.keep(Deleted, post); err != nil {
			return b.store.fail(ErrDenied, "mend that, so that the post can be restored later", "%q stays, because %v", post.Slug, err)
		}
		d := deleting{post.ID, post.Slug, post.Rev}
		err = intend(ctx, b.d, intent{Delete: &d}, func() (err error) {
			gone, err = b.store.finishDelete(ctx, d)
			return err
		})
	}
	if gone && err == nil {
		_ = b.SeenReplies(ctx, post.ID) // they lead nowhere now
	}
	if gone || err != nil {
		return err
	}
	return b.store.fail(ErrConflict, "read it again before you delete it", "%q was changed elsewhere meanwhile", post.Slug)
}

func (s *Store) finishDelete(ctx context.Context, d deleting) (gone bool, err error) {
	post, err := s.stored(ctx, d.Slug)
	if err == nil && post.Rev == d.Rev {
		_, err = putPost(ctx, s.Driver, PostWrite{Old: &post.Head})
	}
	if err != nil {
		return false, err
	}
	if _, alive, err := s.locate(ctx, d.ID, d.Slug); alive || err != nil {
		return false, err
	}
	return true, s.purge(ctx, d.ID)
}

// purge removes what belonged to a deleted post.
func (s *Store) purge(ctx context.Context, postID string) error {
	working, err := s.stored(ctx, model.WorkingSlug(postID))
	if err == nil && working.Rev != "" {
		_, err = putPost(ctx, s.Driver, PostWrite{Old: &working.Head})
	}
	for more := true; more && err == nil; {
		var notes []Item[model.Note]
		if notes, err = comments.Slice(ctx, s.Driver, RowRange{Owner: postID, Limit: 100}); err == nil {
			writes := make([]RowWrite, len(notes))
			for i, note := range notes {
				writes[i] = note.Delete()
			}
			_, err = s.Driver.PutRows(ctx, writes)
		}
		more = len(notes) > 0
	}
	if err != nil {
		return err
	}
	return removeFiles(ctx, s, attachments, postID, func(a model.Attachment) model.File { return a.File })
}
