package storage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"billet/model"
)

// guard is a store's driver with what every call needs: a deadline, batches of
// a size that meets it, and errors fit to show.
type guard struct{ s *Store }

// batchBytes keeps a batch of long posts or large rows within WriteTime.
const batchBytes = 2 << 20

func ask[R any](ctx context.Context, s *Store, limit time.Duration, do func(context.Context) (R, error)) (result R, err error) {
	err = s.call(ctx, limit, func(ctx context.Context) (err error) {
		result, err = do(ctx)
		return err
	})
	return result, err
}

func getAll[K comparable, V any](ctx context.Context, s *Store, keys []K, get func(context.Context, []K) (map[K]V, error)) (map[K]V, error) {
	var all map[K]V
	for batch := range slices.Chunk(keys, s.raw.BatchSize()) {
		limit := readTime
		if len(batch) > 1 {
			limit = longTime // there is no telling how large the values are
		}
		found, err := ask(ctx, s, limit, func(ctx context.Context) (map[K]V, error) { return get(ctx, batch) })
		if err != nil {
			return nil, err
		}
		if all == nil {
			all = found
		} else {
			maps.Copy(all, found)
		}
	}
	return all, nil
}

func putAll[W any](ctx context.Context, s *Store, writes []W, size func(W) int, put func(context.Context, []W) ([]bool, error)) ([]bool, error) {
	applied := make([]bool, 0, len(writes))
	for len(writes) > 0 {
		n := 0
		for bytes := 0; n < min(len(writes), s.raw.BatchSize()) && bytes < batchBytes; n++ {
			bytes += size(writes[n])
		}
		results, err := ask(ctx, s, WriteTime, func(ctx context.Context) ([]bool, error) { return put(ctx, writes[:n]) })
		if err != nil {
			return nil, err
		}
		applied, writes = append(applied, results...), writes[n:]
	}
	return applied, nil
}

func scanOnce[T any](ctx context.Context, s *Store, token string, scan Scan[T]) (items []T, next string, err error) {
	err = s.call(ctx, longTime, func(ctx context.Context) (err error) {
		items, next, err = scan(ctx, token)
		return err
	})
	return items, next, err
}

func (g guard) Prepare(ctx context.Context) error { return g.s.call(ctx, longTime, g.s.raw.Prepare) }
func (g guard) Drop(ctx context.Context) error    { return g.s.call(ctx, 10*longTime, g.s.raw.Drop) }
func (g guard) BatchSize() int                    { return g.s.raw.BatchSize() }
func (g guard) Close() error                      { return g.s.Close() }

func (g guard) Describe(ctx context.Context) (Info, error) {
	return ask(ctx, g.s, readTime, g.s.raw.Describe)
}

func (g guard) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	return getAll(ctx, g.s, slugs, g.s.raw.GetPosts)
}

func (g guard) PutPosts(ctx context.Context, writes []PostWrite) ([]bool, error) {
	return putAll(ctx, g.s, writes, func(w PostWrite) int {
		if w.New == nil {
			return 0
		}
		// Every tag is a further write to some list.
		return len(w.New.Body) + len(w.New.Extra) + len(w.New.Tags)<<10
	}, g.s.raw.PutPosts)
}

func (g guard) Page(ctx context.Context, r Range) ([]model.Head, error) {
	if len(r.Lists) == 0 || r.Limit <= 0 {
		return nil, nil
	}
	return ask(ctx, g.s, readTime, func(ctx context.Context) ([]model.Head, error) { return g.s.raw.Page(ctx, r) })
}

func (g guard) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	return ask(ctx, g.s, 5*readTime, func(ctx context.Context) (map[model.List]int, error) { return g.s.raw.Sizes(ctx, prefix) })
}

func (g guard) GetRows(ctx context.Context, keys []RowKey) (map[RowKey]Row, error) {
	return getAll(ctx, g.s, keys, g.s.raw.GetRows)
}

func (g guard) PutRows(ctx context.Context, writes []RowWrite) ([]bool, error) {
	for _, w := range writes {
		if w.Key == "" || len(w.Key) > MaxRowKeyBytes || len(w.Owner) > MaxRowKeyBytes || len(w.Value) > MaxRowValueBytes {
			return nil, g.s.invalid(fmt.Errorf("a %s row needs a key of 1 to %d bytes and a value of up to %d", w.Family, MaxRowKeyBytes, MaxRowValueBytes))
		}
	}
	return putAll(ctx, g.s, writes, func(w RowWrite) int { return len(w.Value) }, g.s.raw.PutRows)
}

func (g guard) SliceRows(ctx context.Context, r RowRange) ([]Row, error) {
	if r.Limit <= 0 {
		return nil, nil
	}
	return ask(ctx, g.s, readTime, func(ctx context.Context) ([]Row, error) { return g.s.raw.SliceRows(ctx, r) })
}

func (g guard) ScanPosts(ctx context.Context, token string) ([]Version[string], string, error) {
	return scanOnce(ctx, g.s, token, g.s.raw.ScanPosts)
}

func (g guard) ScanRows(ctx context.Context, token string) ([]Version[RowKey], string, error) {
	return scanOnce(ctx, g.s, token, g.s.raw.ScanRows)
}

func (g guard) Add(ctx context.Context, name string, owners []string, n int64) error {
	_, err := putAll(ctx, g.s, owners, func(string) int { return 0 }, func(ctx context.Context, batch []string) ([]bool, error) {
		return nil, g.s.raw.Add(ctx, name, batch, n)
	})
	return err
}

func (g guard) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	return ask(ctx, g.s, readTime, func(ctx context.Context) (map[string]int64, error) { return g.s.raw.Totals(ctx, owner) })
}

func (g guard) ScanCounters(ctx context.Context, token string) ([]Counter, string, error) {
	return scanOnce(ctx, g.s, token, g.s.raw.ScanCounters)
}
