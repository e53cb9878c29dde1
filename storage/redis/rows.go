package redis

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
)

// A shelf has two hashes, of values and of revisions, and a sorted set of its
// keys. One more set names the rows of all shelves, for scans.

func (d *driver) shelfKeys(k storage.RowKey) []string {
	return []string{d.prefix + "rows:" + k.Shelf(), d.prefix + "revs:" + k.Shelf(), d.prefix + "keys:" + k.Shelf(), d.prefix + "allrows"}
}

var putRow = newScript(`
local key, name, old, rev, value = unpack(ARGV)
if (redis.call('HGET', KEYS[2], key) or '') ~= old then return 0 end
if rev == '' then
  redis.call('HDEL', KEYS[1], key) redis.call('HDEL', KEYS[2], key)
  redis.call('ZREM', KEYS[3], key) redis.call('ZREM', KEYS[4], name)
else
  redis.call('HSET', KEYS[1], key, value) redis.call('HSET', KEYS[2], key, rev)
  redis.call('ZADD', KEYS[3], 0, key) redis.call('ZADD', KEYS[4], 0, name)
end
return 1`)

// readRows returns the key, revision and value of one row, or of a slice.
var readRows = newScript(`
local keys, found = {ARGV[1]}, {}
if ARGV[2] then keys = redis.call(ARGV[2], KEYS[3], '(' .. ARGV[1], ARGV[3], 'LIMIT', 0, ARGV[4]) end
for _, key in ipairs(keys) do
  local rev = redis.call('HGET', KEYS[2], key)
  if rev then
    table.insert(found, key) table.insert(found, rev) table.insert(found, redis.call('HGET', KEYS[1], key))
  end
end
return found`)

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	calls := make([]call, len(writes))
	for i, w := range writes {
		calls[i] = call{d.shelfKeys(w.RowKey), []any{w.Key, storage.Pair(w.Shelf(), w.Key), string(w.Old), string(w.Rev), w.Value}}
	}
	return d.run(ctx, putRow, calls)
}

func parseRows(shelf storage.RowKey, reply *redis.Cmd) []storage.Row {
	var rows []storage.Row
	for parts, _ := reply.StringSlice(); len(parts) >= 3; parts = parts[3:] {
		shelf.Key = parts[0]
		rows = append(rows, storage.Row{RowKey: shelf, Rev: model.Revision(parts[1]), Value: []byte(parts[2])})
	}
	return rows
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	calls := make([]call, len(keys))
	for i, key := range keys {
		calls[i] = call{d.shelfKeys(key), []any{key.Key}}
	}
	replies, err := d.eval(ctx, readRows, calls)
	rows := make(map[storage.RowKey]storage.Row, len(keys))
	for i, reply := range replies {
		for _, row := range parseRows(keys[i], reply) {
			rows[row.RowKey] = row
		}
	}
	return rows, err
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	args := []any{r.Start(), "ZRANGEBYLEX", "+", r.Limit}
	if r.Reverse {
		args[1], args[2] = "ZREVRANGEBYLEX", "-"
	}
	replies, err := d.eval(ctx, readRows, []call{{d.shelfKeys(r.At("")), args}})
	if err != nil {
		return nil, err
	}
	return parseRows(r.At(""), replies[0]), nil
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	names, next, err := d.scanSet(ctx, "allrows", token)
	if err != nil {
		return nil, "", err
	}
	keys, revs := make([]storage.RowKey, len(names)), make([]*redis.SliceCmd, len(names))
	err = d.exec(ctx, func(pipe redis.Pipeliner) {
		for i, name := range names {
			keys[i] = storage.OnShelf(storage.SplitPair(name))
			revs[i] = pipe.HMGet(ctx, d.shelfKeys(keys[i])[1], keys[i].Key)
		}
	})
	var versions []storage.Version[storage.RowKey]
	for i := 0; i < len(keys) && err == nil; i++ {
		if rev, ok := revs[i].Val()[0].(string); ok {
			versions = append(versions, storage.Version[storage.RowKey]{Key: keys[i], Rev: model.Revision(rev)})
		}
	}
	return versions, next, err
}

// Each owner has a hash of counters, and a sorted set names the owners.

func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	return d.exec(ctx, func(pipe redis.Pipeliner) {
		for _, owner := range owners {
			pipe.ZAdd(ctx, d.prefix+"counted", redis.Z{Member: owner})
			pipe.HIncrBy(ctx, d.prefix+"counters:"+owner, name, n)
		}
	})
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	stored, err := d.client.HGetAll(ctx, d.prefix+"counters:"+owner).Result()
	totals := make(map[string]int64, len(stored))
	for name, total := range stored {
		totals[name], _ = strconv.ParseInt(total, 10, 64) // HINCRBY wrote it
	}
	return totals, explain(err)
}

func (d *driver) ScanCounters(ctx context.Context, token string) ([]storage.Counter, string, error) {
	owners, next, err := d.scanSet(ctx, "counted", token)
	if err != nil {
		return nil, "", err
	}
	totals, err := storage.Each(ctx, owners, d.Totals)
	var counters []storage.Counter
	for i, owner := range owners {
		for name, total := range totals[i] {
			counters = append(counters, storage.Counter{Owner: owner, Name: name, Total: total})
		}
	}
	return counters, next, err
}
