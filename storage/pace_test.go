package storage_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

// laboured takes a while over each post that it writes.
type laboured struct {
	storage.Driver
	each    func(written int) time.Duration
	batches *[]int
}

func (l laboured) BatchSize() int { return 500 }

func (l laboured) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	written := 0
	for _, n := range *l.batches {
		written += n
	}
	for i := range writes {
		time.Sleep(l.each(written + i))
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	*l.batches = append(*l.batches, len(writes))
	return l.Driver.PutPosts(ctx, writes)
}

func TestBatchesFitTheSpeedOfTheStore(t *testing.T) {
	const total = 3000
	for name, c := range map[string]struct {
		each        func(written int) time.Duration
		mostBatches int
	}{
		"quick": {func(int) time.Duration { return 100 * time.Microsecond }, 10},
		"slow":  {func(int) time.Duration { return 80 * time.Millisecond }, total / 5},
		"ever slower": {func(written int) time.Duration {
			return time.Duration(written+100) * 10 * time.Microsecond
		}, 150},
	} {
		synctest.Test(t, func(t *testing.T) {
			var batches []int
			engine := memory.Engine
			engine.Connect = func(ctx context.Context, a storage.Address) (storage.Driver, error) {
				d, err := memory.Engine.Connect(ctx, a)
				return laboured{d, c.each, &batches}, err
			}
			posts := make([]model.Post, total)
			for i := range posts {
				posts[i] = storagetest.Post(fmt.Sprint("post-", i), i)
			}
			store := storagetest.Open(t, engine, "memory:")
			_, err := blog.New(store, "ann", nil).AddAll(t.Context(), posts)
			sizes, _ := store.Driver.Sizes(t.Context(), "")
			if err != nil || sizes[model.All] != total || len(batches) > c.mostBatches {
				t.Errorf("%s: %d posts stored in %d batches, %v", name, sizes[model.All], len(batches), err)
			}
		})
	}
}
