package storage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"billet/model"
)

// guard is a store's driver with what every call needs: a connection, a
// deadline, batches of a size that meets it, and errors fit to show.
type guard struct{ s *Store }

// method is a method of Driver with one argument, such as Driver.Page.
type method[A, R any] func(Driver, context.Context, A) (R, error)

// callWith calls a method of the store's driver.
func callWith[A, R any](
	ctx context.Context, s *Store, limit time.Duration, m method[A, R], arg A,
) (result R, err error) {
	err = s.call(ctx, limit, func(ctx context.Context, d Driver) (err error) {
		result, err = m(d, ctx, arg)
		return err
	})
	if err != nil { // it may have come from a store that the blog has left
		var none R
		return none, err
	}
	return result, nil
}

// getAll reads in batches of the driver's size.
func getAll[K comparable, V any](ctx context.Context, s *Store, get method[[]K, map[K]V], keys []K) (map[K]V, error) {
	if len(keys) == 1 { // any driver takes that, so there is no need to ask first where the blog is
		return callWith(ctx, s, readTime, get, keys)
	}
	s, err := s.resolve(ctx)
	if err != nil {
		return nil, err
	}
	d, err := s.ready(ctx)
	if err != nil {
		return nil, err
	}
	all := map[K]V{}
	for batch := range slices.Chunk(keys, d.BatchSize()) {
		limit := readTime
		if len(batch) > 4 {
			limit *= 10 // there is no telling how large the values are
		}
		found, err := callWith(ctx, s, limit, get, batch)
		if err != nil {
			return nil, err
		}
		if len(batch) == len(keys) {
			return found, nil
		}
		maps.Copy(all, found)
	}
	return all, nil
}

// putAll writes in batches that the store's pace allows. weight is about how many bytes a write takes.
func putAll[W any](
	ctx context.Context, s *Store, put method[[]W, []bool], writes []W, weight func(W) int,
) ([]bool, error) {
	applied := make([]bool, 0, len(writes))
	for len(writes) > 0 {
		target, d, err := s.writer(ctx)
		if err != nil {
			return nil, err
		}
		n, adjustPace := nextBatch(&target.pace, writes, d.BatchSize(), weight)
		start := time.Now()
		results, err := callWith(ctx, target, WriteTime, put, writes[:n])
		adjustPace(time.Since(start))
		if err != nil {
			return nil, err
		}
		applied = append(applied, results...)
		writes = writes[n:]
	}
	return applied, nil
}

// writer returns the store that may be written to now, and its driver.
func (s *Store) writer(ctx context.Context) (*Store, Driver, error) {
	// Connecting takes time, which must not pass between the gate and the write.
	if _, err := s.Current().ready(ctx); err != nil {
		return nil, nil, err
	}
	target, err := s.admit(ctx, false)
	if err != nil {
		return nil, nil, err
	}
	d, err := target.ready(ctx)
	return target, d, err
}

// write runs one call of the driver that changes something.
func (s *Store) write(ctx context.Context, do func(context.Context, Driver) error) error {
	target, _, err := s.writer(ctx)
	if err != nil {
		return err
	}
	return target.call(ctx, WriteTime, do)
}

func scanOnce[T any](
	ctx context.Context, s *Store, scan func(Driver, context.Context, string) ([]T, string, error), token string,
) (items []T, next string, err error) {
	err = s.call(ctx, longTime, func(ctx context.Context, d Driver) (err error) {
		items, next, err = scan(d, ctx, token)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	return items, next, nil
}

// BatchSize is only advice here: the guard splits any batch as its driver needs.
func (g guard) BatchSize() int { return 500 }
func (g guard) Close() error   { return g.s.Close() }

func (g guard) Exists(ctx context.Context) (bool, error) {
	_, exists, err := g.s.Inspect(ctx)
	return exists, err
}

func (g guard) Prepare(ctx context.Context) error {
	return g.s.call(ctx, longTime, func(ctx context.Context, d Driver) error { return d.Prepare(ctx) })
}

func (g guard) Drop(ctx context.Context) error {
	return g.s.call(ctx, 10*longTime, func(ctx context.Context, d Driver) error { return d.Drop(ctx) })
}

func (g guard) Describe(ctx context.Context) (info Info, err error) {
	err = g.s.call(ctx, readTime, func(ctx context.Context, d Driver) (err error) {
		info, err = d.Describe(ctx)
		return err
	})
	return info, err
}

func (g guard) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	return getAll(ctx, g.s, Driver.GetPosts, slugs)
}

func (g guard) PutPosts(ctx context.Context, writes []PostWrite) ([]bool, error) {
	return putAll(ctx, g.s, Driver.PutPosts, writes, func(w PostWrite) int {
		if w.New == nil {
			return 0
		}
		const tagWeight = 4 << 10 // every tag is a further write to some list
		return len(w.New.Body) + len(w.New.Extra) + len(w.New.Tags)*tagWeight
	})
}

func (g guard) Page(ctx context.Context, r Range) ([]model.Head, error) {
	if len(r.Lists) == 0 || r.Limit <= 0 {
		return nil, nil
	}
	return callWith(ctx, g.s, readTime, Driver.Page, r)
}

func (g guard) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	return callWith(ctx, g.s, 5*readTime, Driver.Sizes, prefix)
}

func (g guard) GetRows(ctx context.Context, keys []RowKey) (map[RowKey]Row, error) {
	return getAll(ctx, g.s, Driver.GetRows, keys)
}

func (g guard) PutRows(ctx context.Context, writes []RowWrite) ([]bool, error) {
	for _, w := range writes {
		if err := checkRow(w.Row); err != nil {
			return nil, g.s.Invalid(err)
		}
	}
	return putAll(ctx, g.s, Driver.PutRows, writes, func(w RowWrite) int { return len(w.Value) })
}

func checkRow(row Row) error {
	badKey := row.Key == "" || len(row.Key) > MaxRowKeyBytes || len(row.Owner) > MaxRowKeyBytes
	if badKey || len(row.Value) > MaxRowValueBytes {
		const format = "a %s row needs a key of 1 to %d bytes and a value of up to %d"
		return fmt.Errorf(format, row.Family, MaxRowKeyBytes, MaxRowValueBytes)
	}
	return model.CheckName("a row's name", row.Owner+row.Key, 2*MaxRowKeyBytes)
}

func (g guard) SliceRows(ctx context.Context, r RowRange) ([]Row, error) {
	if r.Limit <= 0 {
		return nil, nil
	}
	return callWith(ctx, g.s, readTime, Driver.SliceRows, r)
}

func (g guard) ScanPosts(ctx context.Context, token string) ([]Version[string], string, error) {
	return scanOnce(ctx, g.s, Driver.ScanPosts, token)
}

func (g guard) ScanRows(ctx context.Context, token string) ([]Version[RowKey], string, error) {
	return scanOnce(ctx, g.s, Driver.ScanRows, token)
}

// The counters may have moved to another store. The next three methods go wherever they are.

func (g guard) Add(ctx context.Context, name string, owners []string, n int64) error {
	for len(owners) > 0 {
		target, err := g.s.counterStore(ctx)
		if err != nil {
			return err
		}
		d, err := target.ready(ctx)
		if err != nil {
			return err
		}
		if _, err := g.s.admit(ctx, true); err != nil {
			return err
		}
		current, err := g.s.counterStore(ctx)
		if err != nil || current != target {
			continue // the counters may have moved during the wait
		}
		batch := owners[:min(len(owners), d.BatchSize())]
		add := func(ctx context.Context) error { return d.Add(ctx, name, batch, n) }
		if err := target.timed(ctx, WriteTime, add); err != nil {
			return err
		}
		owners = owners[len(batch):]
	}
	return nil
}

func (g guard) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	target, err := g.s.counterStore(ctx)
	if err != nil {
		return nil, err
	}
	return callWith(ctx, target, readTime, Driver.Totals, owner)
}

func (g guard) ScanCounters(ctx context.Context, token string) ([]Counter, string, error) {
	target, err := g.s.counterStore(ctx)
	if err != nil {
		return nil, "", err
	}
	return scanOnce(ctx, target, Driver.ScanCounters, token)
}

// OwnCounters returns the counters in this very store, even if the blog uses another's.
// They are for a move, and so don't wait for one.
func (s *Store) OwnCounters() Counters { return ownCounters{s} }

type ownCounters struct{ s *Store }

func (c ownCounters) Add(ctx context.Context, name string, owners []string, n int64) error {
	return c.s.call(ctx, WriteTime, func(ctx context.Context, d Driver) error { return d.Add(ctx, name, owners, n) })
}

func (c ownCounters) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	return callWith(ctx, c.s, readTime, Driver.Totals, owner)
}

func (c ownCounters) ScanCounters(ctx context.Context, token string) ([]Counter, string, error) {
	return scanOnce(ctx, c.s, Driver.ScanCounters, token)
}
