package redis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
)

// Eviction takes whole keys: a post and not its name in the index, or the index and not the posts. The
// damage outlasts the policy, and after a restart the server has forgotten it. A copy that trusted such
// an index would leave out what is still there, so each index is first held against what it indexes.

// maxKeysToWalk spares a large, shared server that has evicted nothing from being walked for every scan.
const maxKeysToWalk = 1_000_000

// checkIndex reports whether an index of the keys with a prefix can be trusted. If not, it returns the names
// that it should have.
func (d *driver) checkIndex(ctx context.Context, index, prefix string) (names []string, trusted bool, err error) {
	err = d.onNode(ctx, func(node *redis.Client) error {
		indexed, err := node.ZCard(ctx, d.prefix+index).Result()
		if err != nil {
			return err
		}
		// If the user may not ask these two, the keys are walked.
		stats := node.InfoMap(ctx, "stats")
		untouched := stats.Item("Stats", "evicted_keys") == "0"
		if untouched && node.DBSize(ctx).Val() > maxKeysToWalk {
			trusted = true
			return nil
		}
		names, err = walk(ctx, node, d.prefix+prefix)
		trusted = untouched && int64(len(names)) == indexed
		if redis.IsPermissionError(err) { // the index is all that this user has
			trusted = true
			return nil
		}
		return err
	})
	return names, trusted, err
}

// walk returns what follows the prefix in each key that has it.
func walk(ctx context.Context, node *redis.Client, prefix string) ([]string, error) {
	var names []string
	keys := node.Scan(ctx, 0, prefix+"*", 10*storage.ScanSize).Iterator()
	for key := range keys.Vals(ctx) {
		names = append(names, strings.TrimPrefix(key, prefix))
	}
	slices.Sort(names)
	return slices.Compact(names), keys.Err() // SCAN may repeat a key
}

// postVersions asks the posts themselves for their revisions.
func (d *driver) postVersions(ctx context.Context, slugs []string) ([]storage.Version[string], error) {
	var versions []storage.Version[string]
	for batch := range slices.Chunk(slugs, storage.ScanSize) {
		replies := make([]*redis.SliceCmd, len(batch))
		err := d.exec(ctx, func(pipe redis.Pipeliner) {
			for i, slug := range batch {
				replies[i] = pipe.HMGet(ctx, d.postKey(slug), "rev")
			}
		})
		if err != nil {
			return nil, err
		}
		for i, reply := range replies {
			if rev, exists := reply.Val()[0].(string); exists {
				versions = append(versions, storage.Version[string]{Key: batch[i], Rev: model.Revision(rev)})
			}
		}
	}
	return versions, nil
}

// ifRowsIndexed begins a script, which then returns nil unless the index is as long as the rows.
const ifRowsIndexed = `if redis.call('HLEN', KEYS[1]) ~= redis.call('ZCARD', KEYS[2]) then return false end `

// expectedMembers begins a script with what the rows' index should hold.
const expectedMembers = `
local members = redis.call('HKEYS', KEYS[1])
for i, name in ipairs(members) do
  members[i] = name .. '\0' .. string.match(redis.call('HGET', KEYS[1], name), '^[^%z]*')
end `

const reindexRows = expectedMembers + `
redis.call('DEL', KEYS[2])
for _, member in ipairs(members) do redis.call('ZADD', KEYS[2], 0, member) end
return 1`

func (d *driver) rowsIndexed(ctx context.Context) (bool, error) {
	var rows, indexed *redis.IntCmd
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		rows = pipe.HLen(ctx, d.rowsKey())
		indexed = pipe.ZCard(ctx, d.rowIndexKey())
	})
	if err != nil || rows.Val() == indexed.Val() {
		return err == nil, err
	}
	// A write may have come between the two counts, so a script counts both at once.
	// It isn't tried first, since a user who only reads may run no script.
	err = d.eval(ctx, d.exec, ifRowsIndexed+"return 1", d.rowKeys()).Err()
	if errors.Is(err, redis.Nil) {
		return false, nil
	}
	return err == nil, err
}

// repairRowIndex builds the index again if it is damaged: a row that it lacks can't be changed.
func (d *driver) repairRowIndex(ctx context.Context) error {
	indexed, err := d.rowsIndexed(ctx)
	if indexed || err != nil {
		return err
	}
	return d.eval(ctx, d.write, reindexRows, d.rowKeys()).Err()
}

// scanUnindexed is ScanRows without the index, all in one piece.
func (d *driver) scanUnindexed(ctx context.Context) ([]storage.Version[storage.RowKey], error) {
	members, err := d.eval(ctx, d.exec, expectedMembers+"return members", d.rowKeys()).StringSlice()
	return parseVersions(members, nul, document.RowKey), err
}

// sliceUnindexed is SliceRows without the index.
func (d *driver) sliceUnindexed(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	names, err := d.client.HKeys(ctx, d.rowsKey()).Result()
	if err != nil {
		return nil, explain(err)
	}
	low, high := document.RowBounds(r)
	names = slices.DeleteFunc(names, func(name string) bool { return name <= low || name >= high })
	slices.Sort(names)
	if r.Reverse {
		slices.Reverse(names)
	}
	var keys []storage.RowKey
	for _, name := range names[:min(len(names), r.Limit)] {
		keys = append(keys, document.RowKey(name))
	}
	if len(keys) == 0 {
		return nil, nil
	}
	found, err := d.GetRows(ctx, keys)
	var rows []storage.Row
	for _, key := range keys {
		if row, exists := found[key]; exists {
			rows = append(rows, row)
		}
	}
	return rows, err
}
