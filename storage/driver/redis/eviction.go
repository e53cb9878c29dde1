package redis

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"billet/storage"
)

// policyAge is how long writes rely on what the server said. The policy can change at any time, and so
// can the server: a Sentinel may promote a replica that is set up otherwise.
const policyAge = time.Second

// unsafeError is the refusal of a server that may evict, which can still be read.
type unsafeError struct{ error }

func (e unsafeError) Unwrap() error { return e.error }

func unsafeServer(kind error, reason, next string) error {
	return unsafeError{&storage.Error{Kind: kind, Reason: reason, Next: next}}
}

// checkPolicy refuses a server that may evict billet's keys. None of them expires, so the volatile-
// policies leave them alone. It asks by INFO, since hosted servers often refuse CONFIG.
func checkPolicy(ctx context.Context, node *redis.Client) error {
	info := node.InfoMap(ctx, "memory")
	if redis.IsPermissionError(info.Err()) {
		const reason = "billet writes nothing here, as this user may not ask whether the server evicts keys"
		return unsafeServer(storage.ErrDenied, reason, "allow that with ACL SETUSER NAME +info")
	}
	if info.Err() != nil {
		return explain(info.Err())
	}
	policy := info.Item("Memory", "maxmemory_policy")
	// A server that doesn't name its limit is taken to have one.
	if !strings.HasPrefix(policy, "allkeys-") || info.Item("Memory", "maxmemory") == "0" {
		return nil
	}
	const reason = "billet writes nothing here, as maxmemory-policy %s lets the server delete posts when it is full"
	return unsafeServer(storage.ErrEvicts, fmt.Sprintf(reason, policy),
		"run CONFIG SET maxmemory-policy noeviction, and set it in redis.conf or at your provider too")
}

// write is exec for commands that store something.
func (d *driver) write(ctx context.Context, queue func(redis.Pipeliner)) error {
	return d.onNode(ctx, func(node *redis.Client) error {
		err := d.policy.Do(node.Options().Addr, policyAge, func() error { return checkPolicy(ctx, node) })
		if err != nil {
			return err
		}
		return send(ctx, node, queue)
	})
}
