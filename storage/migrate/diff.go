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
	ds, err := findDiffs(ctx, first, second, report)
	if err != nil {
		return err
	}
	for _, diff := range ds.posts {
		found(diff.difference())
	}
	for _, diff := range ds.rows {
		found(diff.difference())
	}
	for _, diff := range ds.counters {
		found(diff.Difference)
	}
	return nil
}

// diffs is all that two stores differ in.
type diffs struct {
	posts    []postDiff
	rows     []rowDiff
	counters []counterDiff
	// same counts the posts, rows and counters that are alike.
	same int
	// firstIDs and secondIDs have the ids of each store's posts.
	firstIDs, secondIDs map[string]bool
	// files has the posts of the files that differ.
	files fileOwners
}

// postDiff is one post or working copy, as each store has it. Either may be nil.
type postDiff struct{ first, second *model.Head }

// rowDiff is the same for a row. A chunk comes without its bytes.
type rowDiff struct{ first, second *storage.Row }

func (d postDiff) head() *model.Head { return cmp.Or(d.first, d.second) }
func (d rowDiff) row() *storage.Row  { return cmp.Or(d.first, d.second) }

// renamed reports whether the two stores have the post under two slugs.
func (d postDiff) renamed() bool {
	return d.first != nil && d.second != nil && d.first.Slug != d.second.Slug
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

func (d postDiff) difference() Difference {
	result := Difference{Kind: posts.name, Key: d.head().Slug, How: how(d.first, d.second)}
	if d.renamed() {
		result.SecondKey = d.second.Slug
	}
	return result
}

func (d rowDiff) difference() Difference {
	return Difference{Kind: rows.name, Key: rows.label(d.row().RowKey), How: how(d.first, d.second)}
}

// findDiffs reads all of both stores. Posts come first, so that the rows of each version that it sees are seen too.
func findDiffs(ctx context.Context, first, second *storage.Store, report storage.Report) (*diffs, error) {
	ds := &diffs{firstIDs: map[string]bool{}, secondIDs: map[string]bool{}, files: fileOwners{}}
	p := &progress{report: report}
	if err := posts.compare(ctx, first, second, p, ds.addPost); err != nil {
		return nil, err
	}
	if err := rows.compare(ctx, first, second, p, ds.addRow); err != nil {
		return nil, err
	}
	ds.posts = pairByID(ds.posts)
	slices.SortFunc(ds.rows, func(a, b rowDiff) int {
		x, y := a.row(), b.row()
		return cmp.Or(cmp.Compare(x.Family, y.Family), cmp.Compare(x.Owner, y.Owner), cmp.Compare(x.Key, y.Key))
	})
	counters, total, err := counterDiffs(ctx, first.Driver, second.Driver)
	ds.counters = counters
	ds.same += total
	for _, diff := range counters {
		if diff.How != OnlyInSecond {
			ds.same--
		}
	}
	return ds, err
}

// addPost takes what the two stores have under one slug.
func (ds *diffs) addPost(first, second *model.Post) {
	headOf := func(post *model.Post, ids map[string]bool) *model.Head {
		if post == nil {
			return nil
		}
		if !model.IsWorkingSlug(post.Slug) {
			ids[post.ID] = true
		}
		return new(post.Head)
	}
	a, b := headOf(first, ds.firstIDs), headOf(second, ds.secondIDs)
	switch {
	case a == nil || b == nil || (a.ID == b.ID && !posts.same(*first, *second)):
		ds.posts = append(ds.posts, postDiff{a, b})
	case a.ID != b.ID:
		ds.posts = append(ds.posts, postDiff{first: a}, postDiff{second: b})
	default:
		ds.same++
	}
}

func (ds *diffs) addRow(first, second *storage.Row) {
	if first != nil && second != nil && rows.same(*first, *second) {
		ds.same++
		return
	}
	for _, row := range []*storage.Row{first, second} {
		if row == nil {
			continue
		}
		if file := blog.FileOf(*row); file.ID != "" {
			ds.files[file.ID] = blog.PostIDOf(*row)
		}
		if blog.IsBulky(row.Family) {
			row.Value = nil
		}
	}
	ds.rows = append(ds.rows, rowDiff{first, second})
}

// pairByID joins the two halves of each post that the stores have under different slugs.
func pairByID(all []postDiff) []postDiff {
	slices.SortFunc(all, func(a, b postDiff) int {
		return cmp.Or(cmp.Compare(a.head().Slug, b.head().Slug), cmp.Compare(a.head().ID, b.head().ID))
	})
	lone := map[string]int{}
	for i, diff := range all {
		if diff.first == nil && !model.IsWorkingSlug(diff.second.Slug) {
			lone[diff.second.ID] = i
		}
	}
	for i, diff := range all {
		if diff.first == nil || diff.second != nil || model.IsWorkingSlug(diff.first.Slug) {
			continue
		}
		if other, ok := lone[diff.first.ID]; ok {
			all[i].second = all[other].second
			all[other].second = nil
			delete(lone, diff.first.ID)
		}
	}
	return slices.DeleteFunc(all, func(diff postDiff) bool { return diff == postDiff{} })
}

// compare calls visit with what each store has under each key, one call at a time.
func (k kind[K, V]) compare(
	ctx context.Context, first, second *storage.Store, p *progress, visit func(first, second *V),
) error {
	p.start("Comparing "+k.name+"s", 0)
	stopCounting := p.countInBackground(ctx, func(ctx context.Context) (int, error) { return k.count(ctx, first) })
	defer stopCounting()
	seen := map[K]bool{}
	visitBatch := func(keys []K, inFirst, inSecond map[K]V) {
		p.add(len(inFirst), func() {
			for _, key := range keys {
				a, b := k.lookUp(inFirst, key), k.lookUp(inSecond, key)
				if !seen[key] && (a != nil || b != nil) {
					seen[key] = true
					visit(a, b)
				}
			}
		})
	}
	err := k.inBatches(ctx, first, k.allKeys(first), func(ctx context.Context, b batch[K, V]) error {
		others, err := k.get(second.Driver, ctx, b.keys)
		if err != nil {
			return err
		}
		visitBatch(b.keys, b.found, others)
		return nil
	})
	if err != nil {
		return err
	}
	var rest []K
	scanSecond := k.allKeys(second)
	err = scanSecond(ctx, func(keys []K) error {
		rest = append(rest, slices.DeleteFunc(keys, func(key K) bool { return seen[key] })...)
		return nil
	})
	if err != nil {
		return err
	}
	// The first is asked for these too: its scan may have missed one that was being written.
	return k.inBatches(ctx, second, keysOf(rest), func(ctx context.Context, b batch[K, V]) error {
		others, err := k.get(first.Driver, ctx, b.keys)
		if err != nil {
			return err
		}
		visitBatch(b.keys, others, b.found)
		return nil
	})
}
