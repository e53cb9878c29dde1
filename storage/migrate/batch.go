package migrate

import (
	"cmp"
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"billet/storage"
)

// keySource hands out keys, some at a time.
type keySource[K comparable] func(ctx context.Context, take func([]K) error) error

func keysOf[K comparable](keys []K) keySource[K] {
	return func(_ context.Context, take func([]K) error) error { return take(keys) }
}

// allKeys hands out a store's keys as it scans them.
func (k kind[K, V]) allKeys(store *storage.Store) keySource[K] {
	return func(ctx context.Context, take func([]K) error) error {
		return k.walk(ctx, store, func(versions []storage.Version[K]) error { return take(storage.Keys(versions)) })
	}
}

// batch is some keys, and what a store has of them.
type batch[K comparable, V any] struct {
	keys  []K
	found map[K]V
}

const (
	// A batch has up to maxBatch keys, of which up to maxBulky are bulky.
	maxBatch = 128
	maxBulky = 8
	// Only a few batches are under way at once, so that memory stays flat. Fewer
	// still are being read, so that the other store always has work meanwhile.
	maxUnderWay = 6
	maxReading  = 2
)

// split cuts keys into batches.
func (k kind[K, V]) split(keys []K) iter.Seq[[]K] {
	return func(yield func([]K) bool) {
		start, bulky := 0, 0
		for i, key := range keys {
			if k.bulky(key) {
				bulky++
			}
			end := i + 1
			if end < len(keys) && end-start < maxBatch && bulky < maxBulky {
				continue
			}
			if !yield(keys[start:end]) {
				return
			}
			start, bulky = end, 0
		}
	}
}

// inBatches reads the keys from a store and calls do on each batch, several at once.
func (k kind[K, V]) inBatches(
	ctx context.Context, store *storage.Store, keys keySource[K], do func(context.Context, batch[K, V]) error,
) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(maxUnderWay)
	reading := make(chan struct{}, maxReading)
	err := keys(groupCtx, func(keys []K) error {
		for some := range k.split(keys) {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			reading <- struct{}{}
			group.Go(func() error {
				found, err := k.get(store.Driver, groupCtx, some)
				<-reading
				if err != nil {
					return err
				}
				return do(groupCtx, batch[K, V]{some, found})
			})
		}
		return nil
	})
	return cmp.Or(group.Wait(), err)
}
