//go:build linux

package bench

import (
	"os/exec"
	"testing"
	"time"
)

// BenchmarkCopy times the command, from SQLite to Redis.
func BenchmarkCopy(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		from, to := blogURL(b, posts, 0), empty(b, "redis")
		client, _ := redisClient(b)
		command := heavy(b, "billet", func(string) *exec.Cmd { return billet(b, "copy", from, to.Address.URL()) })
		race(b, 2*rounds(posts)+1, side{command.name, func() time.Duration {
			took := command.time()
			must(b, to.Driver.Drop(b.Context()))
			// Redis frees memory in the background, which would slow the next round.
			for client.InfoMap(b.Context(), "memory").Item("Memory", "lazyfree_pending_objects") != "0" {
				time.Sleep(10 * time.Millisecond)
			}
			return took
		}})
	})
}
