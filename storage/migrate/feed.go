package migrate

import (
	"cmp"
	"context"
	"slices"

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
