package redis

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"billet/storage"
)

// Each owner has a hash of counters, and a sorted set names the owners.

func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	return d.write(ctx, func(pipe redis.Pipeliner) {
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
	owners, next, err := d.scanOwners(ctx, token)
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

func (d *driver) scanOwners(ctx context.Context, token string) (owners []string, next string, err error) {
	if token == "" {
		owners, trusted, err := d.checkIndex(ctx, "counted", "counters:")
		if !trusted || err != nil {
			return owners, "", err
		}
	}
	return d.scanSet(ctx, "counted", token)
}
