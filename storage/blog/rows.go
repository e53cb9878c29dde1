package blog

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"billet/model"
	"billet/storage"
)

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

// PostIDOf returns the id of the post that a row belongs to, or "". A chunk
// belongs to whatever names its file.
func PostIDOf(r storage.Row) (id string) {
	switch r.Family {
	case storage.Family(comments), storage.Family(attachments), storage.Family(currentSlugs):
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
	switch k.Family {
	case storage.Family(currentSlugs), storage.Family(redirects), storage.Family(origins):
		return true
	}
	return false
}

// DescribeRow says whose a row is or what it says, or returns "" if it is only bookkeeping.
func DescribeRow(row storage.Row) string {
	kind := rowKinds[row.Family]
	switch row.Family {
	case storage.Family(comments), storage.Family(walls):
		note, _ := comments.Decode(row) // a damaged one is described without its writer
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

// rowsOf reads all rows of one family and owner.
func (s *blogStore) rowsOf(ctx context.Context, family storage.Family, owner string) (all []storage.Row, _ error) {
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
