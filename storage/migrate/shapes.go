// Package migrate copies, compares and moves whole blogs between stores.
package migrate

import (
	"bytes"
	"context"
	"slices"

	"billet/model"
	"billet/storage"
)

// shape is posts or rows, so that copying and comparing are written once for both.
type shape[K comparable, V any] struct {
	name string
	scan func(storage.Driver, context.Context, string) ([]storage.Version[K], string, error)
	get  func(storage.Driver, context.Context, []K) (map[K]V, error)
	put  func(context.Context, storage.Driver, []change[K, V]) ([]bool, error)
	// belongs tells the blog from the store's own bookkeeping.
	belongs func(storage.Version[K]) bool
	bulky   func(K) bool
	rev     func(V) model.Revision
	same    func(a, b V) bool
	label   func(K) string
}

// change replaces old with next. Either may be nil.
type change[K comparable, V any] struct {
	key       K
	old, next *V
}

var posts = shape[string, model.Post]{
	name: "post", scan: storage.Driver.ScanPosts, get: storage.Driver.GetPosts,
	put: func(ctx context.Context, d storage.Driver, changes []change[string, model.Post]) ([]bool, error) {
		writes := make([]storage.PostWrite, len(changes))
		for i, c := range changes {
			if writes[i].New = c.next; c.old != nil {
				writes[i].Old = &c.old.Head
			}
		}
		return d.PutPosts(ctx, writes)
	},
	belongs: func(v storage.Version[string]) bool { return !v.Rev.InTransit() },
	bulky:   func(string) bool { return false },
	rev:     func(p model.Post) model.Revision { return p.Rev },
	same: func(a, b model.Post) bool {
		return a.Rev == b.Rev && a.ID == b.ID && a.Owner == b.Owner && a.Status == b.Status && a.SameText(b)
	},
	label: func(slug string) string { return slug },
}

var rows = shape[storage.RowKey, storage.Row]{
	name: "row", scan: storage.Driver.ScanRows, get: storage.Driver.GetRows,
	put: func(ctx context.Context, d storage.Driver, changes []change[storage.RowKey, storage.Row]) ([]bool, error) {
		writes := make([]storage.RowWrite, len(changes))
		for i, c := range changes {
			if writes[i].RowKey = c.key; c.next != nil {
				writes[i].Row = *c.next
			}
			if c.old != nil {
				writes[i].Old = c.old.Rev
			}
		}
		return d.PutRows(ctx, writes)
	},
	belongs: func(v storage.Version[storage.RowKey]) bool { return v.Key.Family.OfTheBlog() },
	bulky:   func(k storage.RowKey) bool { return k.Family.Bulky() },
	rev:     func(r storage.Row) model.Revision { return r.Rev },
	same:    func(a, b storage.Row) bool { return a.Rev == b.Rev && bytes.Equal(a.Value, b.Value) },
	label:   func(k storage.RowKey) string { return k.Shelf() + "/" + k.Key },
}

// walk visits a store's keys, a page of the scan at a time.
func (s shape[K, V]) walk(ctx context.Context, store *storage.Store, visit func([]storage.Version[K]) error) error {
	scan := func(ctx context.Context, token string) ([]storage.Version[K], string, error) {
		return s.scan(store.Driver, ctx, token)
	}
	return storage.Walk(ctx, scan, func(versions []storage.Version[K]) error {
		return visit(slices.DeleteFunc(versions, func(v storage.Version[K]) bool { return !s.belongs(v) }))
	})
}

func (s shape[K, V]) count(ctx context.Context, store *storage.Store) (n int, err error) {
	err = s.walk(ctx, store, func(versions []storage.Version[K]) error { n += len(versions); return nil })
	return n, err
}
