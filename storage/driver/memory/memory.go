// Package memory is a store that lasts as long as it is open, for tests and comparisons.
package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens memory: stores. Each is new and empty.
var Engine = storage.Engine{
	Schemes:  []string{"memory"},
	Example:  "memory:",
	Kind:     storage.Memory,
	Validate: validate,
	Connect:  func(context.Context, storage.Address) (storage.Driver, error) { return New(), nil },
}

func validate(a storage.Address) error {
	if a.Path != "" {
		return errors.New("a memory store has no file or database")
	}
	return nil
}

type driver struct {
	mu    sync.RWMutex
	posts map[string]model.Post
	// lists run oldest first, so that a new post is appended.
	lists      map[model.List][]model.Cursor
	partitions map[string][]storage.Row
	counters   map[string]map[string]int64
}

// New returns an empty store.
func New() storage.Driver {
	return &driver{
		posts:      map[string]model.Post{},
		lists:      map[model.List][]model.Cursor{},
		partitions: map[string][]storage.Row{},
		counters:   map[string]map[string]int64{},
	}
}

func (d *driver) Prepare(context.Context) error { return nil }
func (d *driver) BatchSize() int                { return 1000 }
func (d *driver) Close() error                  { return nil }

func (d *driver) Exists(context.Context) (bool, error) { return true, nil }

func (d *driver) Describe(context.Context) (storage.Info, error) {
	return storage.Info{Engine: "memory", Durability: "in this program's memory only", Volatile: true}, nil
}

func (d *driver) Drop(context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.posts)
	clear(d.lists)
	clear(d.partitions)
	clear(d.counters)
	return nil
}

func (d *driver) post(slug string) model.Post {
	post := d.posts[slug]
	post.Tags = slices.Clone(post.Tags)
	return post
}

func (d *driver) GetPosts(_ context.Context, slugs []string) (map[string]model.Post, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	found := map[string]model.Post{}
	for _, slug := range slugs {
		if post := d.post(slug); post.Rev != "" {
			found[slug] = post
		}
	}
	return found, nil
}

func (d *driver) find(list model.List, cursor model.Cursor) (int, bool) {
	return slices.BinarySearchFunc(d.lists[list], cursor, func(a, b model.Cursor) int { return b.Compare(a) })
}

func (d *driver) PutPosts(_ context.Context, writes []storage.PostWrite) ([]bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	applied := make([]bool, len(writes))
	for i, w := range writes {
		applied[i] = d.posts[w.Slug()].Rev == w.OldRev()
		if !applied[i] {
			continue
		}
		for _, list := range kit.ListsLeft(w) {
			if at, ok := d.find(list, w.Old.Cursor()); ok {
				d.lists[list] = slices.Delete(d.lists[list], at, at+1)
			}
		}
		delete(d.posts, w.Slug())
		if w.New == nil {
			continue
		}
		post := *w.New
		post.Tags = slices.Clone(post.Tags)
		d.posts[post.Slug] = post
		for _, list := range post.Lists() {
			if at, ok := d.find(list, post.Cursor()); !ok {
				d.lists[list] = slices.Insert(d.lists[list], at, post.Cursor())
			}
		}
	}
	return applied, nil
}

func (d *driver) Page(_ context.Context, r storage.Range) ([]model.Head, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	var heads []model.Head
	for _, list := range r.Lists {
		cursors := d.lists[list]
		at := len(cursors)
		ok := false
		if !r.From.IsZero() {
			at, ok = d.find(list, r.From)
		}
		for _, cursor := range beside(cursors, at, ok, r.Newer, r.Limit) {
			heads = append(heads, d.post(cursor.Slug).Head)
		}
	}
	return kit.Merge(r, heads), nil
}

// beside returns up to limit items after or before where a binary search ended.
func beside[T any](items []T, at int, found, after bool, limit int) []T {
	if !after {
		return items[max(0, at-limit):at]
	}
	if found {
		at++
	}
	return items[at:min(len(items), at+limit)]
}

func (d *driver) Sizes(_ context.Context, prefix string) (map[model.List]int, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	sizes := map[model.List]int{}
	for list, cursors := range d.lists {
		if len(cursors) > 0 && strings.HasPrefix(string(list), prefix) {
			sizes[list] = len(cursors)
		}
	}
	return sizes, nil
}

func (d *driver) findRow(key storage.RowKey) (partition string, at int, found bool) {
	partition = kit.Partition(key)
	at, found = slices.BinarySearchFunc(d.partitions[partition], key.Key, func(row storage.Row, key string) int {
		return strings.Compare(row.Key, key)
	})
	return partition, at, found
}

func (d *driver) GetRows(_ context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	found := map[storage.RowKey]storage.Row{}
	for _, key := range keys {
		if partition, at, ok := d.findRow(key); ok {
			found[key] = d.partitions[partition][at]
		}
	}
	return found, nil
}

func (d *driver) PutRows(_ context.Context, writes []storage.RowWrite) ([]bool, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	applied := make([]bool, len(writes))
	for i, w := range writes {
		partition, at, ok := d.findRow(w.RowKey)
		var stored model.Revision
		if ok {
			stored = d.partitions[partition][at].Rev
		}
		applied[i] = stored == w.Old
		if !applied[i] {
			continue
		}
		if ok {
			d.partitions[partition] = slices.Delete(d.partitions[partition], at, at+1)
		}
		w.Value = slices.Clone(w.Value)
		if w.Rev != "" {
			d.partitions[partition] = slices.Insert(d.partitions[partition], at, w.Row)
		}
	}
	return applied, nil
}

func (d *driver) SliceRows(_ context.Context, r storage.RowRange) ([]storage.Row, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	partition, at, ok := d.findRow(r.At(kit.StartRowKey(r)))
	rows := slices.Clone(beside(d.partitions[partition], at, ok, !r.Reverse, r.Limit))
	if r.Reverse {
		slices.Reverse(rows)
	}
	return rows, nil
}

func (d *driver) ScanPosts(context.Context, string) (versions []storage.Version[string], _ string, _ error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for slug, post := range d.posts {
		versions = append(versions, storage.Version[string]{Key: slug, Rev: post.Rev})
	}
	return versions, "", nil
}

func (d *driver) ScanRows(context.Context, string) (versions []storage.Version[storage.RowKey], _ string, _ error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, rows := range d.partitions {
		for _, row := range rows {
			versions = append(versions, storage.Version[storage.RowKey]{Key: row.RowKey, Rev: row.Rev})
		}
	}
	return versions, "", nil
}

func (d *driver) Add(_ context.Context, name string, owners []string, n int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, owner := range owners {
		if d.counters[owner] == nil {
			d.counters[owner] = map[string]int64{}
		}
		d.counters[owner][name] += n
	}
	return nil
}

func (d *driver) Totals(_ context.Context, owner string) (map[string]int64, error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return maps.Clone(d.counters[owner]), nil
}

func (d *driver) ScanCounters(context.Context, string) (counters []storage.Counter, _ string, _ error) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for owner, totals := range d.counters {
		for name, total := range totals {
			counters = append(counters, storage.Counter{Owner: owner, Name: name, Total: total})
		}
	}
	return counters, "", nil
}
