package migrate

import (
	"context"
	"maps"

	"billet/storage"
)

type counterKey struct{ owner, name string }

// totalsOf returns all totals. There are five for each author, so they fit in memory.
func totalsOf(ctx context.Context, counters storage.Counters) (map[counterKey]int64, error) {
	totals := map[counterKey]int64{}
	return totals, storage.Walk(ctx, counters.ScanCounters, func(page []storage.Counter) error {
		for _, c := range page {
			if c.Total != 0 {
				totals[counterKey{c.Owner, c.Name}] = c.Total
			}
		}
		return nil
	})
}

// counterGap is a counter that differs, and by how much the second store is behind.
type counterGap struct {
	Difference
	counterKey
	behind int64
}

func counterGaps(ctx context.Context, first, second storage.Counters) (gaps []counterGap, total int, _ error) {
	both, err := storage.Each(ctx, []storage.Counters{first, second}, totalsOf)
	if err != nil {
		return nil, 0, err
	}
	all := maps.Clone(both[0])
	maps.Copy(all, both[1])
	for key := range all {
		gap := counterGap{Difference{Kind: "counter", Key: key.owner + "/" + key.name, How: Differs}, key, both[0][key] - both[1][key]}
		if both[0][key] == 0 {
			gap.How = OnlyInSecond
		} else if both[1][key] == 0 {
			gap.How = OnlyInFirst
		}
		if gap.behind != 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps, len(both[0]), nil
}

func closeGaps(ctx context.Context, to storage.Counters, gaps []counterGap) error {
	return storage.DoEach(ctx, gaps, func(ctx context.Context, gap counterGap) error {
		return to.Add(ctx, gap.name, []string{gap.owner}, gap.behind)
	})
}
