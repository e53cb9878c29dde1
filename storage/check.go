package storage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"billet/model"
)

// Problem is something that disagrees with the posts or with other rows.
type Problem struct {
	What     string `json:"problem"`
	Repaired bool   `json:"repaired"`
	// repair is nil if there is no way.
	repair func(context.Context) error
}

// Check holds the lists, their sizes and the rows against the posts, and with
// repair mends what it can.
func (s *Store) Check(ctx context.Context, repair bool, report Report) ([]Problem, error) {
	problems, err := s.inspect(ctx, report)
	if len(problems) > 0 && err == nil {
		// A write that was under way looks like damage, but not twice.
		first := problems
		problems, err = s.inspect(ctx, report)
		seen := map[string]bool{}
		for _, p := range first {
			seen[p.What] = true
		}
		problems = slices.DeleteFunc(problems, func(p Problem) bool { return !seen[p.What] })
	}
	for i := 0; repair && i < len(problems) && err == nil; i++ {
		if report.At("Repairing", i, len(problems)); problems[i].repair != nil {
			err = problems[i].repair(ctx)
			problems[i].Repaired = err == nil
		}
	}
	return problems, err
}

type inspection struct {
	*Store
	problems []Problem
	// due has, for each list, the revision of each place that it should have.
	due map[model.List]map[model.Cursor]model.Revision
	ids map[string]bool
}

func (in *inspection) found(repair func(context.Context) error, format string, args ...any) {
	in.problems = append(in.problems, Problem{What: fmt.Sprintf(format, args...), repair: repair})
}

func (s *Store) inspect(ctx context.Context, report Report) ([]Problem, error) {
	in := &inspection{Store: s, due: map[model.List]map[model.Cursor]model.Revision{}, ids: map[string]bool{}}
	if err := s.Recover(impatient(ctx)); err != nil {
		return nil, err
	}
	err := s.walkPosts(ctx, func(post model.Post) {
		in.ids[post.ID] = true
		for _, list := range post.Lists() {
			if in.due[list] == nil {
				in.due[list] = map[model.Cursor]model.Revision{}
			}
			in.due[list][post.Cursor()] = post.Rev
		}
		report.At("Reading posts", len(in.ids), 0)
	})
	if err != nil {
		return nil, err
	}
	sizes, err := s.Driver.Sizes(ctx, "")
	lists := slices.Concat(slices.Collect(maps.Keys(sizes)), slices.Collect(maps.Keys(in.due)))
	slices.Sort(lists)
	lists = slices.Compact(lists)
	for i := 0; i < len(lists) && err == nil; i++ {
		report.At("Checking lists", i, len(lists))
		err = in.list(ctx, lists[i], sizes[lists[i]])
	}
	if report.At("Checking rows", 0, 0); err == nil {
		err = in.rows(ctx)
	}
	return in.problems, err
}

// walkPosts visits every stored post, in no order.
func (s *Store) walkPosts(ctx context.Context, visit func(model.Post)) error {
	return Walk(ctx, s.Driver.ScanPosts, func(versions []Version[string]) error {
		for batch := range slices.Chunk(Keys(versions), 100) {
			posts, err := s.Driver.GetPosts(ctx, batch)
			if err != nil {
				return err
			}
			for _, post := range posts {
				visit(post)
			}
		}
		return nil
	})
}

func (in *inspection) list(ctx context.Context, list model.List, size int) error {
	due, want := in.due[list], len(in.due[list])
	for r := (Range{Lists: []model.List{list}, Limit: 500}); ; {
		heads, err := in.Driver.Page(ctx, r)
		if err != nil {
			return err
		}
		for _, head := range heads {
			r.From = head.Cursor()
			if rev, ok := due[r.From]; !ok {
				in.found(in.mend(list, head), "the list %s has %s, which doesn't belong there", list, head.Slug)
			} else if rev != head.Rev {
				in.found(in.rewrite(head.Slug), "the list %s has an old version of %s", list, head.Slug)
			}
			delete(due, r.From)
		}
		if len(heads) < r.Limit {
			break
		}
	}
	for _, place := range slices.SortedFunc(maps.Keys(due), model.Cursor.Compare) {
		in.found(in.rewrite(place.Slug), "the list %s lacks %s", list, place.Slug)
	}
	if size != want || len(due) > 0 {
		in.found(in.mend(list), "the list %s has %d posts and counts %d, but should have %d", list, want-len(due), size, want)
	}
	return nil
}

func (in *inspection) mend(list model.List, strays ...model.Head) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := in.admit(ctx, false); err != nil {
			return err
		}
		err := in.call(ctx, WriteTime, func(ctx context.Context, d Driver) error {
			if mender, ok := d.(Mender); ok {
				return mender.Mend(ctx, list, strays)
			}
			return nil
		})
		for i := 0; i < len(strays) && err == nil; i++ {
			err = in.rewrite(strays[i].Slug)(ctx)
		}
		return err
	}
}

// rewrite stores a post again as it is, which puts it on its lists.
func (in *inspection) rewrite(slug string) func(context.Context) error {
	return func(ctx context.Context) error {
		post, err := in.stored(ctx, slug)
		if post.Rev != "" && err == nil {
			_, err = putPost(ctx, in.Driver, PostWrite{&post.Head, &post})
		}
		return err
	}
}

func (in *inspection) rows(ctx context.Context) error {
	var owning []RowKey
	chunksOf, orphaned, related := map[string]int{}, map[string]bool{}, map[pairing]bool{}
	err := Walk(ctx, in.Driver.ScanRows, func(versions []Version[RowKey]) error {
		for _, key := range Keys(versions) {
			switch key.Family {
			case chunks:
				chunksOf[key.Owner]++
			case Family(attachments), Family(photos):
				owning = append(owning, key)
			case Family(comments):
				orphaned[key.Owner] = !in.ids[key.Owner]
			case Family(relations):
				related[pairOf(key.Owner, key.Key)] = true
			case Family(pairs):
				a, b, _ := strings.Cut(key.Owner, " ")
				related[pairOf(a, b)] = true
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for id, orphan := range orphaned {
		if orphan {
			in.found(func(ctx context.Context) error { return in.purge(ctx, id) }, "there are comments on the post %s, which is gone", id)
		}
	}
	for p := range related {
		if writes, err := in.pairWrites(ctx, p); err != nil {
			return err
		} else if writes != nil {
			in.found(func(ctx context.Context) error { return in.listPair(ctx, p) }, "%s and %s are listed otherwise than they stand", p.Handles[0], p.Handles[1])
		}
	}
	rows, err := in.Driver.GetRows(ctx, owning)
	for key, row := range rows {
		if photo, err := photos.Decode(row); err != nil { // an attachment names its file as a photo does
			in.found(nil, "%v", err)
		} else if file := photo.Value.File; chunksOf[file.ID] != len(chunkKeys(file)) {
			in.found(nil, "the %s %s of %s lacks some of its bytes", key.Family, key.Key, key.Owner)
		}
	}
	return err
}
