// Package migrate copies, compares and moves whole blogs between stores.
package migrate

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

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

// feed hands out keys, some at a time.
type feed[K comparable] func(ctx context.Context, take func([]K) error) error

func feedOf[K comparable](keys []K) feed[K] {
	return func(_ context.Context, take func([]K) error) error { return take(keys) }
}

// all feeds a store's keys as it scans them.
func (s shape[K, V]) all(store *storage.Store) feed[K] {
	return func(ctx context.Context, take func([]K) error) error {
		return s.walk(ctx, store, func(versions []storage.Version[K]) error { return take(storage.Keys(versions)) })
	}
}

// inBatches runs do on a few batches of the keys at once, so that one store
// works while the other does, and memory stays flat.
func (f feed[K]) inBatches(ctx context.Context, do func(context.Context, []K) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(3)
	err := f(groupCtx, func(keys []K) error {
		for batch := range slices.Chunk(keys, 128) {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			group.Go(func() error { return do(groupCtx, batch) })
		}
		return nil
	})
	return cmp.Or(group.Wait(), err)
}

// How is the way in which two stores differ on something.
type How string

const (
	OnlyInFirst  How = "only in first"
	OnlyInSecond How = "only in second"
	Differs      How = "differs"
)

// Difference is a post, row or counter that two stores disagree on.
type Difference struct {
	Kind string `json:"kind"`
	Key  string `json:"key"`
	How  How    `json:"how"`
}

// Describe says it in a line, given the two stores' names.
func (d Difference) Describe(first, second string) string {
	return d.Kind + " " + d.Key + " " + map[How]string{OnlyInFirst: "is only in " + first, OnlyInSecond: "is only in " + second, Differs: "differs"}[d.How]
}

// tally is the progress of work that several batches do at once.
type tally struct {
	mu          sync.Mutex
	report      storage.Report
	phase       string
	done, total int
	found       func(Difference)
}

func (t *tally) start(phase string, total int) {
	t.phase, t.done, t.total = phase, 0, total
	t.report.At(phase, 0, total)
}

// add counts work as done, and calls also while no other batch does.
func (t *tally) add(n int, differences []Difference, also func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += n
	t.report.At(t.phase, t.done, t.total)
	for _, d := range differences {
		t.found(d)
	}
	also()
}

type counterKey struct{ owner, name string }

// counters returns a store's totals. There are five for each author, so they fit in memory.
func counters(ctx context.Context, store *storage.Store) (map[counterKey]int64, error) {
	totals := map[counterKey]int64{}
	return totals, storage.Walk(ctx, store.Driver.ScanCounters, func(page []storage.Counter) error {
		for _, c := range page {
			if c.Total != 0 {
				totals[counterKey{c.Owner, c.Name}] = c.Total
			}
		}
		return nil
	})
}

// counterGap is a counter that differs, and by how much the second store is behind.
type counterGap struct {
	Difference
	counterKey
	behind int64
}

func counterGaps(ctx context.Context, first, second *storage.Store) (gaps []counterGap, total int, _ error) {
	both, err := storage.Each(ctx, []*storage.Store{first, second}, counters)
	if err != nil {
		return nil, 0, err
	}
	all := maps.Clone(both[0])
	maps.Copy(all, both[1])
	for key := range all {
		gap := counterGap{Difference{"counter", key.owner + "/" + key.name, Differs}, key, both[0][key] - both[1][key]}
		if both[0][key] == 0 {
			gap.How = OnlyInSecond
		} else if both[1][key] == 0 {
			gap.How = OnlyInFirst
		}
		if gap.behind != 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps, len(both[0]), nil
}

func closeGaps(ctx context.Context, to *storage.Store, gaps []counterGap) error {
	return storage.DoEach(ctx, gaps, func(ctx context.Context, gap counterGap) error {
		return to.Driver.Add(ctx, gap.name, []string{gap.owner}, gap.behind)
	})
}
