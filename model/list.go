package model

import (
	"cmp"
	"strings"
)

// List names a sequence of posts that a store keeps in order.
type List string

// All lists every published post.
const All List = "all"

// Prefixes keep tags, languages and handles from ever naming each other's lists.
const (
	TagLists   = "tag:"
	LangLists  = "lang:"
	DraftLists = "drafts:"
)

// Tagged lists the published posts with a tag.
func Tagged(tag string) List { return List(TagLists + TagKey(tag)) }

// InLanguage lists the published posts in a language.
func InLanguage(lang string) List { return List(LangLists + strings.ToLower(lang)) }

// PostsOf lists an owner's published posts.
func PostsOf(owner string) List { return List("by:" + owner) }

// DraftsOf lists an owner's drafts.
func DraftsOf(owner string) List { return List(DraftLists + owner) }

// WorkingCopiesOf lists an owner's unpublished changes to published posts.
func WorkingCopiesOf(owner string) List { return List("working:" + owner) }

// Lists returns the lists that the post is on.
func (h Head) Lists() []List {
	switch {
	case h.Rev.InTransit():
		return nil
	case IsWorkingSlug(h.Slug):
		return []List{WorkingCopiesOf(h.Owner)}
	case h.Draft():
		return []List{DraftsOf(h.Owner)}
	}
	lists := []List{All, PostsOf(h.Owner)}
	if h.Lang != "" {
		lists = append(lists, InLanguage(h.Lang))
	}
	for _, tag := range h.Tags {
		lists = append(lists, Tagged(tag))
	}
	return lists
}

// Cursor is a position in any list. The zero Cursor stands before the newest post.
type Cursor struct {
	Millis int64
	Slug   string
}

// Cursor returns the post's position in its lists.
func (h Head) Cursor() Cursor { return Cursor{h.Date.UnixMilli(), h.Slug} }

// IsZero reports whether c is the top of a list.
func (c Cursor) IsZero() bool { return c.Slug == "" }

// Compare orders cursors as lists do: newest first, ties by the slug's bytes.
func (c Cursor) Compare(d Cursor) int {
	return cmp.Or(cmp.Compare(d.Millis, c.Millis), strings.Compare(c.Slug, d.Slug))
}
