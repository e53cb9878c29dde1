package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"pgregory.net/rapid"

	"billet/e2e/faults"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/storage/storagetest"
)

func redisAt(t *testing.T, address string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: address, Protocol: 2})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func setPolicy(t *testing.T, server *redis.Client, policy, limit string) {
	t.Helper()
	must(t, server.Do(t.Context(), "CONFIG", "SET", "maxmemory-policy", policy, "maxmemory", limit).Err())
}

func saveAnother(ctx context.Context, store *storage.Store) error {
	_, err := blog.New(store, "ann", nil).Save(ctx, storagetest.Post(model.NewID(), 0))
	return err
}

// wantEvictionRefusal returns nil for the refusal that names the setting and the command that mends it.
func wantEvictionRefusal(err error) error {
	text := fmt.Sprint(err)
	if errors.Is(err, storage.ErrDenied) && strings.Contains(text, "maxmemory-policy allkeys-lru") &&
		strings.Contains(text, "CONFIG SET maxmemory-policy noeviction") {
		return nil
	}
	return fmt.Errorf("got %s, want a refusal", text)
}

func TestARedisThatMayEvictIsOnlyRead(t *testing.T) {
	ctx, url := t.Context(), faults.Start(t, "redis").URL
	store := connect(t, "redis", url)
	server := redisAt(t, store.Address.Hosts[0])
	fillWithEverything(t, store)
	if keyspace := server.Info(ctx, "keyspace").Val(); !strings.Contains(keyspace, "expires=0") {
		t.Errorf("a volatile- policy could evict from %s", keyspace)
	}
	for policy, limit := range map[string]string{"allkeys-lru": "0", "volatile-lru": "1gb", "noeviction": "1gb"} {
		setPolicy(t, server, policy, limit)
		must(t, saveAnother(ctx, connect(t, "redis", url)))
	}

	// Hosted servers often refuse CONFIG.
	must(t, server.Do(ctx, "ACL", "SETUSER", "hosted", "on", "nopass", "~*", "+@all", "-config").Err())
	hosted := strings.Replace(url, "//", "//hosted@", 1)
	setPolicy(t, server, "allkeys-lru", "1gb")
	faults.Eventually(t, func() error { return wantEvictionRefusal(saveAnother(ctx, store)) })
	changes := func() string { return server.InfoMap(ctx).Item("Persistence", "rdb_changes_since_last_save") }
	before := changes()
	for _, target := range []*storage.Store{connect(t, "old", hosted), connect(t, "new", hosted+"?blog=new")} {
		must(t, wantEvictionRefusal(saveAnother(ctx, target)))
		must(t, wantEvictionRefusal(target.Driver.Add(ctx, "n", []string{"ann"}, 1)))
		must(t, wantEvictionRefusal(blog.NewAdmin(target).AddAuthor(ctx, model.Author{Handle: "eve"})))
		_, err := tryMove(ctx, fresh(t, "sqlite"), target, false)
		must(t, wantEvictionRefusal(err))
	}
	backup := fresh(t, "sqlite")
	copyTo(t, store, backup, migrate.Add)
	_, err := tryCopy(ctx, store, backup, migrate.Mirror, nil)
	if err == nil || !strings.Contains(err.Error(), "may evict") {
		t.Errorf("a mirror from there gave %v", err)
	}
	_, _, err = engines.Probe(ctx, "", hosted)
	must(t, wantEvictionRefusal(err))
	if after := changes(); after != before || before == "" {
		t.Errorf("the server's count of writes went from %q to %q", before, after)
	}

	setPolicy(t, server, "noeviction", "1gb")
	must(t, saveAnother(ctx, store))
	must(t, server.Do(ctx, "ACL", "SETUSER", "hosted", "-info").Err())
	blind := connect(t, "blind", hosted)
	if err := saveAnother(ctx, blind); !strings.Contains(fmt.Sprint(err), "+info") {
		t.Errorf("a user who can't ask got %v", err)
	}
	sound(t, blind)
}

func TestOnlyTheBlogsNodeOfARedisClusterCounts(t *testing.T) {
	ctx, url := t.Context(), faults.Start(t, "redis-cluster").URL
	store := connect(t, "cluster", url)
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: store.Address.Hosts, Protocol: 2})
	defer cluster.Close()
	must(t, cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		return node.Do(ctx, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "maxmemory", "1gb").Err()
	}))
	faults.Eventually(t, func() error { return wantEvictionRefusal(saveAnother(ctx, store)) })
	node, err := cluster.MasterForKey(ctx, "{main}")
	must(t, err)
	setPolicy(t, node, "noeviction", "1gb")
	must(t, saveAnother(ctx, store))
}

func TestAFailOverToARedisThatMayEvictEndsTheWrites(t *testing.T) {
	ctx, store := t.Context(), connect(t, "sentinel", faults.Start(t, "redis-sentinel").URL)
	must(t, saveAnother(ctx, store))
	sentinel := redisAt(t, store.Address.Hosts[0])
	master, err := sentinel.Do(ctx, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "blog").StringSlice()
	must(t, err)
	must(t, redisAt(t, net.JoinHostPort(master[0], master[1])).ConfigSet(ctx, "repl-diskless-sync-delay", "0").Err())

	heir, err := engines.Parse(faults.Start(t, "redis").URL)
	must(t, err)
	replica := redisAt(t, heir.Hosts[0])
	setPolicy(t, replica, "allkeys-lru", "1gb")
	must(t, replica.Do(ctx, "REPLICAOF", master[0], master[1]).Err())
	faults.Eventually(t, func() error { return replica.Get(ctx, "billet:{main}:format").Err() })
	must(t, sentinel.Do(ctx, "SENTINEL", "RESET", "blog").Err()) // so that it looks for replicas now
	faults.Eventually(t, func() error { return sentinel.Do(ctx, "SENTINEL", "FAILOVER", "blog").Err() })
	faults.Eventually(t, func() error { return wantEvictionRefusal(saveAnother(ctx, store)) })
}

func TestWhatEvictionHasLeftIsCopiedOut(t *testing.T) {
	ctx, url := t.Context(), faults.Start(t, "redis").URL
	whole := connect(t, "whole", url+"?blog=whole")
	server := redisAt(t, whole.Address.Hosts[0])
	fill(t, whole, 3)
	addOneOfEach(t, whole, storagetest.Picture(100))
	wholeKeys, err := server.Keys(ctx, "*").Result()
	must(t, err)
	slices.Sort(wholeKeys)

	rapid.Check(t, func(rt *rapid.T) {
		b := "b" + model.NewID()
		prefix := "billet:{" + b + "}:"
		var slugs, owners []string
		for _, key := range wholeKeys {
			name := strings.TrimPrefix(key, "billet:{whole}:")
			if rapid.Bool().Draw(rt, "evict "+name) {
				continue
			}
			must(t, server.Copy(ctx, key, prefix+name, 0, false).Err())
			if slug, ok := strings.CutPrefix(name, "post:"); ok {
				slugs = append(slugs, slug)
			}
			if owner, ok := strings.CutPrefix(name, "counters:"); ok {
				owners = append(owners, owner)
			}
		}
		want := remains{slugs, owners, int(server.HLen(ctx, prefix+"rows").Val()), 0}
		if want.rows > 0 {
			want.authors = 2
		}
		for _, policy := range []string{"allkeys-lru", "noeviction"} {
			setPolicy(t, server, policy, "1gb")
			store, backup := connect(t, "damaged", url+"?blog="+b), fresh(t, "memory")
			if found, err := store.Driver.Exists(ctx); !found && len(slugs)+want.rows > 0 {
				rt.Fatalf("%s: found no blog, %v", policy, err)
			}
			_, err := tryCopy(ctx, store, backup, migrate.Add, nil)
			must(t, err)
			for _, s := range []*storage.Store{store, backup} {
				if got := remainsIn(t, s); fmt.Sprint(got) != fmt.Sprint(want) {
					rt.Fatalf("%s: %s has %v, want %v", policy, s.Name, got, want)
				}
			}
			must(t, store.Close())
		}
		indexed, stored := server.ZCard(ctx, prefix+"rowindex").Val(), server.HLen(ctx, prefix+"rows").Val()
		if indexed != stored {
			rt.Fatalf("the mended server indexes %d of %d rows", indexed, stored)
		}
	})
}

// remains is what a store holds. The authors are rows, but read by a slice and not by a scan.
type remains struct {
	slugs, owners []string
	rows, authors int
}

func remainsIn(t *testing.T, store *storage.Store) (r remains) {
	ctx, owners := t.Context(), map[string]bool{}
	must(t, storage.Walk(ctx, store.Driver.ScanPosts, func(posts []storage.Version[string]) error {
		r.slugs = append(r.slugs, storage.Keys(posts)...)
		return nil
	}))
	slices.Sort(r.slugs)
	must(t, storage.Walk(ctx, store.Driver.ScanCounters, func(counters []storage.Counter) error {
		for _, counter := range counters {
			owners[counter.Owner] = true
		}
		return nil
	}))
	r.owners = slices.Sorted(maps.Keys(owners))
	must(t, storage.Walk(ctx, store.Driver.ScanRows, func(rows []storage.Version[storage.RowKey]) error {
		for _, row := range rows {
			if row.Key.Family.IsContent() {
				r.rows++
			}
		}
		return nil
	}))
	authors, err := store.Driver.SliceRows(ctx, storage.RowRange{Family: "author", Limit: 9})
	must(t, err)
	r.authors = len(authors)
	return r
}
