package screen

import (
	"context"

	"billet/internal/config"
	"billet/internal/folder"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Route asks the root model for a screen, so that no screen imports another.
type Route interface{ route() }

// ToFeed lists posts.
type ToFeed struct {
	Filter blog.Filter
	// Title names the list, if the filter's own name won't do.
	Title string
	// Friends narrows it to the author's friends.
	Friends bool
}

// ToReader opens a post.
type ToReader struct {
	Slug string
	// Filter is the list in which next and previous move, and Moved is told when they do.
	Filter blog.Filter
	Moved  func(model.Head)
	// Query is what to mark, if a search led here.
	Query model.Query
}

// ToEditor opens the post with a slug, or else the text of Start or of Left.
type ToEditor struct {
	Slug string
	// Start is the text of a new post, or a version to restore.
	Start *blog.Edit
	// Left is text that an earlier editor didn't save.
	Left *history.Left
}

// ToConflict shows two versions of a post. Theirs is nil if it was deleted.
type ToConflict struct {
	Mine   model.Post
	Theirs *model.Post
	// Names head the two columns, if "yours" and "theirs" won't do.
	MineName, TheirsName string
	// Keep is nil if the two are only to be looked at.
	Keep func(mine, theirs bool)
}

// ToHistory lists the versions of a post, or without an id all posts that have any.
type ToHistory struct {
	PostID string
	// Restore takes the chosen version. Without it, an editor opens.
	Restore func(model.Post)
}

// ToTags, ToSearch and ToSettings open those screens.
type (
	ToTags     struct{}
	ToSearch   struct{}
	ToSettings struct{}
)

// ToImport asks for a folder to import.
type ToImport struct{}

// ToSync lets the operator settle what a sync couldn't.
type ToSync struct{ Conflicts []folder.Conflict }

// ToCompare and ToSideBySide hold stores against each other, and ToTransfer
// copies, compares or moves the blog in use to the store with a name.
type (
	ToCompare    struct{}
	ToSideBySide struct{ Other string }
	ToTransfer   struct {
		Kind  Transfer
		Other string
		// Then follows a move, or a copy that was agreed to already.
		Then func()
	}
)

// Transfer is something that is done with two stores.
type Transfer string

const (
	Copy Transfer = "Copy"
	Diff Transfer = "Diff"
	Move Transfer = "Move"
)

// ToThread shows the comments on a post, or a wall.
type ToThread struct {
	Thread blog.Thread
	// Left is a note that wasn't sent.
	Left *history.Left
}

// ToPicture shows an image.
type ToPicture struct {
	Title string
	Fetch func(context.Context) ([]byte, error)
}

func (ToPicture) route() {}

// ToProfile shows an author, and ToAlbums their albums; without a handle, those of all friends.
type (
	ToProfile struct{ Handle string }
	ToAlbums  struct {
		Handle string
		// Choose, if set, takes the photo that is opened.
		Choose func(model.Album, model.Photo)
	}
)

// ToPeople lists the authors, and ToInbox what is unread.
type (
	ToPeople struct{ FriendsOf string }
	ToInbox  struct{}
)

// ToStore starts afresh on a store, as an author.
type ToStore struct {
	Store  *storage.Store
	Author string
}

// ToConfig puts changed settings into force.
type ToConfig struct{ Config config.Config }

func (ToFeed) route()       {}
func (ToReader) route()     {}
func (ToEditor) route()     {}
func (ToConflict) route()   {}
func (ToHistory) route()    {}
func (ToTags) route()       {}
func (ToSearch) route()     {}
func (ToSettings) route()   {}
func (ToStore) route()      {}
func (ToConfig) route()     {}
func (ToImport) route()     {}
func (ToSync) route()       {}
func (ToCompare) route()    {}
func (ToSideBySide) route() {}
func (ToTransfer) route()   {}
func (ToThread) route()     {}
func (ToProfile) route()    {}
func (ToAlbums) route()     {}
func (ToPeople) route()     {}
func (ToInbox) route()      {}
