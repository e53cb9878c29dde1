package storage_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

// distant takes a while to read a row.
type distant struct {
	storage.Driver
	delay time.Duration
}

func (d distant) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	time.Sleep(d.delay)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return d.Driver.GetRows(ctx, keys)
}

func TestAWriteToADistantStoreEnds(t *testing.T) {
	for _, c := range []struct {
		delay time.Duration
		phase storage.Phase
		want  error
	}{
		{storage.StateAge / 2, storage.Paused, nil},
		{storage.StateAge * 2, "", storage.ErrUnavailable},
	} {
		synctest.Test(t, func(t *testing.T) {
			engine := memory.Engine
			engine.Connect = func(ctx context.Context, a storage.Address) (storage.Driver, error) {
				d, err := memory.Engine.Connect(ctx, a)
				return distant{d, c.delay}, err
			}
			store := storagetest.Open(t, engine, "memory:")
			state, err := store.State(t.Context())
			storagetest.Must(t, err)
			_, _, err = store.SetState(t.Context(), state, storage.State{Phase: c.phase})
			storagetest.Must(t, err)

			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			_, err = blog.New(store, "ann", nil).Save(ctx, storagetest.Post("a", 0))
			if !errors.Is(err, c.want) || ctx.Err() != nil {
				t.Errorf("at %v a read: got %v, %v; want %v", c.delay, err, ctx.Err(), c.want)
			}
		})
	}
}
