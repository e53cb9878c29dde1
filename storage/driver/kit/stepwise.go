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
// Stamps put the writes to one slug in order. On a list, the write with the
// higher stamp must win, whichever arrives last.
type Steps interface {
	storage.Base
	// GetRecords returns the records of those slugs that ever had one.
	GetRecords(ctx context.Context, slugs []string) (map[string]Record, error)
	// SwapRecord stores r if the slug's stamp is still old, 0 standing for no record.
	SwapRecord(ctx context.Context, slug string, old int64, r Record) (bool, error)
	AddToLists(ctx context.Context, head model.Head, lists []model.List, stamp int64) error
	RemoveFromLists(ctx context.Context, head model.Head, lists []model.List, stamp int64) error
}

// Record is what is stored under a slug. It outlives its post, so that the
// slug's stamps never start again.
type Record struct {
	Post      *model.Post
	Timestamp int64
}

// Stepwise makes a Driver of Steps. A write
//
//  1. records its intent,
//  2. leaves the places that the new version won't have,
//  3. swaps the record, which decides whether it happened,
//  4. takes the new version's places.
//
// So no list ever shows what the record doesn't, and whoever finds the intent
// need only put the record, whichever it is, back on its lists.
type Stepwise struct{ Steps }

// nextStamp leaves room for step 2, which must beat the old record's entries
// and lose to those of any later one.
func nextStamp(old int64) int64 { return max(old+2, time.Now().UnixMicro()) }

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
	// A swap also fails when a recovering client has restamped the record, so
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
			if record := records[w.Slug()]; !applied[i] && record.rev() == w.OldRev() {
				due, touched = append(due, i), append(touched, storage.Unsettled{Slug: w.Slug(), Timestamp: record.Timestamp})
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

func (s *Stepwise) put(ctx context.Context, w storage.PostWrite, stamp int64) (bool, error) {
	if left := ListsLeft(w); len(left) > 0 {
		if err := s.RemoveFromLists(ctx, *w.Old, left, stamp+1); err != nil {
			return false, err
		}
	}
	next := Record{w.New, nextStamp(stamp)}
	swapped, err := s.SwapRecord(ctx, w.Slug(), stamp, next)
	switch {
	case err != nil:
		return false, err
	case swapped:
		return true, s.enlist(ctx, next)
	}
	return false, s.settle(ctx, storage.Unsettled{Slug: w.Slug(), Timestamp: stamp})
}

// ListsLeft returns the lists on which Old has a place that New won't take over.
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

// RepairList implements ListRepairer. Each slug is settled afterwards, in case a write has just taken the place.
func (s *Stepwise) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	return storage.DoEach(ctx, strays, func(ctx context.Context, stray model.Head) error {
		records, err := s.GetRecords(ctx, []string{stray.Slug})
		if err != nil {
			return err
		}
		u := storage.Unsettled{Slug: stray.Slug, Timestamp: records[stray.Slug].Timestamp}
		return s.withIntent(ctx, []storage.Unsettled{u}, func() error {
			if err := s.RemoveFromLists(ctx, stray, []model.List{list}, nextStamp(u.Timestamp)-1); err != nil {
				return err
			}
			return s.settle(ctx, u)
		})
	})
}

// settle makes a slug's lists agree with its record. If the write that left
// them unsettled hasn't swapped yet, a new stamp makes sure that it never will.
func (s *Stepwise) settle(ctx context.Context, u storage.Unsettled) error {
	for {
		records, err := s.GetRecords(ctx, []string{u.Slug})
		if err != nil {
			return err
		}
		record := records[u.Slug]
		if record.Timestamp != u.Timestamp {
			return s.enlist(ctx, record)
		}
		record.Timestamp = nextStamp(u.Timestamp)
		if _, err := s.SwapRecord(ctx, u.Slug, u.Timestamp, record); err != nil {
			return err
		}
	}
}

func (s *Stepwise) enlist(ctx context.Context, r Record) error {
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
