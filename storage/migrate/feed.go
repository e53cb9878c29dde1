package migrate

import (
	"cmp"
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"billet/storage"
)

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

// batch is some keys, and what a store has of them.
type batch[K comparable, V any] struct {
	keys  []K
	found map[K]V
}

// split cuts keys into batches: up to 128, or 8 that are bulky.
func (s shape[K, V]) split(keys []K) iter.Seq[[]K] {
	return func(yield func([]K) bool) {
		start, bulky := 0, 0
		for i, key := range keys {
			if s.bulky(key) {
				bulky++
			}
			if end := i + 1; end == len(keys) || end-start == 128 || bulky == 8 {
				if !yield(keys[start:end]) {
					return
				}
				start, bulky = end, 0
			}
		}
	}
}

// inBatches reads the keys from a store and calls do on each batch. Only a few
// are under way, so that memory stays flat, and fewer are being read, so that
// the other store always has work meanwhile.
func (s shape[K, V]) inBatches(ctx context.Context, store *storage.Store, keys feed[K], do func(context.Context, batch[K, V]) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(6)
	reading := make(chan struct{}, 2)
	err := keys(groupCtx, func(keys []K) error {
		for some := range s.split(keys) {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			reading <- struct{}{}
			group.Go(func() error {
				found, err := s.get(store.Driver, groupCtx, some)
				if <-reading; err != nil {
					return err
				}
				return do(groupCtx, batch[K, V]{some, found})
			})
		}
		return nil
	})
	return cmp.Or(group.Wait(), err)
}
