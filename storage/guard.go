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

func ask[A, R any](ctx context.Context, s *Store, limit time.Duration, m method[A, R], arg A) (result R, err error) {
	err = s.call(ctx, limit, func(ctx context.Context, d Driver) (err error) {
		result, err = m(d, ctx, arg)
		return err
	})
	return result, err
}

func getAll[K comparable, V any](ctx context.Context, s *Store, get method[[]K, map[K]V], keys []K) (map[K]V, error) {
	s, err := s.home(ctx)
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
		found, err := ask(ctx, s, limit, get, batch)
		if err != nil {
			return nil, err
		} else if len(batch) == len(keys) {
			return found, nil
		}
		maps.Copy(all, found)
	}
	return all, nil
}

func putAll[W any](ctx context.Context, s *Store, put method[[]W, []bool], writes []W, weight func(W) int) ([]bool, error) {
	applied := make([]bool, 0, len(writes))
	for len(writes) > 0 {
		home, d, err := s.writer(ctx)
		if err != nil {
			return nil, err
		}
		n, took := batch(&home.pace, writes, d.BatchSize(), weight)
		start := time.Now()
		results, err := ask(ctx, home, WriteTime, put, writes[:n])
		if took(time.Since(start)); err != nil {
			return nil, err
		}
		applied, writes = append(applied, results...), writes[n:]
	}
	return applied, nil
}

// writer returns the store that may be written to now, and its driver.
func (s *Store) writer(ctx context.Context) (*Store, Driver, error) {
	// Connecting takes time, which must not pass between the gate and the write.
	if _, err := s.Current().ready(ctx); err != nil {
		return nil, nil, err
	}
	home, err := s.admit(ctx, false)
	if err != nil {
		return nil, nil, err
	}
	d, err := home.ready(ctx)
	return home, d, err
}

// write runs one call of the driver that changes something.
func (s *Store) write(ctx context.Context, do func(context.Context, Driver) error) error {
	home, _, err := s.writer(ctx)
	if err != nil {
		return err
	}
	return home.call(ctx, WriteTime, do)
}

func scanOnce[T any](ctx context.Context, s *Store, scan func(Driver, context.Context, string) ([]T, string, error), token string) (items []T, next string, err error) {
	err = s.call(ctx, longTime, func(ctx context.Context, d Driver) (err error) {
		items, next, err = scan(d, ctx, token)
		return err
	})
	return items, next, err
}

// BatchSize is only a fair size to work in, since any batch is split as needed.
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
		// Every tag is a further write to some list.
		return len(w.New.Body) + len(w.New.Extra) + len(w.New.Tags)<<12
	})
}

func (g guard) Page(ctx context.Context, r Range) ([]model.Head, error) {
	if len(r.Lists) == 0 || r.Limit <= 0 {
		return nil, nil
	}
	return ask(ctx, g.s, readTime, Driver.Page, r)
}

func (g guard) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	return ask(ctx, g.s, 5*readTime, Driver.Sizes, prefix)
}

func (g guard) GetRows(ctx context.Context, keys []RowKey) (map[RowKey]Row, error) {
	return getAll(ctx, g.s, Driver.GetRows, keys)
}

func (g guard) PutRows(ctx context.Context, writes []RowWrite) ([]bool, error) {
	for _, w := range writes {
		if w.Key == "" || len(w.Key) > MaxRowKeyBytes || len(w.Owner) > MaxRowKeyBytes || len(w.Value) > MaxRowValueBytes {
			return nil, g.s.Invalid(fmt.Errorf("a %s row needs a key of 1 to %d bytes and a value of up to %d", w.Family, MaxRowKeyBytes, MaxRowValueBytes))
		}
		if err := model.CheckName("a row's name", w.Owner+w.Key, 2*MaxRowKeyBytes); err != nil {
			return nil, g.s.Invalid(err)
		}
	}
	return putAll(ctx, g.s, Driver.PutRows, writes, func(w RowWrite) int { return len(w.Value) })
}

func (g guard) SliceRows(ctx context.Context, r RowRange) ([]Row, error) {
	if r.Limit <= 0 {
		return nil, nil
	}
	return ask(ctx, g.s, readTime, Driver.SliceRows, r)
}

func (g guard) ScanPosts(ctx context.Context, token string) ([]Version[string], string, error) {
	return scanOnce(ctx, g.s, Driver.ScanPosts, token)
}

func (g guard) ScanRows(ctx context.Context, token string) ([]Version[RowKey], string, error) {
	return scanOnce(ctx, g.s, Driver.ScanRows, token)
}

// The counters may have moved to another store, which these three hide.

func (g guard) Add(ctx context.Context, name string, owners []string, n int64) error {
	for len(owners) > 0 {
		home, err := g.s.counterStore(ctx)
		if err != nil {
			return err
		}
		d, err := home.ready(ctx)
		if err == nil {
			_, err = g.s.admit(ctx, true)
		}
		if err != nil {
			return err
		}
		if now, err := g.s.counterStore(ctx); err != nil || now != home { // they moved during the wait
			continue
		}
		batch := owners[:min(len(owners), d.BatchSize())]
		if err := home.timed(ctx, WriteTime, func(ctx context.Context) error { return d.Add(ctx, name, batch, n) }); err != nil {
			return err
		}
		owners = owners[len(batch):]
	}
	return nil
}

func (g guard) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	home, err := g.s.counterStore(ctx)
	if err != nil {
		return nil, err
	}
	return ask(ctx, home, readTime, Driver.Totals, owner)
}

func (g guard) ScanCounters(ctx context.Context, token string) ([]Counter, string, error) {
	home, err := g.s.counterStore(ctx)
	if err != nil {
		return nil, "", err
	}
	return scanOnce(ctx, home, Driver.ScanCounters, token)
}

// OwnCounters are those in this very store, also while the blog uses another's.
// They ignore a move, which alone has a use for them.
func (s *Store) OwnCounters() Counters { return ownCounters{s} }

type ownCounters struct{ s *Store }

func (c ownCounters) Add(ctx context.Context, name string, owners []string, n int64) error {
	return c.s.call(ctx, WriteTime, func(ctx context.Context, d Driver) error { return d.Add(ctx, name, owners, n) })
}

func (c ownCounters) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	return ask(ctx, c.s, readTime, Driver.Totals, owner)
}

func (c ownCounters) ScanCounters(ctx context.Context, token string) ([]Counter, string, error) {
	return scanOnce(ctx, c.s, Driver.ScanCounters, token)
}
