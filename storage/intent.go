package storage

import (
	"context"
	"errors"
	"time"

	"billet/model"
)

// Intents is the family that records changes of several writes until they are
// done. Each row is written once under a new key, and finding a deleted one
// again does no harm, so a driver may skip the conditions on them.
const Intents Family = "intent"

const intents = Table[intent](Intents)

// intent describes a change so that any client can finish it. Every step of
// finishing is conditional, so it may be run twice, late, or by two at once.
type intent struct {
	Begun time.Time `json:"begun"`

	Save   []unsettled `json:"save,omitempty"`
	Rename *renaming   `json:"rename,omitempty"`
	Delete *deleting   `json:"delete,omitempty"`

	Pair        *pairing     `json:"pair,omitempty"`
	File        *filing      `json:"file,omitempty"`
	DeleteAlbum *model.Album `json:"delete_album,omitempty"`
}

// abandonedAfter is when a writer is surely gone, whatever its clock said.
const abandonedAfter = time.Hour

// errNotYet keeps an intent whose writer may still take its first step.
var errNotYet = errors.New("the change may still be under way")

// intend records an intent, makes the change, and drops the record. After an
// error the record stays, for Recover to find.
func intend(ctx context.Context, d Base, what intent, change func() error) error {
	what.Begun = time.Now()
	record := intents.At("", model.NewID()).Put(what)
	if _, err := putRow(ctx, d, record); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	// The change is whole, so a record that can't be dropped is no failure.
	_, _ = putRow(ctx, d, RowWrite{Row: Row{RowKey: record.RowKey}, Old: record.Rev})
	return nil
}

// Recover finishes the changes that were cut off, whoever began them.
func (s *Store) Recover(ctx context.Context) error {
	return s.recover(ctx, func(intent) bool { return true })
}

func (s *Store) recover(ctx context.Context, chosen func(intent) bool) error {
	pending, err := intents.All(ctx, s.Driver, "")
	if err != nil {
		return err
	}
	var failures []error
	for _, item := range pending {
		if !chosen(item.Value) {
			continue
		}
		err := s.finish(ctx, item.Value)
		if errors.Is(err, errNotYet) {
			if time.Since(item.Value.Begun) < abandonedAfter {
				continue
			}
			err = nil
		}
		if err == nil {
			_, err = putRow(ctx, s.Driver, item.Delete())
		}
		if errors.Is(err, ErrUnavailable) || errors.Is(err, ErrDenied) || ctx.Err() != nil {
			return err
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (s *Store) finish(ctx context.Context, what intent) error {
	switch {
	case what.Rename != nil:
		_, err := s.finishRename(ctx, *what.Rename)
		return err
	case what.Delete != nil:
		_, err := s.finishDelete(ctx, *what.Delete)
		return err
	case what.Pair != nil:
		return s.finishPairing(ctx, *what.Pair)
	case what.File != nil:
		return s.finishFiling(ctx, *what.File, time.Since(what.Begun) >= abandonedAfter)
	case what.DeleteAlbum != nil:
		return s.finishAlbum(ctx, *what.DeleteAlbum)
	}
	return s.write(ctx, func(ctx context.Context, d Driver) error {
		if steps, ok := d.(*Stepwise); ok {
			return DoEach(ctx, what.Save, steps.settle)
		}
		return nil
	})
}

// keepRecovering lets a client that stays open mend what a dead one left.
func (s *Store) keepRecovering() {
	ticker := time.NewTicker(5 * time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-s.background.Done():
			return
		case <-ticker.C:
			_ = s.Recover(impatient(s.background)) // the next tick tries again
		}
	}
}
