package blog

import (
	"context"
	"errors"
	"time"

	"billet/model"
	"billet/storage"
)

const intents = storage.Table[intent](storage.Intents)

// intent describes a change so that any client can finish it. Every step of
// finishing is conditional, so it may be run twice, late, or by two at once.
type intent struct {
	storage.Intent

	Rename *renaming `json:"rename,omitempty"`
	Delete *deleting `json:"delete,omitempty"`

	Pair        *pairing     `json:"pair,omitempty"`
	File        *fileChange  `json:"file,omitempty"`
	DeleteAlbum *model.Album `json:"delete_album,omitempty"`
}

// abandonedAfter is when a writer is surely gone, whatever its clock said.
const abandonedAfter = time.Hour

func (i intent) abandoned() bool { return time.Since(i.Begun) >= abandonedAfter }

// errNotYet keeps an intent whose writer may still take its first step.
var errNotYet = errors.New("the change may still be under way")

// withIntent records an intent while a change is made.
func withIntent(ctx context.Context, d storage.Base, what intent, apply func() error) error {
	what.Begun = time.Now()
	return storage.WithIntent(ctx, d, what, apply)
}

// Recover finishes the changes that were cut off, whoever began them. It is
// the storage.Recovery that every store is dialled with.
func Recover(ctx context.Context, store *storage.Store) error {
	s := &blogStore{store}
	return s.finishIntents(ctx, func(intent) bool { return true })
}

func (s *blogStore) finishIntents(ctx context.Context, chosen func(intent) bool) error {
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
		notYet := errors.Is(err, errNotYet)
		if notYet && !item.Value.abandoned() {
			continue
		}
		if notYet || err == nil {
			_, err = storage.PutRow(ctx, s.Driver, item.Delete())
		}
		if errors.Is(err, storage.ErrUnavailable) || errors.Is(err, storage.ErrDenied) || ctx.Err() != nil {
			return err
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (s *blogStore) finish(ctx context.Context, what intent) error {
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
		return s.finishFileChange(ctx, *what.File, what.abandoned())
	case what.DeleteAlbum != nil:
		return s.finishDeleteAlbum(ctx, *what.DeleteAlbum)
	}
	return s.Settle(ctx, what.Save)
}
