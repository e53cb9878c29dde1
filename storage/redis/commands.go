package redis

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"billet/storage"
)

// exec sends the queued commands in one round trip, to the blog's own node: a
// Cluster client would send them again after a lost reply.
func (d *driver) exec(ctx context.Context, queue func(redis.Pipeliner)) error {
	for attempt := 1; ; attempt++ {
		node, err := d.node(ctx)
		if err == nil {
			pipe := node.Pipeline()
			queue(pipe)
			_, err = pipe.Exec(ctx)
		}
		cluster, clustered := d.client.(*redis.ClusterClient)
		if err == nil || !clustered {
			return explain(err)
		}
		cluster.ReloadState(ctx)
		// MOVED means that nothing ran, since all the keys share a slot.
		if _, moved := redis.IsMovedError(err); !moved || attempt == 20 {
			return explain(err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

type script struct{ source, hash string }

func newScript(source string) script { return script{source, redis.NewScript(source).Hash()} }

// call is one run of a script.
type call struct {
	keys []string
	args []any
}

// key adds a key, and returns the number by which the script knows it.
func (c *call) key(key string) int {
	c.keys = append(c.keys, key)
	return len(c.keys)
}

// command spells the call out, for a transaction.
func (c call) command(s script) []any {
	return slices.Concat([]any{"EVAL", s.source, len(c.keys)}, storage.Fields(c.keys).Values(), c.args)
}

// eval runs a script once for each call, in one round trip.
func (d *driver) eval(ctx context.Context, s script, calls []call) ([]*redis.Cmd, error) {
	replies := make([]*redis.Cmd, len(calls))
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		// Sending the text first means that the server never lacks the script.
		replies[0] = pipe.Eval(ctx, s.source, calls[0].keys, calls[0].args...)
		for i := 1; i < len(calls); i++ {
			replies[i] = pipe.EvalSha(ctx, s.hash, calls[i].keys, calls[i].args...)
		}
	})
	if err != nil {
		return nil, err
	}
	return replies, nil
}

// transact runs commands as one, and returns their replies. The client's own
// transactions would hide MOVED, READONLY and OOM behind EXECABORT, even from itself.
func (d *driver) transact(ctx context.Context, commands [][]any) ([]any, error) {
	var end *redis.Cmd
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		pipe.Do(ctx, "MULTI")
		for _, command := range commands {
			pipe.Do(ctx, command...)
		}
		end = pipe.Do(ctx, "EXEC")
	})
	if err != nil {
		return nil, err
	}
	replies, err := end.Slice()
	for _, reply := range replies {
		if failure, failed := reply.(error); failed {
			return nil, explain(failure)
		}
	}
	return replies, err
}

// lexRange returns up to limit members of a sorted set beyond start, which may be "".
func lexRange(ctx context.Context, pipe redis.Pipeliner, key, start string, reverse bool, limit int) *redis.StringSliceCmd {
	if reverse {
		return pipe.ZRevRangeByLex(ctx, key, &redis.ZRangeBy{Max: "(" + start, Min: "-", Count: int64(limit)})
	}
	return pipe.ZRangeByLex(ctx, key, &redis.ZRangeBy{Min: "(" + start, Max: "+", Count: int64(limit)})
}

// scanSet reads a sorted set of names a piece at a time.
func (d *driver) scanSet(ctx context.Context, set, token string) (members []string, next string, err error) {
	var reply *redis.StringSliceCmd
	if err := d.exec(ctx, func(pipe redis.Pipeliner) { reply = lexRange(ctx, pipe, d.prefix+set, token, false, storage.ScanSize) }); err != nil {
		return nil, "", err
	}
	if members = reply.Val(); len(members) == storage.ScanSize {
		next = members[len(members)-1]
	}
	return members, next, nil
}
