package migrate

import (
	"context"
	"slices"

	"billet/storage"
)

// How is the way in which two stores differ on something.
type How string

const (
	OnlyInFirst  How = "only in first"
	OnlyInSecond How = "only in second"
	Differs      How = "differs"
)

// Difference is a post, row or counter that two stores disagree on.
type Difference struct {
	Kind string `json:"kind"`
	Key  string `json:"key"`
	How  How    `json:"how"`
}

// Describe says it in a line, given the two stores' names.
func (d Difference) Describe(first, second string) string {
	return d.Kind + " " + d.Key + " " + map[How]string{OnlyInFirst: "is only in " + first, OnlyInSecond: "is only in " + second, Differs: "differs"}[d.How]
}

// Diff calls found for everything on which two stores differ.
func Diff(ctx context.Context, first, second *storage.Store, report storage.Report, found func(Difference)) error {
	t := &tally{report: report, found: found}
	if err := posts.diff(ctx, first, second, t); err != nil {
		return err
	}
	if err := rows.diff(ctx, first, second, t); err != nil {
		return err
	}
	gaps, _, err := counterGaps(ctx, first, second)
	for _, gap := range gaps {
		found(gap.Difference)
	}
	return err
}

func (s shape[K, V]) diff(ctx context.Context, first, second *storage.Store, t *tally) error {
	total, err := s.count(ctx, first)
	if err != nil {
		return err
	}
	t.start("Comparing "+s.name+"s", total)
	shared := 0
	err = s.inBatches(ctx, first, s.all(first), func(ctx context.Context, b batch[K, V]) error {
		others, err := s.get(second.Driver, ctx, b.keys)
		var differences []Difference
		for key, value := range b.found {
			if other, ok := others[key]; !ok {
				differences = append(differences, Difference{s.name, s.label(key), OnlyInFirst})
			} else if !s.same(value, other) {
				differences = append(differences, Difference{s.name, s.label(key), Differs})
			}
		}
		if err == nil {
			t.add(len(b.keys), differences, func() { shared += len(others) })
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.extras(ctx, first, second, shared, func(_ context.Context, keys []K) error {
		for _, key := range keys {
			t.add(0, []Difference{{s.name, s.label(key), OnlyInSecond}}, func() {})
		}
		return nil
	})
}

// extras visits the keys that only the second store has, given how many the two share.
func (s shape[K, V]) extras(ctx context.Context, first, second *storage.Store, shared int, visit func(context.Context, []K) error) error {
	if n, err := s.count(ctx, second); err != nil || n == shared {
		return err
	}
	return s.inBatches(ctx, first, s.all(second), func(ctx context.Context, b batch[K, V]) error {
		return visit(ctx, slices.DeleteFunc(b.keys, func(key K) bool { _, found := b.found[key]; return found }))
	})
}

// Empty reports whether a store holds nothing of a blog.
func Empty(ctx context.Context, store *storage.Store) (bool, error) {
	if none, err := posts.none(ctx, store); !none {
		return false, err
	}
	if none, err := rows.none(ctx, store); !none {
		return false, err
	}
	totals, err := counters(ctx, store)
	return len(totals) == 0 && err == nil, err
}

func (s shape[K, V]) none(ctx context.Context, store *storage.Store) (bool, error) {
	for token := ""; ; {
		versions, next, err := s.scan(store.Driver, ctx, token)
		if found := slices.ContainsFunc(versions, s.belongs); found || err != nil || next == "" {
			return !found && err == nil, err
		}
		token = next
	}
}
