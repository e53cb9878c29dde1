package storage

import (
	"context"
	"time"

	"billet/model"
)

// Intents is the family that records changes of several writes until they are
// done. Each row is written once under a new key, and finding a deleted one
// again does no harm, so a driver may skip the conditions on them.
const Intents Family = "intent"

// Intent is the part of a row of Intents that a driver may write. Package blog adds its own kinds of change.
type Intent struct {
	Begun time.Time   `json:"begun"`
	Save  []Unsettled `json:"save,omitempty"`
}

// Unsettled is a slug whose lists may disagree with the post that was stored at Timestamp or after it.
type Unsettled struct {
	Slug      string `json:"slug"`
	Timestamp int64  `json:"stamp"`
}

// Settler is a Driver that writes a post and its lists in several steps.
type Settler interface {
	// Settle makes the lists agree with the posts again.
	Settle(ctx context.Context, slugs []Unsettled) error
}

// WithIntent records an intent, makes the change, and drops the record. After
// an error the record stays, for a Recovery to find.
func WithIntent[T any](ctx context.Context, d Base, intent T, change func() error) error {
	record := Table[T](Intents).At("", model.NewID()).Put(intent)
	if _, err := PutRow(ctx, d, record); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	// The change is whole, so a record that can't be dropped is no failure.
	_, _ = PutRow(ctx, d, RowWrite{Row: Row{RowKey: record.RowKey}, Old: record.Rev})
	return nil
}

// Recovery finishes the changes that a store's Intents record. That takes the
// blog's rules, so whoever dials a store passes blog.Recover. The store runs it
// when it connects, and then every recoveryInterval.
type Recovery func(context.Context, *Store) error

const recoveryInterval = 5 * time.Second

// Recover finishes the changes that were cut off, whoever began them.
func (s *Store) Recover(ctx context.Context) error { return s.recovery(ctx, s) }

// keepRecovering lets a client that stays open finish what a dead one left.
func (s *Store) keepRecovering() {
	ticker := time.NewTicker(recoveryInterval)
	defer ticker.Stop()
	for {
		select {
		case <-s.background.Done():
			return
		case <-ticker.C:
			_ = s.Recover(NoWait(s.background)) // the next tick tries again
		}
	}
}
