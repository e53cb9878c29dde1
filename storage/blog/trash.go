package blog

import (
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// KindOf says what the thing is to an author, or "" if it is only bookkeeping.
func KindOf(t change.Trashed) string {
	switch {
	case t.File != nil:
		return change.FileKind
	case t.Post != nil && model.IsWorkingSlug(t.Post.Slug):
		return "working copy"
	case t.Post != nil:
		return change.PostKind
	}
	return rowKinds[t.Row.Family]
}

// GoesToTrash reports whether a family's rows go to the trash. The inbox's rows don't.
func GoesToTrash(f storage.Family) bool {
	return f != storage.Family(seenTotals) && f != storage.Family(replies) && f != storage.Family(announcements)
}

// keepRows puts rows in a bin, with the files that they name.
func (s *blogStore) keepRows(ctx context.Context, bin change.Bin, postID string, rows []storage.Row) error {
	things := make([]change.Trashed, len(rows))
	for i, row := range rows {
		things[i] = change.Trashed{PostID: postID, Row: &row}
		if err := s.keepChunks(ctx, bin, postID, chunkKeys(FileOf(row))); err != nil {
			return err
		}
	}
	return change.Keep(s.Store, bin, things)
}

func (s *blogStore) keepChunks(ctx context.Context, bin change.Bin, postID string, keys []storage.RowKey) error {
	for batch := range slices.Chunk(keys, 16) {
		rows, err := s.Driver.GetRows(ctx, batch)
		if err != nil {
			return err
		}
		var things []change.Trashed
		for _, row := range rows {
			things = append(things, change.Trashed{PostID: postID, Row: &row})
		}
		if err := change.Keep(s.Store, bin, things); err != nil {
			return err
		}
	}
	return nil
}

// keepRow puts one row in a bin with its file, if it is there. by is the revision that replaces it, if any.
func (s *blogStore) keepRow(ctx context.Context, bin change.Bin, key storage.RowKey, by model.Revision) error {
	rows, err := s.Driver.GetRows(ctx, []storage.RowKey{key})
	row, found := rows[key]
	if !found {
		return err
	}
	if err := s.keepChunks(ctx, bin, PostIDOf(row), chunkKeys(FileOf(row))); err != nil {
		return err
	}
	return change.Keep(s.Store, bin, []change.Trashed{{PostID: PostIDOf(row), Row: &row, By: by}})
}

// keepPost puts a post or a working copy in a bin. by is the revision that replaces it, if any.
func (s *blogStore) keepPost(bin change.Bin, post model.Post, by model.Revision) error {
	return change.Keep(s.Store, bin, []change.Trashed{change.TrashedPost(post, by)})
}
