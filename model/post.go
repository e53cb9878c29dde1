// Package model holds billet's values and the rules about them. It does no I/O.
package model

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// DefaultOwner is the handle of someone who writes alone.
const DefaultOwner = "owner"

// Status says whether a post is public. Only Published is.
type Status string

const (
	Published Status = "published"
	Draft     Status = "draft"
	// Undated is a draft whose author gave no date: publishing gives it one.
	Undated Status = "undated"
	// Scheduled is a draft that may be published once its date has come.
	Scheduled Status = "scheduled"
)

// Head is what lists show of a post: everything but its text.
type Head struct {
	ID      string    `json:"id"`
	Slug    string    `json:"slug"`
	Title   string    `json:"title"`
	Summary string    `json:"summary"`
	Tags    []string  `json:"tags"`
	Owner   string    `json:"owner"`
	Byline  string    `json:"byline"`
	Date    time.Time `json:"date"`
	Lang    string    `json:"lang"`
	Status  Status    `json:"status"`
	Rev     Revision  `json:"revision"`
}

// Post is one entry of the blog.
type Post struct {
	Head
	Body string `json:"body"`
	// Extra is the front matter that billet has no field for, as YAML.
	Extra string `json:"extra"`
}

// NewPost returns an empty draft. It has its id from the start, so that a
// first save can be repeated without making a second post.
func NewPost() Post {
	return Post{Head: Head{ID: NewID(), Status: Undated}}
}

// NewID returns a name that nothing else has.
func NewID() string { return strings.ToLower(rand.Text()[:20]) }

// Draft reports whether only the owner may see the post.
func (h Head) Draft() bool { return h.Status != Published }

// Name is what to call the post on screen, also when it has no title.
func (h Head) Name() string {
	if strings.TrimSpace(h.Title) == "" {
		return "Untitled"
	}
	return h.Title
}

// Author is whom to credit.
func (h Head) Author() string {
	if h.Byline == "" && h.Owner != DefaultOwner {
		return h.Owner
	}
	return h.PlainByline()
}

var markdownLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`) })

// PlainByline is the byline without the links that some sites put in it.
func (h Head) PlainByline() string {
	if !strings.Contains(h.Byline, "](") {
		return h.Byline
	}
	return markdownLink().ReplaceAllString(h.Byline, "$1")
}

// Publish makes the post public, or scheduled if its date lies ahead.
func (h *Head) Publish(now time.Time) {
	if h.Status == Undated || h.Date.IsZero() {
		h.Date = now
	}
	h.Status = Published
	if h.Date.After(now) {
		h.Status = Scheduled
	}
}

// Unpublish makes the post a draft that keeps its date.
func (h *Head) Unpublish() {
	if h.Status != Undated {
		h.Status = Draft
	}
}

// SameText reports whether an author would call p and q the same version.
func (p Post) SameText(q Post) bool {
	return p.Slug == q.Slug && p.Title == q.Title && p.Summary == q.Summary &&
		slices.Equal(p.Tags, q.Tags) && p.Byline == q.Byline && p.Lang == q.Lang &&
		sameDate(p.Date, q.Date) && p.Body == q.Body && p.Extra == q.Extra
}

// Revision names one stored version of a post or row. Revisions are unique,
// and have no order. The empty one means "not stored".
type Revision string

const transitPrefix = "~"

// NewRevision returns a revision that has never been used.
func NewRevision() Revision { return Revision(NewID()) }

// Transit is the revision that both slugs hold while the save that makes r
// moves a post from one to the other.
func (r Revision) Transit() Revision { return transitPrefix + r }

// InTransit reports whether r marks a step of a rename, rather than a post.
func (r Revision) InTransit() bool { return strings.HasPrefix(string(r), transitPrefix) }

// Mentions reports whether an image's address stands in the text or front matter.
func (p Post) Mentions(ref string) bool {
	return strings.Contains(p.Body, ref) || strings.Contains(p.Extra, ref)
}

// Slugs returns the slug of each post.
func Slugs(heads []Head) []string {
	slugs := make([]string, len(heads))
	for i, head := range heads {
		slugs[i] = head.Slug
	}
	return slugs
}
