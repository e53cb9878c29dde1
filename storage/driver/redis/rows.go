package redis

import (
	"context"
	_ "embed"
	"errors"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
)

// One hash has every row's revision and value, by name. Its index is a sorted
// set of names and revisions, in which the rows of a partition lie together.

// nul comes before the revision in the index and after it in the hash. No name
// holds it, and it sorts before all else.
const nul = "\x00"

func (d *driver) rowsKey() string     { return d.prefix + "rows" }
func (d *driver) rowIndexKey() string { return d.prefix + "rowindex" }

// rowKeys are the KEYS of every script on rows.
func (d *driver) rowKeys() []string { return []string{d.rowsKey(), d.rowIndexKey()} }

func parseRow(key storage.RowKey, stored string) storage.Row {
	rev, value, _ := strings.Cut(stored, nul)
	return storage.Row{RowKey: key, Rev: model.Revision(rev), Value: []byte(value)}
}

//go:embed put_rows.lua
var putRows string

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	args := make([]string, 0, 4*len(writes))
	for _, w := range writes {
		args = append(args, document.RowID(w.RowKey), string(w.Old), string(w.Rev), string(w.Rev)+nul+string(w.Value))
	}
	return d.eval(ctx, d.write, putRows, d.rowKeys(), args...).BoolSlice()
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	var reply *redis.SliceCmd
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		reply = pipe.HMGet(ctx, d.rowsKey(), document.RowIDs(keys)...)
	})
	if err != nil {
		return nil, err
	}
	rows := make(map[storage.RowKey]storage.Row, len(keys))
	for i, value := range reply.Val() {
		if stored, exists := value.(string); exists {
			rows[keys[i]] = parseRow(keys[i], stored)
		}
	}
	return rows, nil
}

// sliceRows runs a command on the index, and returns each name with what is stored there.
const sliceRows = ifRowsIndexed + `
local found = {}
for i, member in ipairs(redis.call(ARGV[1], KEYS[2], '(' .. ARGV[2], '(' .. ARGV[3], 'LIMIT', 0, ARGV[4])) do
  local name = string.sub(member, 1, string.find(member, '\0', 1, true) - 1)
  found[2 * i - 1], found[2 * i] = name, redis.call('HGET', KEYS[1], name)
end
return found`

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	low, high := document.RowBounds(r)
	low += nul + separator // past any revision of that row
	command := "ZRANGEBYLEX"
	start := low
	end := high
	if r.Reverse {
		command = "ZREVRANGEBYLEX"
		start = high
		end = low
	}
	parts, err := d.eval(ctx, d.exec, sliceRows, d.rowKeys(), command, start, end, strconv.Itoa(r.Limit)).StringSlice()
	if errors.Is(err, redis.Nil) {
		return d.sliceUnindexed(ctx, r)
	}
	rows := make([]storage.Row, len(parts)/2)
	for i := range rows {
		rows[i] = parseRow(document.RowKey(parts[2*i]), parts[2*i+1])
	}
	return rows, err
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	if token == "" {
		indexed, err := d.rowsIndexed(ctx)
		if err != nil {
			return nil, "", err
		}
		if !indexed {
			versions, err := d.scanUnindexed(ctx)
			return versions, "", err
		}
	}
	return scanVersions(ctx, d, "rowindex", nul, token, document.RowKey)
}
