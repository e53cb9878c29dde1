package redis

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// sender is exec or write.
type sender func(ctx context.Context, queue func(redis.Pipeliner)) error

// exec sends the queued commands in one round trip. They must only read.
func (d *driver) exec(ctx context.Context, queue func(redis.Pipeliner)) error {
	return d.onNode(ctx, func(node *redis.Client) error { return send(ctx, node, queue) })
}

func send(ctx context.Context, node *redis.Client, queue func(redis.Pipeliner)) error {
	pipe := node.Pipeline()
	queue(pipe)
	_, err := pipe.Exec(ctx)
	return err
}

// onNode talks to the blog's own node: a Cluster client would send a command again after a lost reply.
func (d *driver) onNode(ctx context.Context, talk func(*redis.Client) error) error {
	for attempt := 1; ; attempt++ {
		node, err := d.node(ctx)
		if err == nil {
			err = talk(node)
		}
		cluster, clustered := d.client.(*redis.ClusterClient)
		if err == nil || errors.Is(err, redis.Nil) || !clustered {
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

// eval runs a script. Its text is sent each time, so the server never lacks it.
func (d *driver) eval(ctx context.Context, by sender, script string, keys []string, args ...string) (reply *redis.Cmd) {
	err := by(ctx, func(pipe redis.Pipeliner) { reply = pipe.Do(ctx, evalCommand(script, keys, args)...) })
	if err != nil {
		return redis.NewCmdResult(nil, err)
	}
	return reply
}

// evalCommand returns the words of an EVAL. They are pointers, since a string in an any is an allocation.
func evalCommand(script string, keys, args kit.Fields) []any {
	return slices.Concat([]any{"EVAL", script, len(keys)}, keys.Targets(), args.Targets())
}

// transact runs commands as one, and returns their replies. The client's own
// transactions would hide MOVED, READONLY and OOM behind EXECABORT, even from itself.
func (d *driver) transact(ctx context.Context, commands [][]any) ([]any, error) {
	var end *redis.Cmd
	err := d.write(ctx, func(pipe redis.Pipeliner) {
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
func (d *driver) lexRange(ctx context.Context, key, start string, reverse bool, limit int) ([]string, error) {
	var reply *redis.StringSliceCmd
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		if reverse {
			reply = pipe.ZRevRangeByLex(ctx, key, &redis.ZRangeBy{Max: "(" + start, Min: "-", Count: int64(limit)})
		} else {
			reply = pipe.ZRangeByLex(ctx, key, &redis.ZRangeBy{Min: "(" + start, Max: "+", Count: int64(limit)})
		}
	})
	if err != nil {
		return nil, err
	}
	return reply.Val(), nil
}

// scanSet reads a sorted set of names a piece at a time.
func (d *driver) scanSet(ctx context.Context, set, token string) (members []string, next string, err error) {
	members, err = d.lexRange(ctx, d.prefix+set, token, false, storage.ScanSize)
	if len(members) == storage.ScanSize {
		next = members[len(members)-1]
	}
	return members, next, err
}

// scanVersions scans a sorted set whose members are a name, a gap and a revision.
func scanVersions[K comparable](
	ctx context.Context, d *driver, set, gap, token string, key func(name string) K,
) ([]storage.Version[K], string, error) {
	members, next, err := d.scanSet(ctx, set, token)
	if name, _, more := strings.Cut(next, gap); more {
		next = name + gap + separator // past any revision that it has by then
	}
	return parseVersions(members, gap, key), next, err
}

func parseVersions[K comparable](members []string, gap string, key func(name string) K) []storage.Version[K] {
	versions := make([]storage.Version[K], len(members))
	for i, member := range members {
		name, rev, _ := strings.Cut(member, gap)
		versions[i] = storage.Version[K]{Key: key(name), Rev: model.Revision(rev)}
	}
	return versions
}
