//go:build linux

package bench

import (
	"database/sql"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"billet/storage/driver/kit"
)

// BenchmarkCopy times the command, from SQLite to Redis.
func BenchmarkCopy(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		from, to := blogURL(b, posts, 0), empty(b, "redis")
		client, _ := redisClient(b)
		clean := func() {
			must(b, to.Driver.Drop(b.Context()))
			for client.InfoMap(b.Context(), "memory").Item("Memory", "lazyfree_pending_objects") != "0" { // or the other side would pay
				time.Sleep(10 * time.Millisecond)
			}
		}
		race(b, 2*rounds(posts)+1, side{"bare", func() time.Duration {
			defer clean()
			return timing("", func() { bareCopy(b, strings.TrimPrefix(from, "sqlite:"), client, "billet:{"+to.Address.Blog+"}:") }).time()
		}}, side{"billet", func() time.Duration {
			defer clean()
			return heavy(b, "billet", func(string) *exec.Cmd { return billet(b, "copy", from, to.Address.URL()) }).time()
		}})
	})
}

// bareCopy is a pipelined write of the same bytes, and a plain read of them from both stores.
func bareCopy(b *testing.B, file string, client *goredis.Client, prefix string) {
	db, err := sql.Open("sqlite", file)
	must(b, err)
	defer db.Close()
	ctx, pipe := b.Context(), client.Pipeline()
	flush := func(n int) {
		if pipe.Len() >= n {
			_, err := pipe.Exec(ctx)
			must(b, err)
		}
	}
	var keys []string
	// The rows are what import has noted of each post's file.
	for table, query := range []string{"SELECT slug, concat(" + strings.Join(kit.PostColumns, ", ") + ") FROM posts", "SELECT name, rev || value FROM records"} {
		rows, err := db.QueryContext(ctx, query)
		must(b, err)
		for key, value := "", ""; rows.Next(); flush(250) {
			must(b, rows.Scan(&key, &value))
			keys = append(keys, fmt.Sprint(prefix, table, key))
			pipe.Set(ctx, keys[len(keys)-1], value, 0)
		}
	}
	for _, key := range keys {
		pipe.Get(ctx, key)
		flush(250)
	}
	flush(1)
}
