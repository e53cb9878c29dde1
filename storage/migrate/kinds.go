// Package migrate copies, compares and moves whole blogs between stores.
package migrate

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// kind is posts or rows, so that copying and comparing are written once for both.
// K is the key of one, and V its value.
type kind[K comparable, V any] struct {
	name string
	scan func(storage.Driver, context.Context, string) ([]storage.Version[K], string, error)
	get  func(storage.Driver, context.Context, []K) (map[K]V, error)
	put  func(context.Context, storage.Driver, []pending[K, V]) ([]bool, error)
	// belongs reports whether a key is part of the blog, and not the store's own bookkeeping.
	belongs func(storage.Version[K]) bool
	bulky   func(K) bool
	rev     func(V) model.Revision
	same    func(a, b V) bool
	label   func(K) string
	// trashed returns a value as the trash keeps it, and whether it does.
	trashed func(value V, by model.Revision, files fileOwners) (change.Trashed, bool)
}

// pending is a write that replaces old with next. Either may be nil.
type pending[K comparable, V any] struct {
	key       K
	old, next *V
}

var posts = kind[string, model.Post]{
	name:    "post",
	scan:    storage.Driver.ScanPosts,
	get:     storage.Driver.GetPosts,
	put:     putPosts,
	belongs: func(v storage.Version[string]) bool { return !v.Rev.InTransit() },
	bulky:   func(string) bool { return false },
	rev:     func(p model.Post) model.Revision { return p.Rev },
	same: func(a, b model.Post) bool {
		return a.Rev == b.Rev && a.ID == b.ID && a.Owner == b.Owner && a.Status == b.Status && a.SameText(b)
	},
	label: func(slug string) string { return slug },
	trashed: func(post model.Post, by model.Revision, _ fileOwners) (change.Trashed, bool) {
		return change.TrashedPost(post, by), !post.Rev.InTransit()
	},
}

func putPosts(ctx context.Context, d storage.Driver, changes []pending[string, model.Post]) ([]bool, error) {
	writes := make([]storage.PostWrite, len(changes))
	for i, c := range changes {
		writes[i].New = c.next
		if c.old != nil {
			writes[i].Old = &c.old.Head
		}
	}
	return d.PutPosts(ctx, writes)
}

var rows = kind[storage.RowKey, storage.Row]{
	name:    "row",
	scan:    storage.Driver.ScanRows,
	get:     storage.Driver.GetRows,
	put:     putRows,
	belongs: func(v storage.Version[storage.RowKey]) bool { return v.Key.Family.IsContent() },
	bulky:   func(k storage.RowKey) bool { return blog.IsBulky(k.Family) },
	rev:     func(r storage.Row) model.Revision { return r.Rev },
	same:    func(a, b storage.Row) bool { return a.Rev == b.Rev && bytes.Equal(a.Value, b.Value) },
	label:   func(k storage.RowKey) string { return string(k.Family) + ":" + k.Owner + "/" + k.Key },
	trashed: func(row storage.Row, by model.Revision, files fileOwners) (change.Trashed, bool) {
		return change.Trashed{PostID: files.postOf(row), Row: &row, By: by}, blog.GoesToTrash(row.Family)
	},
}

func putRows(ctx context.Context, d storage.Driver, changes []pending[storage.RowKey, storage.Row]) ([]bool, error) {
	writes := make([]storage.RowWrite, len(changes))
	for i, c := range changes {
		writes[i].RowKey = c.key
		if c.next != nil {
			writes[i].Row = *c.next
		}
		if c.old != nil {
			writes[i].Old = c.old.Rev
		}
	}
	return d.PutRows(ctx, writes)
}

// fileOwners has the id of the post that each file belongs to, by the file's id.
type fileOwners map[string]string

func (f fileOwners) postOf(row storage.Row) string {
	return cmp.Or(blog.PostIDOf(row), f[blog.FileIDOf(row.RowKey)])
}

// walk visits a store's keys, a page of the scan at a time.
func (k kind[K, V]) walk(ctx context.Context, store *storage.Store, visit func([]storage.Version[K]) error) error {
	scan := func(ctx context.Context, token string) ([]storage.Version[K], string, error) {
		return k.scan(store.Driver, ctx, token)
	}
	return storage.Walk(ctx, scan, func(versions []storage.Version[K]) error {
		return visit(slices.DeleteFunc(versions, func(v storage.Version[K]) bool { return !k.belongs(v) }))
	})
}

func (k kind[K, V]) count(ctx context.Context, store *storage.Store) (n int, err error) {
	err = k.walk(ctx, store, func(versions []storage.Version[K]) error {
		n += len(versions)
		return nil
	})
	return n, err
}

func (k kind[K, V]) isEmpty(ctx context.Context, store *storage.Store) (bool, error) {
	token := ""
	for {
		versions, next, err := k.scan(store.Driver, ctx, token)
		if err != nil || slices.ContainsFunc(versions, k.belongs) {
			return false, err
		}
		if next == "" {
			return true, nil
		}
		token = next
	}
}

// Empty reports whether a store holds nothing of a blog.
func Empty(ctx context.Context, store *storage.Store) (bool, error) {
	noPosts, err := posts.isEmpty(ctx, store)
	if !noPosts {
		return false, err
	}
	noRows, err := rows.isEmpty(ctx, store)
	if !noRows {
		return false, err
	}
	totals, err := totalsOf(ctx, store.Driver)
	return len(totals) == 0 && err == nil, err
}

// lookUp returns what a batch has under a key, unless that is no part of the blog.
func (k kind[K, V]) lookUp(found map[K]V, key K) *V {
	value, ok := found[key]
	if !ok || !k.belongs(storage.Version[K]{Key: key, Rev: k.rev(value)}) {
		return nil
	}
	return &value
}
