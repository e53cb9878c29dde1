package blog

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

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

var rowKinds = map[storage.Family]string{
	storage.Family(comments):    "comment",
	storage.Family(attachments): "image",
	storage.Family(redirects):   "redirect",
	storage.Family(walls):       "wall message",
	storage.Family(albums):      "album",
	storage.Family(photos):      "photo",
	storage.Family(authors):     "account",
	storage.Family(secrets):     "sign-in",
	storage.Family(pairs):       "friendship",
}

// GoesToTrash reports whether a family's rows go to the trash. What is unread doesn't.
func GoesToTrash(f storage.Family) bool {
	return f != storage.Family(marks) && f != storage.Family(replies) && f != storage.Family(announcements)
}

// PostIDOf returns the id of the post that a row belongs to, or "". A chunk
// belongs to whatever names its file.
func PostIDOf(r storage.Row) (id string) {
	switch r.Family {
	case storage.Family(comments), storage.Family(attachments), storage.Family(homes):
		id = r.Owner
	case storage.Family(origins), storage.Family(replies):
		id, _, _ = strings.Cut(r.Key, " ")
	case storage.Family(redirects):
		_ = json.Unmarshal(r.Value, &id) // a damaged one belongs to none
	}
	return id
}

// FileOf returns the file that a row names, or the zero File.
func FileOf(r storage.Row) model.File {
	var naming struct{ File model.File }
	if r.Family == storage.Family(attachments) || r.Family == storage.Family(photos) {
		_ = json.Unmarshal(r.Value, &naming) // a damaged one names none
	}
	return naming.File
}

// FileIDOf returns the id of the file that a row is a chunk of, or "".
func FileIDOf(k storage.RowKey) string {
	if k.Family == chunks {
		return k.Owner
	}
	return ""
}

// LocatesPost reports whether a row tells where a post is or was.
func LocatesPost(k storage.RowKey) bool {
	return k.Family == storage.Family(homes) || k.Family == storage.Family(redirects) || k.Family == storage.Family(origins)
}

// keepRows puts rows in a bin, with the files that they name.
func (s *core) keepRows(ctx context.Context, bin change.Bin, postID string, rows []storage.Row) error {
	things := make([]change.Trashed, len(rows))
	for i, row := range rows {
		things[i] = change.Trashed{PostID: postID, Row: &row}
		if err := s.keepChunks(ctx, bin, postID, chunkKeys(FileOf(row))); err != nil {
			return err
		}
	}
	return change.Keep(s.Store, bin, things)
}

func (s *core) keepChunks(ctx context.Context, bin change.Bin, postID string, keys []storage.RowKey) error {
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
func (s *core) keepRow(ctx context.Context, bin change.Bin, key storage.RowKey, by model.Revision) error {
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

// rowsOf reads all rows of one family and owner.
func (s *core) rowsOf(ctx context.Context, family storage.Family, owner string) (all []storage.Row, _ error) {
	r := storage.RowRange{Family: family, Owner: owner, Limit: 200}
	for {
		rows, err := s.Driver.SliceRows(ctx, r)
		all = append(all, rows...)
		if err != nil || len(rows) < r.Limit {
			return all, err
		}
		r.From = rows[len(rows)-1].Key
	}
}

// DescribeRow says whose a row is or what it says, or returns "" if it is only bookkeeping.
func DescribeRow(row storage.Row) string {
	kind := rowKinds[row.Family]
	switch row.Family {
	case storage.Family(comments), storage.Family(walls):
		note, _ := comments.Decode(row) // a damaged one is someone's
		opening, _, _ := strings.Cut(strings.TrimSpace(note.Value.Text), "\n")
		return fmt.Sprintf("%s by %s: %.60s", kind, note.Value.Writer(), opening)
	case storage.Family(attachments):
		image, _ := attachments.Decode(row)
		return kind + " " + image.Value.Ref
	case storage.Family(photos):
		photo, _ := photos.Decode(row)
		return strings.TrimSpace(kind + " " + photo.Value.Caption)
	case storage.Family(secrets), storage.Family(pairs):
		return kind + " of " + strings.Replace(row.Owner, " ", " and ", 1)
	case storage.Family(albums), storage.Family(authors), storage.Family(redirects):
		return kind + " " + row.Key
	}
	return ""
}
