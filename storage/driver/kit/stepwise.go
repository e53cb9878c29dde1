package kit

import (
	"context"
	"slices"
	"time"

	"billet/model"
	"billet/storage"
)

// Steps is a database that can't change a post and its lists at once.
//
// Timestamps put the writes to one slug in order. On a list, the write with the
// higher one must win, whichever arrives last. Databases store them as "stamp".
type Steps interface {
	storage.Base
	// GetRecords returns the records of those slugs that ever had one.
	GetRecords(ctx context.Context, slugs []string) (map[string]Record, error)
	// SwapRecord stores r if the slug's timestamp is still old, 0 standing for no record.
	SwapRecord(ctx context.Context, slug string, old int64, r Record) (bool, error)
	AddToLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error
	RemoveFromLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error
}

// Record is what is stored under a slug. It outlives its post, so that the
// slug's timestamps never start again.
type Record struct {
	Post      *model.Post
	Timestamp int64
}

// Stepwise makes a Driver of Steps. A write
//
//  1. records its intent,
//  2. removes the list entries that the new version won't have,
//  3. swaps the record, which decides whether it happened,
//  4. adds the new version's entries.
//
// So no list ever shows what the record doesn't, and whoever finds the intent
// need only put the record, whichever it is, back on its lists.
type Stepwise struct{ Steps }

// nextTimestamp leaves room for step 2, which must beat the old record's entries
// and lose to those of any later one.
func nextTimestamp(old int64) int64 { return max(old+2, time.Now().UnixMicro()) }

// GetPosts implements Driver.
func (s *Stepwise) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	records, err := s.GetRecords(ctx, slugs)
	posts := make(map[string]model.Post, len(records))
	for slug, record := range records {
		if record.Post != nil {
			posts[slug] = *record.Post
		}
	}
	return posts, err
}

// PutPosts implements Driver.
func (s *Stepwise) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	applied := make([]bool, len(writes))
	// A swap also fails when a recovering client has raised the record's timestamp, so
	// writes go round again until they apply or meet another revision.
	for {
		var slugs []string
		for i, w := range writes {
			if !applied[i] {
				slugs = append(slugs, w.Slug())
			}
		}
		if len(slugs) == 0 {
			return applied, nil
		}
		records, err := s.GetRecords(ctx, slugs)
		if err != nil {
			return nil, err
		}
		var due []int
		var touched []storage.Unsettled
		for i, w := range writes {
			record := records[w.Slug()]
			if !applied[i] && record.rev() == w.OldRev() {
				due = append(due, i)
				touched = append(touched, storage.Unsettled{Slug: w.Slug(), Timestamp: record.Timestamp})
			}
		}
		if len(due) == 0 {
			return applied, nil
		}
		err = s.withIntent(ctx, touched, func() error {
			return storage.DoEach(ctx, due, func(ctx context.Context, i int) (err error) {
				applied[i], err = s.put(ctx, writes[i], records[writes[i].Slug()].Timestamp)
				return err
			})
		})
		if err != nil {
			return nil, err
		}
	}
}

func (r Record) rev() model.Revision {
	if r.Post == nil {
		return ""
	}
	return r.Post.Rev
}

func (s *Stepwise) put(ctx context.Context, w storage.PostWrite, timestamp int64) (bool, error) {
	if left := ListsLeft(w); len(left) > 0 {
		if err := s.RemoveFromLists(ctx, *w.Old, left, timestamp+1); err != nil {
			return false, err
		}
	}
	next := Record{w.New, nextTimestamp(timestamp)}
	swapped, err := s.SwapRecord(ctx, w.Slug(), timestamp, next)
	switch {
	case err != nil:
		return false, err
	case swapped:
		return true, s.addToOwnLists(ctx, next)
	}
	return false, s.settle(ctx, storage.Unsettled{Slug: w.Slug(), Timestamp: timestamp})
}

// ListsLeft returns the lists on which Old has an entry that New won't overwrite.
func ListsLeft(w storage.PostWrite) []model.List {
	if w.Old == nil {
		return nil
	}
	if w.New == nil || w.New.Cursor() != w.Old.Cursor() {
		return w.Old.Lists()
	}
	kept := w.New.Lists()
	return slices.DeleteFunc(w.Old.Lists(), func(list model.List) bool { return slices.Contains(kept, list) })
}

// RepairList implements storage.ListRepairer. Each slug is settled afterwards,
// in case a write has just made the same entry.
func (s *Stepwise) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	return storage.DoEach(ctx, strays, func(ctx context.Context, stray model.Head) error {
		records, err := s.GetRecords(ctx, []string{stray.Slug})
		if err != nil {
			return err
		}
		u := storage.Unsettled{Slug: stray.Slug, Timestamp: records[stray.Slug].Timestamp}
		return s.withIntent(ctx, []storage.Unsettled{u}, func() error {
			if err := s.RemoveFromLists(ctx, stray, []model.List{list}, nextTimestamp(u.Timestamp)-1); err != nil {
				return err
			}
			return s.settle(ctx, u)
		})
	})
}

// settle makes a slug's lists agree with its record. If the write that left
// them unsettled hasn't swapped yet, a new timestamp makes sure that it never will.
func (s *Stepwise) settle(ctx context.Context, u storage.Unsettled) error {
	for {
		records, err := s.GetRecords(ctx, []string{u.Slug})
		if err != nil {
			return err
		}
		record := records[u.Slug]
		if record.Timestamp != u.Timestamp {
			return s.addToOwnLists(ctx, record)
		}
		record.Timestamp = nextTimestamp(u.Timestamp)
		if _, err := s.SwapRecord(ctx, u.Slug, u.Timestamp, record); err != nil {
			return err
		}
	}
}

func (s *Stepwise) addToOwnLists(ctx context.Context, r Record) error {
	if r.Post == nil || len(r.Post.Lists()) == 0 {
		return nil
	}
	return s.AddToLists(ctx, r.Post.Head, r.Post.Lists(), r.Timestamp)
}

// Settle implements storage.Settler.
func (s *Stepwise) Settle(ctx context.Context, slugs []storage.Unsettled) error {
	return storage.DoEach(ctx, slugs, s.settle)
}

func (s *Stepwise) withIntent(ctx context.Context, slugs []storage.Unsettled, write func() error) error {
	return storage.WithIntent(ctx, s.Steps, storage.Intent{Begun: time.Now(), Save: slugs}, write)
}
