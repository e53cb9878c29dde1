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
	err := storage.Walk(ctx, counters.ScanCounters, func(page []storage.Counter) error {
		for _, c := range page {
			if c.Total != 0 {
				totals[counterKey{c.Owner, c.Name}] = c.Total
			}
		}
		return nil
	})
	return totals, err
}

// counterDiff is a counter that differs, and by how much the second store is behind.
type counterDiff struct {
	Difference
	counterKey
	behind int64
}

func counterDiffs(ctx context.Context, first, second storage.Counters) (diffs []counterDiff, total int, _ error) {
	both, err := storage.Each(ctx, []storage.Counters{first, second}, totalsOf)
	if err != nil {
		return nil, 0, err
	}
	inFirst, inSecond := both[0], both[1]
	all := maps.Clone(inFirst)
	maps.Copy(all, inSecond)
	for key := range all {
		behind := inFirst[key] - inSecond[key]
		if behind == 0 {
			continue
		}
		d := Difference{Kind: "counter", Key: key.owner + "/" + key.name, How: Differs}
		if inFirst[key] == 0 {
			d.How = OnlyInSecond
		} else if inSecond[key] == 0 {
			d.How = OnlyInFirst
		}
		diffs = append(diffs, counterDiff{Difference: d, counterKey: key, behind: behind})
	}
	return diffs, len(inFirst), nil
}

func evenOutCounters(ctx context.Context, to storage.Counters, diffs []counterDiff) error {
	return storage.DoEach(ctx, diffs, func(ctx context.Context, diff counterDiff) error {
		return to.Add(ctx, diff.name, []string{diff.owner}, diff.behind)
	})
}
