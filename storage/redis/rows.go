package redis

import (
	"context"
	_ "embed"
	"strconv"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
)

// A shelf has two hashes, of values and of revisions, and a sorted set of its
// keys. One more set names the rows of all shelves, for scans.

func (d *driver) shelfKeys(shelf string) []string {
	return []string{d.prefix + "rows:" + shelf, d.prefix + "revs:" + shelf, d.prefix + "keys:" + shelf, d.prefix + "allrows"}
}

//go:embed put_rows.lua
var putRowsSource string

var putRows = newScript(putRowsSource)

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	shelves := storage.ByShelf(writes)
	calls := make([]call, len(shelves))
	for s, shelf := range shelves {
		n := len(shelf.Indexes)
		args := make([]any, 1+4*n)
		args[0] = storage.Pair(shelf.Name, "")
		for j, i := range shelf.Indexes {
			w := writes[i]
			args[1+j], args[1+n+j], args[1+2*n+j], args[1+3*n+j] = w.Key, string(w.Old), string(w.Rev), w.Value
		}
		calls[s] = call{d.shelfKeys(shelf.Name), args}
	}
	replies, err := d.eval(ctx, putRows, calls)
	applied := make([]bool, len(writes))
	for s := 0; s < len(replies) && err == nil; s++ {
		var results []bool
		results, err = replies[s].BoolSlice()
		for j, result := range results {
			applied[shelves[s].Indexes[j]] = result
		}
	}
	return applied, err
}

// Each of these scripts ends by returning the key, revision and value of those rows in keys that exist.
var (
	getRows   = newScript(`local keys = ARGV` + returnRows)
	sliceRows = newScript(`local keys = redis.call(ARGV[1], KEYS[3], '(' .. ARGV[2], ARGV[3], 'LIMIT', 0, ARGV[4])` + returnRows)
)

// returnRows works in pieces, since unpack takes only so many.
const returnRows = `
local found, at = {}, 1
for first = 1, #keys, 1000 do
  local last = math.min(first + 999, #keys)
  local values = redis.call('HMGET', KEYS[1], unpack(keys, first, last))
  for i, rev in ipairs(redis.call('HMGET', KEYS[2], unpack(keys, first, last))) do
    if rev then found[at], found[at + 1], found[at + 2], at = keys[first + i - 1], rev, values[i], at + 3 end
  end
end
return found`

func parseRows(shelf string, reply *redis.Cmd) []storage.Row {
	parts, _ := reply.StringSlice()
	rows := make([]storage.Row, 0, len(parts)/3)
	for ; len(parts) >= 3; parts = parts[3:] {
		rows = append(rows, storage.Row{RowKey: storage.OnShelf(shelf, parts[0]), Rev: model.Revision(parts[1]), Value: []byte(parts[2])})
	}
	return rows
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	shelves := storage.ByShelf(keys)
	calls := make([]call, len(shelves))
	for s, shelf := range shelves {
		calls[s] = call{d.shelfKeys(shelf.Name), storage.Fields(shelf.Keys).Values()}
	}
	replies, err := d.eval(ctx, getRows, calls)
	rows := make(map[storage.RowKey]storage.Row, len(keys))
	for s, reply := range replies {
		for _, row := range parseRows(shelves[s].Name, reply) {
			rows[row.RowKey] = row
		}
	}
	return rows, err
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	shelf, args := r.At("").Shelf(), []any{"ZRANGEBYLEX", r.Start(), "+", r.Limit}
	if r.Reverse {
		args[0], args[2] = "ZREVRANGEBYLEX", "-"
	}
	replies, err := d.eval(ctx, sliceRows, []call{{d.shelfKeys(shelf), args}})
	if err != nil {
		return nil, err
	}
	return parseRows(shelf, replies[0]), nil
}

func (d *driver) ScanRows(ctx context.Context, token string) (versions []storage.Version[storage.RowKey], next string, _ error) {
	names, next, err := d.scanSet(ctx, "allrows", token)
	if err != nil {
		return nil, "", err
	}
	keys := make([]storage.RowKey, len(names))
	for i, name := range names {
		keys[i] = storage.OnShelf(storage.SplitPair(name))
	}
	shelves := storage.ByShelf(keys)
	revs := make([]*redis.SliceCmd, len(shelves))
	err = d.exec(ctx, func(pipe redis.Pipeliner) {
		for s, shelf := range shelves {
			revs[s] = pipe.HMGet(ctx, d.shelfKeys(shelf.Name)[1], shelf.Keys...)
		}
	})
	for s := 0; s < len(shelves) && err == nil; s++ {
		for j, stored := range revs[s].Val() {
			if rev, exists := stored.(string); exists {
				versions = append(versions, storage.Version[storage.RowKey]{Key: keys[shelves[s].Indexes[j]], Rev: model.Revision(rev)})
			}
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
