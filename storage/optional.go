package storage

import (
	"context"

	"billet/model"
)

// This file calls the methods that only some drivers have.

// Indexed reports whether searches use an index, rather than read the posts.
func (s *Store) Indexed(ctx context.Context) bool {
	driver, _ := s.Current().ready(ctx)
	_, ok := driver.(Indexer)
	return ok
}

// Index returns the store's search index, and whether it has one.
func (s *Store) Index(ctx context.Context) (Indexer, bool, error) {
	store, err := s.resolve(ctx)
	if err != nil {
		return nil, false, err
	}
	driver, err := store.ready(ctx)
	if err != nil {
		return nil, false, err
	}
	index, ok := driver.(Indexer)
	return timedIndex{store, index}, ok, nil
}

// timedIndex gives an index a deadline, and errors that are fit to show.
type timedIndex struct {
	store *Store
	index Indexer
}

func (t timedIndex) Candidates(
	ctx context.Context, prefixes []string, after model.Cursor, limit int,
) (slugs []string, err error) {
	err = t.store.timed(ctx, 5*readTime, func(ctx context.Context) (err error) {
		slugs, err = t.index.Candidates(ctx, prefixes, after, limit)
		return err
	})
	return slugs, err
}

// RepairList calls the driver if it is a ListRepairer. Any other has nothing to repair.
func (s *Store) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	return s.write(ctx, func(ctx context.Context, d Driver) error {
		if repairer, ok := d.(ListRepairer); ok {
			return repairer.RepairList(ctx, list, strays)
		}
		return nil
	})
}

// Settle calls the driver if it is a Settler. Any other leaves nothing unsettled.
func (s *Store) Settle(ctx context.Context, slugs []Unsettled) error {
	return s.write(ctx, func(ctx context.Context, d Driver) error {
		if settler, ok := d.(Settler); ok {
			return settler.Settle(ctx, slugs)
		}
		return nil
	})
}
