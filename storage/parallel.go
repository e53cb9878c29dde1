package storage

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Each calls do on several items at once, and returns the results in their order.
func Each[T, R any](ctx context.Context, items []T, do func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	if len(items) == 1 {
		var err error
		results[0], err = do(ctx, items[0])
		return results, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = do(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// DoEach is Each for calls without a result.
func DoEach[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	_, err := Each(ctx, items, func(ctx context.Context, item T) (struct{}, error) { return struct{}{}, do(ctx, item) })
	return err
}
