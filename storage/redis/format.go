package redis

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"billet/storage"
)

const format = 2

// Exists also looks for posts and rows, since a server that evicts keys may have dropped the format.
func (d *driver) Exists(ctx context.Context) (bool, error) {
	found, err := d.client.Exists(ctx, d.prefix+"format", d.prefix+"slugs", d.prefix+"rowindex").Result()
	return found > 0, explain(err)
}

func (d *driver) Prepare(ctx context.Context) error {
	found, err := d.client.Get(ctx, d.prefix+"format").Int()
	switch {
	case errors.Is(err, redis.Nil):
		return explain(d.client.SetNX(ctx, d.prefix+"format", format, 0).Err())
	case err != nil:
		return explain(err)
	case found == 1:
		return d.gatherRows(ctx)
	}
	return storage.CheckFormat(found, format)
}

// gatherRow moves a row out of its shelf's values, revisions and keys, unless another client has.
const gatherRow = `
local rows, index, names, values, revs, keys = unpack(KEYS)
local name, key = unpack(ARGV)
local rev = redis.call('HGET', revs, key)
if rev and redis.call('HSETNX', rows, name, rev .. '\0' .. redis.call('HGET', values, key)) == 1 then
  redis.call('ZADD', index, 0, name .. '\0' .. rev)
end
redis.call('HDEL', values, key) redis.call('HDEL', revs, key) redis.call('ZREM', keys, key)
return redis.call('ZREM', names, name)`

// gatherRows takes a blog from format 1, in which each shelf had keys of its
// own, to format 2. Any client can finish it.
func (d *driver) gatherRows(ctx context.Context) error {
	for {
		names, _, err := d.scanSet(ctx, "allrows", "")
		if err != nil {
			return err
		} else if len(names) == 0 {
			return explain(d.client.Set(ctx, d.prefix+"format", 2, 0).Err())
		}
		err = d.exec(ctx, func(pipe redis.Pipeliner) {
			for _, name := range names {
				shelf, key := storage.SplitPair(name)
				keys := append(d.rowKeys(), d.prefix+"allrows", d.prefix+"rows:"+shelf, d.prefix+"revs:"+shelf, d.prefix+"keys:"+shelf)
				pipe.Eval(ctx, gatherRow, keys, name, key)
			}
		})
		if err != nil {
			return err
		}
	}
}
