package storage

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"billet/model"
)

// Trash keeps what is deleted or overwritten, apart from the store.
type Trash interface {
	// NewBin returns the place for all that one piece of work destroys in a store.
	NewBin(store *Store, cause string) Bin
}

// Bin is a part of the trash.
type Bin interface {
	// Keep returns once the things are on disk. It is safe for concurrent use.
	Keep(things []Trashed) error
}

// NoTrash keeps nothing. It is for blogs that are thrown away anyway.
var NoTrash Trash = noTrash{}

type noTrash struct{}

func (noTrash) NewBin(*Store, string) Bin { return noTrash{} }
func (noTrash) Keep([]Trashed) error      { return nil }

// Trashed is a post, a row or a file as it was before it was destroyed.
type Trashed struct {
	// PostID is the post that it belongs to, if any.
	PostID string       `json:"post_id,omitempty"`
	Post   *model.Post  `json:"post,omitempty"`
	Row    *Row         `json:"row,omitempty"`
	File   *TrashedFile `json:"file,omitempty"`
	// By is the revision that took its place, or "" if it was removed.
	By model.Revision `json:"by,omitempty"`
}

// TrashedFile is a file from a folder that the blog is synced with.
type TrashedFile struct {
	Path string `json:"path"`
	Data []byte `json:"data"`
}

// TrashedPost is a post or a working copy on its way to the trash.
func TrashedPost(post model.Post, by model.Revision) Trashed {
	return Trashed{PostID: post.ID, Post: &post, By: by}
}

// Kind says what the thing is to an author, or "" if it is only bookkeeping.
func (t Trashed) Kind() string {
	switch {
	case t.File != nil:
		return FileKind
	case t.Post != nil && model.IsWorkingSlug(t.Post.Slug):
		return "working copy"
	case t.Post != nil:
		return PostKind
	}
	return rowKinds[t.Row.Family]
}

var rowKinds = map[Family]string{
	Family(comments):    "comment",
	Family(attachments): "image",
	Family(redirects):   "redirect",
	Family(walls):       "wall message",
	Family(albums):      "album",
	Family(photos):      "photo",
	Family(authors):     "account",
	Family(secrets):     "sign-in",
	Family(pairs):       "friendship",
}

// WorthKeeping reports whether a family's rows go to the trash. What is unread doesn't.
func (f Family) WorthKeeping() bool {
	return f != Family(marks) && f != Family(replies) && f != Family(announcements)
}

// PostID returns the id of the post that a row belongs to, or "". A chunk
// belongs to whatever names its file.
func (r Row) PostID() (id string) {
	switch r.Family {
	case Family(comments), Family(attachments), Family(homes):
		id = r.Owner
	case Family(origins), Family(replies):
		id, _, _ = strings.Cut(r.Key, " ")
	case Family(redirects):
		_ = json.Unmarshal(r.Value, &id) // a damaged one belongs to none
	}
	return id
}

// File returns the file that a row names, or the zero File.
func (r Row) File() model.File {
	var naming struct{ File model.File }
	if r.Family == Family(attachments) || r.Family == Family(photos) {
		_ = json.Unmarshal(r.Value, &naming) // a damaged one names none
	}
	return naming.File
}

// FileID returns the id of the file that a row is a chunk of, or "".
func (k RowKey) FileID() string {
	if k.Family == chunks {
		return k.Owner
	}
	return ""
}

// SaysWhere reports whether a row tells where a post is or was.
func (k RowKey) SaysWhere() bool {
	return k.Family == Family(homes) || k.Family == Family(redirects) || k.Family == Family(origins)
}

// Keep puts things in a bin, and explains why they stay if it can't.
func (s *Store) Keep(bin Bin, things []Trashed) error {
	if len(things) == 0 {
		return nil
	}
	if err := bin.Keep(things); err != nil {
		return s.fail(ErrDenied, "mend that, so that it can be restored later", "nothing more is removed, because %v", err)
	}
	return nil
}

// keepRows puts rows in a bin, with the files that they name.
func (s *Store) keepRows(ctx context.Context, bin Bin, postID string, rows []Row) error {
	things := make([]Trashed, len(rows))
	for i, row := range rows {
		things[i] = Trashed{PostID: postID, Row: &row}
		if err := s.keepChunks(ctx, bin, postID, chunkKeys(row.File())); err != nil {
			return err
		}
	}
	return s.Keep(bin, things)
}

func (s *Store) keepChunks(ctx context.Context, bin Bin, postID string, keys []RowKey) error {
	for batch := range slices.Chunk(keys, 16) {
		rows, err := s.Driver.GetRows(ctx, batch)
		if err != nil {
			return err
		}
		var things []Trashed
		for _, row := range rows {
			things = append(things, Trashed{PostID: postID, Row: &row})
		}
		if err := s.Keep(bin, things); err != nil {
			return err
		}
	}
	return nil
}

// keepRow puts one row in a bin with its file, if it is there. by is the revision that replaces it, if any.
func (s *Store) keepRow(ctx context.Context, bin Bin, key RowKey, by model.Revision) error {
	rows, err := s.Driver.GetRows(ctx, []RowKey{key})
	row, found := rows[key]
	if !found {
		return err
	}
	if err := s.keepChunks(ctx, bin, row.PostID(), chunkKeys(row.File())); err != nil {
		return err
	}
	return s.Keep(bin, []Trashed{{PostID: row.PostID(), Row: &row, By: by}})
}

// rowsOf reads all rows of one family and owner.
func (s *Store) rowsOf(ctx context.Context, family Family, owner string) (all []Row, _ error) {
	r := RowRange{Family: family, Owner: owner, Limit: 200}
	for {
		rows, err := s.Driver.SliceRows(ctx, r)
		all = append(all, rows...)
		if err != nil || len(rows) < r.Limit {
			return all, err
		}
		r.From = rows[len(rows)-1].Key
	}
}
