package change

import (
	"billet/model"
	"billet/storage"
)

// Trash keeps what is deleted or overwritten, apart from the store.
type Trash interface {
	// NewBin returns the place for all that one piece of work destroys in a store.
	NewBin(store *storage.Store, cause string) Bin
}

// Bin is a part of the trash.
type Bin interface {
	// Keep returns once the things are on disk. It is safe for concurrent use.
	Keep(things []Trashed) error
}

// NoTrash keeps nothing. It is for blogs that are thrown away anyway.
var NoTrash Trash = noTrash{}

type noTrash struct{}

func (noTrash) NewBin(*storage.Store, string) Bin { return noTrash{} }
func (noTrash) Keep([]Trashed) error              { return nil }

// Trashed is a post, a row or a file as it was before it was destroyed.
type Trashed struct {
	// PostID is the post that it belongs to, if any.
	PostID string       `json:"post_id,omitempty"`
	Post   *model.Post  `json:"post,omitempty"`
	Row    *storage.Row `json:"row,omitempty"`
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

// Keep puts things in a bin. If it can't, the error says that the work stops for that reason.
func Keep(s *storage.Store, bin Bin, things []Trashed) error {
	if len(things) == 0 {
		return nil
	}
	if err := bin.Keep(things); err != nil {
		return s.Fail(storage.ErrDenied, "mend that, so that it can be restored later",
			"nothing more is removed, because %v", err)
	}
	return nil
}

// Outdated is the By of what had been superseded long before it was destroyed. No revision equals it.
const Outdated model.Revision = "-"
