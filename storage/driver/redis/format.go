package redis

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"billet/storage/driver/kit"
)

const format = 2

// Exists also looks for posts and rows, since a server that evicts keys may have dropped the format.
func (d *driver) Exists(ctx context.Context) (bool, error) {
	found, err := d.client.Exists(ctx, append(d.rowKeys(), d.prefix+"format", d.prefix+"slugs")...).Result()
	if found > 0 || err != nil {
		return found > 0, explain(err)
	}
	slugs, _, err := d.checkIndex(ctx, "slugs", "post:")
	return len(slugs) > 0, err
}

func (d *driver) Prepare(ctx context.Context) error {
	// One round trip tells the format, and whether the rows' index needs a closer look.
	var stored *redis.StringCmd
	var rows, indexed *redis.IntCmd
	err := d.exec(ctx, func(pipe redis.Pipeliner) {
		stored = pipe.Get(ctx, d.prefix+"format")
		rows, indexed = pipe.HLen(ctx, d.rowsKey()), pipe.ZCard(ctx, d.rowIndexKey())
	})
	found := 0
	if err == nil {
		found, err = stored.Int()
	}
	switch {
	case errors.Is(err, redis.Nil): // a new blog, or one of either format that has lost the key
		err = d.gatherRows(ctx)
		if _, readOnly := errors.AsType[unsafeError](err); readOnly {
			return nil
		}
	case err != nil:
		return explain(err)
	case found == 1:
		err = d.gatherRows(ctx)
	default:
		err = kit.CheckFormat(found, format)
	}
	if err != nil || rows.Val() == indexed.Val() {
		return err
	}
	_ = d.repairRowIndex(ctx) // a client that may not write can read without it
	return nil
}

// gatherRow moves a row out of its partition's values, revisions and keys, unless another client has.
const gatherRow = `
local rows, index, names, values, revs, keys = unpack(KEYS)
local name, key = unpack(ARGV)
local rev = redis.call('HGET', revs, key)
if rev and redis.call('HSETNX', rows, name, rev .. '\0' .. redis.call('HGET', values, key)) == 1 then
  redis.call('ZADD', index, 0, name .. '\0' .. rev)
end
redis.call('HDEL', values, key) redis.call('HDEL', revs, key) redis.call('ZREM', keys, key)
return redis.call('ZREM', names, name)`

// gatherRows takes a blog from format 1, in which each partition had keys of its
// own, to format 2. Any client can finish it.
func (d *driver) gatherRows(ctx context.Context) error {
	for {
		names, _, err := d.scanSet(ctx, "allrows", "")
		if err != nil {
			return err
		}
		if len(names) == 0 {
			return d.write(ctx, func(pipe redis.Pipeliner) { pipe.Set(ctx, d.prefix+"format", 2, 0) })
		}
		err = d.write(ctx, func(pipe redis.Pipeliner) {
			for _, name := range names {
				partition, key := kit.SplitKey(name)
				keys := append(d.rowKeys(), d.prefix+"allrows",
					d.prefix+"rows:"+partition, d.prefix+"revs:"+partition, d.prefix+"keys:"+partition)
				pipe.Eval(ctx, gatherRow, keys, name, key)
			}
		})
		if err != nil {
			return err
		}
	}
}
