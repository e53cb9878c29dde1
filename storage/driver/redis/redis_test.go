package redis

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) {
	for _, server := range []string{"redis", "redis-sentinel", "redis-cluster"} {
		t.Run(server, func(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, server)) })
	}
}

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "redis-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestOneNodeLeadsToItsCluster(t *testing.T) {
	node, _, _ := strings.Cut(storagetest.Server(t, "redis-cluster"), ",")
	for range 6 { // blogs land on different nodes
		_, err := blog.New(storagetest.Open(t, Engine, node), "ann", nil).Save(t.Context(), storagetest.Post("a", 0))
		storagetest.Must(t, err)
	}
}

func TestASaveFollowsItsSlot(t *testing.T) {
	address, err := storage.Engines{Engine}.Parse(storagetest.FreshBlog(t, storagetest.Server(t, "redis-cluster")))
	storagetest.Must(t, err)
	ctx, d := t.Context(), dial(t, address)
	cluster := d.client.(*redis.ClusterClient)
	old, err := d.node(ctx)
	storagetest.Must(t, err)
	var nodes []*redis.Client
	var mu sync.Mutex
	storagetest.Must(t, cluster.ForEachMaster(ctx, func(_ context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		if node != old {
			nodes = append(nodes, node)
		}
		return nil
	}))
	slot, heir := old.ClusterKeySlot(ctx, d.prefix).Val(), nodes[0].ClusterMyID(ctx).Val()
	storagetest.Must(t, nodes[0].Do(ctx, "CLUSTER", "SETSLOT", slot, "IMPORTING", old.ClusterMyID(ctx).Val()).Err())
	for _, node := range append(nodes, old) {
		storagetest.Must(t, node.Do(ctx, "CLUSTER", "SETSLOT", slot, "NODE", heir).Err())
	}

	post := storagetest.Post("a", 0)
	post.Rev = model.NewRevision()
	applied, err := d.PutPosts(ctx, []storage.PostWrite{{New: &post}})
	if err != nil || !applied[0] || nodes[0].Exists(ctx, d.postKey("a")).Val() != 1 {
		t.Errorf("got %v, %v", applied, err)
	}
	storagetest.Must(t, d.Drop(ctx))
}

func TestAFullServerSaysSoAndStillReadsAndDeletes(t *testing.T) {
	store := storagetest.Open(t, Engine, storagetest.Server(t, "redis-tls"))
	ctx, d, b := t.Context(), dial(t, store.Address), blog.New(store, "ann", nil)
	post, err := b.Save(ctx, storagetest.Post("a", 0))
	storagetest.Must(t, err)
	storagetest.Must(t, d.client.ConfigSet(ctx, "maxmemory", "1").Err())
	defer d.client.ConfigSet(ctx, "maxmemory", "0")

	if _, err := b.Save(ctx, storagetest.Post("b", 0)); err == nil || !strings.Contains(err.Error(), "maxmemory") {
		t.Errorf("a save: got %v", err)
	}
	_, err = b.Get(ctx, "a")
	storagetest.Must(t, err)
	_, err = store.State(ctx)
	storagetest.Must(t, err)
	if applied, err := d.PutPosts(ctx, []storage.PostWrite{{Old: &post.Head}}); err != nil || !applied[0] {
		t.Errorf("a delete: got %v, %v", applied, err)
	}
}

func TestNothingStaysStaged(t *testing.T) {
	store := storagetest.Open(t, Engine, storagetest.Server(t, "redis"))
	ctx, d, b := t.Context(), dial(t, store.Address), blog.New(store, "ann", nil)
	_, err := b.Save(ctx, storagetest.Post("a", 0))
	storagetest.Must(t, err)
	if _, err := b.Save(ctx, storagetest.Post("a", 1)); !errors.Is(err, storage.ErrExists) {
		t.Errorf("a taken slug: got %v", err)
	}
	storagetest.Must(t, d.client.Set(ctx, d.prefix+"sizes", "damaged", 0).Err())
	if _, err := b.Save(ctx, storagetest.Post("b", 0)); err == nil || !strings.Contains(err.Error(), "WRONGTYPE") {
		t.Errorf("a script that fails: got %v", err)
	}
	if left := d.client.Keys(ctx, d.prefix+"staged:*").Val(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func dial(tb testing.TB, address storage.Address) *driver {
	d, err := connect(tb.Context(), address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return d.(*driver)
}
