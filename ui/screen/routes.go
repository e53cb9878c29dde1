package screen

import (
	tea "charm.land/bubbletea/v2"

	"billet/internal/folder"
	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
)

// Route names a screen, so that no screen imports another. The root's routes.go makes the screen.
type Route interface{ isRoute() }

// ToFeed lists posts.
type ToFeed struct {
	Filter blog.Filter
	// Title names the list, if the filter's own name won't do.
	Title string
	// Friends narrows it to the author's friends.
	Friends bool
}

// ToReader opens a post. It answers ReaderMoved whenever it goes on to another.
type ToReader struct {
	Slug string
	// Filter is the list in which next and previous move.
	Filter blog.Filter
	// Query is what to highlight, if a search led here.
	Query model.Query
}

// ReaderMoved names the post that the reader shows now.
type ReaderMoved struct{ PostID string }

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
	// Answers is nil if the two are only to be looked at.
	Answers *ConflictAnswers
}

// ConflictAnswers has the message for each choice. None is for going back, and may be nil.
type ConflictAnswers struct{ Mine, Theirs, Both, None tea.Msg }

// ToHistory lists the versions of a post, or without an id all posts that have any.
type ToHistory struct {
	PostID string
	// BinID narrows all posts to what one piece of work sent to the trash.
	BinID string
	// Choose makes it answer VersionChosen, where it would otherwise open an editor.
	Choose bool
}

// VersionChosen is the answer of ToHistory.
type VersionChosen struct{ Post model.Post }

// ToAlbums lists an author's albums, or without a handle those of all friends.
type ToAlbums struct {
	Handle string
	// Choose makes it answer PhotoChosen when a photo is opened.
	Choose bool
}

// PhotoChosen is the answer of ToAlbums.
type PhotoChosen struct {
	Album model.Album
	Photo model.Photo
}

// ToPicture shows the image that a link in a post leads to.
type ToPicture struct {
	Post model.Post
	Link string
}

// ToThread shows the comments on a post, or a wall.
type ToThread struct {
	Thread blog.Thread
	// Left is a comment that wasn't sent.
	Left *history.Left
}

// ToTransfer does something with the store in use and the one with a name.
type ToTransfer struct {
	Kind  Transfer
	Other string
	// Done is the answer after a move or a copy. A copy that has one was agreed to already.
	Done tea.Msg
}

// Transfer is something that is done with two stores.
type Transfer int

const (
	CopyBlog Transfer = iota
	DiffBlog
	MoveBlog
)

type (
	// ToTags lists the tags.
	ToTags struct{}
	// ToSearch finds posts.
	ToSearch struct{}
	// ToProfile shows an author.
	ToProfile struct{ Handle string }
	// ToPeople lists all authors, or the friends of one.
	ToPeople struct{ FriendsOf string }
	// ToInbox lists what is unread.
	ToInbox struct{}
	// ToUnsaved offers back the text that was left unsaved.
	ToUnsaved struct{}
	// ToSettings lists the stores and preferences.
	ToSettings struct{}
	// ToImport asks for a folder to import.
	ToImport struct{}
	// ToSync lets the operator settle what a sync couldn't.
	ToSync struct{ Conflicts []folder.Conflict }
	// ToCompare measures stores against each other.
	ToCompare struct{}
	// ToSideBySide browses the store with a name beside the one in use.
	ToSideBySide struct{ Other string }
)

func (ToFeed) isRoute()       {}
func (ToReader) isRoute()     {}
func (ToEditor) isRoute()     {}
func (ToConflict) isRoute()   {}
func (ToHistory) isRoute()    {}
func (ToAlbums) isRoute()     {}
func (ToPicture) isRoute()    {}
func (ToThread) isRoute()     {}
func (ToTransfer) isRoute()   {}
func (ToTags) isRoute()       {}
func (ToSearch) isRoute()     {}
func (ToProfile) isRoute()    {}
func (ToPeople) isRoute()     {}
func (ToInbox) isRoute()      {}
func (ToUnsaved) isRoute()    {}
func (ToSettings) isRoute()   {}
func (ToImport) isRoute()     {}
func (ToSync) isRoute()       {}
func (ToCompare) isRoute()    {}
func (ToSideBySide) isRoute() {}
