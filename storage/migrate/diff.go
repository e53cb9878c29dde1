package migrate

import (
	"cmp"
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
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
	// SecondKey is the post's slug in the second store, if that is another.
	SecondKey string `json:"second_key,omitempty"`
}

// Describe says it in a line, given the two stores' names.
func (d Difference) Describe(first, second string) string {
	thing := d.Kind + " " + d.Key
	switch {
	case d.How == OnlyInFirst:
		return thing + " is only in " + first
	case d.How == OnlyInSecond:
		return thing + " is only in " + second
	case d.SecondKey != "":
		return thing + " differs: in " + second + " it is " + d.SecondKey
	}
	return thing + " differs"
}

// Diff calls found for everything on which two stores differ. A post is known by its id.
func Diff(ctx context.Context, first, second *storage.Store, report storage.Report, found func(Difference)) error {
	g, err := findGaps(ctx, first, second, report)
	if err != nil {
		return err
	}
	for _, gap := range g.posts {
		found(gap.difference())
	}
	for _, gap := range g.rows {
		found(gap.difference())
	}
	for _, gap := range g.counters {
		found(gap.Difference)
	}
	return nil
}

// gaps is all that two stores differ in.
type gaps struct {
	posts    []postGap
	rows     []rowGap
	counters []counterGap
	// same counts the posts, rows and counters that are alike.
	same int
	// firstIDs and secondIDs have the ids of each store's posts.
	firstIDs, secondIDs map[string]bool
	// files has the posts of the files that differ.
	files fileOwners
}

// postGap is one post or working copy, as each store has it. Either may be nil.
type postGap struct{ first, second *model.Head }

// rowGap is the same for a row. A chunk comes without its bytes.
type rowGap struct{ first, second *storage.Row }

func (g postGap) head() *model.Head { return cmp.Or(g.first, g.second) }
func (g rowGap) row() *storage.Row  { return cmp.Or(g.first, g.second) }

// renamed reports whether the two stores have the post under two slugs.
func (g postGap) renamed() bool {
	return g.first != nil && g.second != nil && g.first.Slug != g.second.Slug
}

func how[V any](first, second *V) How {
	switch {
	case second == nil:
		return OnlyInFirst
	case first == nil:
		return OnlyInSecond
	}
	return Differs
}

func (g postGap) difference() Difference {
	d := Difference{Kind: posts.name, Key: g.head().Slug, How: how(g.first, g.second)}
	if g.renamed() {
		d.SecondKey = g.second.Slug
	}
	return d
}

func (g rowGap) difference() Difference {
	return Difference{Kind: rows.name, Key: rows.label(g.row().RowKey), How: how(g.first, g.second)}
}

// findGaps reads all of both stores. Posts come first, so that the rows of each version that it sees are seen too.
func findGaps(ctx context.Context, first, second *storage.Store, report storage.Report) (*gaps, error) {
	g := &gaps{firstIDs: map[string]bool{}, secondIDs: map[string]bool{}, files: fileOwners{}}
	t := &tally{report: report}
	if err := posts.compare(ctx, first, second, t, g.addPost); err != nil {
		return nil, err
	}
	if err := rows.compare(ctx, first, second, t, g.addRow); err != nil {
		return nil, err
	}
	g.posts = pairByID(g.posts)
	slices.SortFunc(g.rows, func(a, b rowGap) int {
		x, y := a.row(), b.row()
		return cmp.Or(cmp.Compare(x.Family, y.Family), cmp.Compare(x.Owner, y.Owner), cmp.Compare(x.Key, y.Key))
	})
	counters, total, err := counterGaps(ctx, first.Driver, second.Driver)
	g.counters, g.same = counters, g.same+total
	for _, gap := range counters {
		if gap.How != OnlyInSecond {
			g.same--
		}
	}
	return g, err
}

// addPost takes what the two stores have under one slug.
func (g *gaps) addPost(first, second *model.Post) {
	headOf := func(post *model.Post, ids map[string]bool) *model.Head {
		if post == nil {
			return nil
		}
		if !model.IsWorkingSlug(post.Slug) {
			ids[post.ID] = true
		}
		return new(post.Head)
	}
	a, b := headOf(first, g.firstIDs), headOf(second, g.secondIDs)
	switch {
	case a == nil || b == nil || a.ID == b.ID && !posts.same(*first, *second):
		g.posts = append(g.posts, postGap{a, b})
	case a.ID != b.ID:
		g.posts = append(g.posts, postGap{first: a}, postGap{second: b})
	default:
		g.same++
	}
}

func (g *gaps) addRow(first, second *storage.Row) {
	if first != nil && second != nil && rows.same(*first, *second) {
		g.same++
		return
	}
	for _, row := range []*storage.Row{first, second} {
		if row == nil {
			continue
		}
		if file := blog.FileOf(*row); file.ID != "" {
			g.files[file.ID] = blog.PostIDOf(*row)
		}
		if blog.IsBulky(row.Family) {
			row.Value = nil
		}
	}
	g.rows = append(g.rows, rowGap{first, second})
}

// pairByID joins the two halves of each post that the stores have under different slugs.
func pairByID(all []postGap) []postGap {
	slices.SortFunc(all, func(a, b postGap) int {
		return cmp.Or(cmp.Compare(a.head().Slug, b.head().Slug), cmp.Compare(a.head().ID, b.head().ID))
	})
	lone := map[string]int{}
	for i, gap := range all {
		if gap.first == nil && !model.IsWorkingSlug(gap.second.Slug) {
			lone[gap.second.ID] = i
		}
	}
	for i, gap := range all {
		if gap.first == nil || gap.second != nil || model.IsWorkingSlug(gap.first.Slug) {
			continue
		}
		if other, ok := lone[gap.first.ID]; ok {
			all[i].second, all[other].second = all[other].second, nil
			delete(lone, gap.first.ID)
		}
	}
	return slices.DeleteFunc(all, func(gap postGap) bool { return gap == postGap{} })
}

// compare calls visit with what each store has under each key, one call at a time.
func (s shape[K, V]) compare(ctx context.Context, first, second *storage.Store, t *tally, visit func(first, second *V)) error {
	t.start("Comparing "+s.name+"s", 0)
	defer t.expect(ctx, func(ctx context.Context) (int, error) { return s.count(ctx, first) })()
	seen := map[K]bool{}
	visitBatch := func(keys []K, inFirst, inSecond map[K]V) {
		t.add(len(inFirst), func() {
			for _, key := range keys {
				a, b := s.lookUp(inFirst, key), s.lookUp(inSecond, key)
				if !seen[key] && (a != nil || b != nil) {
					seen[key] = true
					visit(a, b)
				}
			}
		})
	}
	err := s.inBatches(ctx, first, s.all(first), func(ctx context.Context, b batch[K, V]) error {
		others, err := s.get(second.Driver, ctx, b.keys)
		if err == nil {
			visitBatch(b.keys, b.found, others)
		}
		return err
	})
	if err != nil {
		return err
	}
	var rest []K
	err = s.all(second)(ctx, func(keys []K) error {
		rest = append(rest, slices.DeleteFunc(keys, func(key K) bool { return seen[key] })...)
		return nil
	})
	if err != nil {
		return err
	}
	// The first is asked for these too: its scan may have missed one that was being written.
	return s.inBatches(ctx, second, feedOf(rest), func(ctx context.Context, b batch[K, V]) error {
		others, err := s.get(first.Driver, ctx, b.keys)
		if err == nil {
			visitBatch(b.keys, others, b.found)
		}
		return err
	})
}
