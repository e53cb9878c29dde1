package redis

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
	"billet/storage/storagetest"
)

func TestANewerFormatIsRefused(t *testing.T) {
	store := storagetest.Open(t, Engine, storagetest.Server(t, "redis"))
	d := dial(t, store.Address)
	storagetest.Must(t, d.client.Set(t.Context(), d.prefix+"format", format+1, 0).Err())
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}

func TestClientsLeaveFormatOneTogether(t *testing.T) {
	for _, server := range []string{"redis", "redis-cluster"} {
		ctx, d := t.Context(), dial(t, storagetest.Open(t, Engine, storagetest.Server(t, server)).Address)
		keys := make([]storage.RowKey, 2*storage.ScanSize+1)
		storagetest.Must(t, d.exec(ctx, func(pipe redis.Pipeliner) {
			pipe.Set(ctx, d.prefix+"format", 1, 0)
			for i := range keys {
				keys[i] = storage.RowKey{Family: "test", Owner: fmt.Sprint("o:", i%3), Key: fmt.Sprint("🍵 ", i)}
				partition, key := kit.Partition(keys[i]), keys[i].Key
				pipe.HSet(ctx, d.prefix+"rows:"+partition, key, "\x00\xff"+key)
				pipe.HSet(ctx, d.prefix+"revs:"+partition, key, i)
				pipe.ZAdd(ctx, d.prefix+"keys:"+partition, redis.Z{Member: key})
				pipe.ZAdd(ctx, d.prefix+"allrows", redis.Z{Member: kit.JoinKey(partition, key)})
			}
		}))
		prepare := func(ctx context.Context, _ int) error { return d.Prepare(ctx) }
		storagetest.Must(t, storage.DoEach(ctx, make([]int, 3), prepare))

		rows, err := d.GetRows(ctx, keys)
		storagetest.Must(t, err)
		for i, key := range keys {
			if row := rows[key]; row.Rev != model.Revision(fmt.Sprint(i)) || string(row.Value) != "\x00\xff"+key.Key {
				t.Fatalf("%v: got %v", key, row)
			}
		}
		node, err := d.node(ctx)
		storagetest.Must(t, err)
		left, indexed := node.Keys(ctx, d.prefix+"*").Val(), node.ZCard(ctx, d.prefix+"rowindex").Val()
		if len(left) != 3 || indexed != int64(len(keys)) || node.Get(ctx, d.prefix+"format").Val() != "2" {
			t.Errorf("%s has %q, and an index of %d", server, left, indexed)
		}
	}
}
