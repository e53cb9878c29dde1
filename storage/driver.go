// Package storage connects to any database through one port, the Driver, which
// only stores. The blog's rules are in package blog.
package storage

import (
	"context"

	"billet/model"
)

// Driver is the port that each database implements. It is opened on one blog,
// and is safe for concurrent use.
//
// A driver wraps ErrDenied or ErrInvalid where they apply. Any other error
// means that the store is unavailable, and that a write's outcome is unknown.
type Driver interface {
	Base
	// GetPosts returns those of the posts that exist, by slug.
	GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error)
	// PutPosts tells of each write whether it applied. Each is atomic with the
	// lists that it changes; a database that can't do that uses kit.Stepwise.
	PutPosts(ctx context.Context, writes []PostWrite) ([]bool, error)
}

// Base is the part of a Driver that needs no write to span several keys.
type Base interface {
	// Exists reports whether the blog is there, and creates nothing. It needs no Prepare.
	Exists(ctx context.Context) (bool, error)
	// Prepare creates what the blog needs, and refuses a newer format.
	Prepare(ctx context.Context) error
	// Describe asks the server about itself. It needs no Prepare.
	Describe(ctx context.Context) (Info, error)
	// BatchSize is the most items that one get or put should be given.
	BatchSize() int
	// Drop removes the whole blog.
	Drop(ctx context.Context) error
	Close() error

	// Page returns the posts in a range, each once, nearest to its start first.
	Page(ctx context.Context, r Range) ([]model.Head, error)
	// Sizes counts the lists whose names have the prefix, leaving out empty ones.
	Sizes(ctx context.Context, prefix string) (map[model.List]int, error)

	// GetRows returns those of the rows that exist.
	GetRows(ctx context.Context, keys []RowKey) (map[RowKey]Row, error)
	// PutRows tells of each write whether it applied.
	PutRows(ctx context.Context, writes []RowWrite) ([]bool, error)
	// SliceRows returns rows of one family and owner, by their keys' bytes.
	SliceRows(ctx context.Context, r RowRange) ([]Row, error)

	// A scan returns some keys, in any order, and the token that continues it.
	// It starts from "" and ends on "", may leave out Intents, and may return
	// twice a key that changes meanwhile.
	ScanPosts(ctx context.Context, token string) ([]Version[string], string, error)
	ScanRows(ctx context.Context, token string) ([]Version[RowKey], string, error)

	Counters
}

// Counters are totals that only grow.
type Counters interface {
	// Add adds n to one counter of each owner. It never repeats an add whose
	// outcome is unknown.
	Add(ctx context.Context, name string, owners []string, n int64) error
	// Totals returns an owner's counters, by name.
	Totals(ctx context.Context, owner string) (map[string]int64, error)
	ScanCounters(ctx context.Context, token string) ([]Counter, string, error)
}

// Indexer is a Driver with a search index over the Tokens of the posts on model.All.
type Indexer interface {
	// Candidates returns, newest first, the slugs of the posts after a cursor
	// that have a token beginning with each prefix.
	Candidates(ctx context.Context, prefixes []string, after model.Cursor, limit int) ([]string, error)
}

// ListRepairer is a Driver whose lists are stored apart from its posts, and so can be
// damaged apart from them.
type ListRepairer interface {
	// RepairList takes some stray entries off a list, and counts the list again.
	RepairList(ctx context.Context, list model.List, strays []model.Head) error
}

// Info is what a server says of itself.
type Info struct {
	Engine  string `json:"engine"`
	Version string `json:"version"`
	// Durability says what an acknowledged write means here.
	Durability string `json:"durability"`
	// Volatile stores keep nothing on disk.
	Volatile bool `json:"volatile"`
	Emulator bool `json:"emulator"`
}

// PostWrite replaces Old with New, if Old's revision is still the stored one.
// Without Old the slug must be free; without New the post is deleted.
type PostWrite struct {
	Old *model.Head
	New *model.Post
}

// Slug is the key that the write changes.
func (w PostWrite) Slug() string {
	if w.New != nil {
		return w.New.Slug
	}
	return w.Old.Slug
}

// OldRev is the revision that must be stored for the write to apply.
func (w PostWrite) OldRev() model.Revision {
	if w.Old == nil {
		return ""
	}
	return w.Old.Rev
}

// Range is a stretch of one list, or of several merged.
type Range struct {
	Lists []model.List
	// From is where the range starts, and is no part of it.
	From model.Cursor
	// Newer ranges run up the list from From, which must then be set.
	Newer bool
	Limit int
}

// Family is a kind of row.
type Family string

// The limits of a row.
const (
	MaxRowKeyBytes   = 512
	MaxRowValueBytes = 256 << 10
)

// RowKey names a row. Key is never empty, and no part holds NUL.
type RowKey struct {
	Family     Family
	Owner, Key string
}

// Row is a value with its revision.
type Row struct {
	RowKey
	Rev   model.Revision
	Value []byte
}

// RowWrite stores Row if Old is the stored revision, "" standing for no row.
// A Row without a revision deletes the row that Old names.
type RowWrite struct {
	Row
	Old model.Revision
}

// RowRange is a stretch of the rows of one family and owner.
type RowRange struct {
	Family Family
	Owner  string
	// From is the key that the range starts after. With "" it starts at the first row, or in Reverse the last.
	From    string
	Reverse bool
	Limit   int
}

// Version is a key and the revision stored there.
type Version[K comparable] struct {
	Key K
	Rev model.Revision
}

// Counter is one total.
type Counter struct {
	Owner, Name string
	Total       int64
}

// ScanSize is about how many keys one call of a scan returns.
const ScanSize = 1000

// At returns the key of a row in the range's family and owner.
func (r RowRange) At(key string) RowKey { return RowKey{r.Family, r.Owner, key} }
