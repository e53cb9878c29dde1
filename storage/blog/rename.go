package blog

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage"
)

// renaming is the intent to give a post another slug. That changes two keys, so it goes
// through a revision in transit, which is on no list and which Get never returns:
//
//  1. the new slug is reserved, with the new text;
//  2. the post under the old slug is swapped for a stub. If that applies, the rename has happened;
//  3. the redirect and the current slug are written;
//  4. the new slug takes its real revision, and the stub goes.
type renaming struct {
	ID     string         `json:"id"`
	From   string         `json:"from"`
	To     string         `json:"to"`
	OldRev model.Revision `json:"old_revision"`
	NewRev model.Revision `json:"new_revision"`
}

const (
	// redirects gives the id of the post that left a slug. Owner: none. Key: the slug.
	redirects = storage.Table[string]("redirect")
	// currentSlugs gives the slug of a post that was renamed. Owner: its id.
	currentSlugs = storage.Table[string]("home")
)

func (s *blogStore) rename(ctx context.Context, old model.Head, next model.Post) (done bool, err error) {
	_, taken, err := s.getBySlug(ctx, next.Slug)
	if taken || err != nil {
		return false, err
	}
	r := renaming{ID: old.ID, From: old.Slug, To: next.Slug, OldRev: old.Rev, NewRev: next.Rev}
	err = withIntent(ctx, s.Driver, intent{Rename: &r}, func() error {
		next.Rev = r.NewRev.Transit()
		reserved, err := storage.PutPost(ctx, s.Driver, storage.PostWrite{New: &next})
		if !reserved {
			return err
		}
		done, err = s.finishRename(ctx, r)
		if errors.Is(err, errNotYet) {
			return nil // another client took the reservation back
		}
		return err
	})
	return done, err
}

// finishRename takes the steps after the first, reading before each which one is due.
func (s *blogStore) finishRename(ctx context.Context, r renaming) (done bool, err error) {
	transit := r.NewRev.Transit()
	for {
		// The order of these reads matters. The rows come before the posts, which prove that
		// the rows, as read, are still this rename's to write. The old slug comes before the
		// new one, because the stub outlives the reservation.
		rows := []storage.Item[string]{redirects.At("", r.From), currentSlugs.At(r.ID, storage.OnlyKey)}
		if err := redirects.Load(ctx, s.Driver, rows); err != nil {
			return false, err
		}
		redirect, currentSlug := rows[0], rows[1]
		from, err := s.getRaw(ctx, r.From)
		if err != nil {
			return false, err
		}
		to, err := s.getRaw(ctx, r.To)
		if err != nil {
			return false, err
		}
		reserved := to.Rev == transit
		stubbed := from.Rev == transit
		redirected := redirect.Value == r.ID && currentSlug.Value == r.To

		var step storage.PostWrite
		switch {
		case reserved && from.Rev == r.OldRev:
			step = storage.PostWrite{Old: &from.Head, New: r.stub(from.Head)}
		case reserved && stubbed && !redirected:
			writes := []storage.RowWrite{redirect.Put(r.ID), currentSlug.Put(r.To)}
			if _, err := s.Driver.PutRows(ctx, writes); err != nil {
				return false, err
			}
			continue
		case reserved && stubbed:
			renamed := to
			renamed.Rev = r.NewRev
			step = storage.PostWrite{Old: &to.Head, New: &renamed}
		case reserved: // another save took the old slug first, so the reservation goes
			step = storage.PostWrite{Old: &to.Head}
		case stubbed:
			step = storage.PostWrite{Old: &from.Head}
			done = true
		case from.Rev == r.OldRev:
			return false, errNotYet
		default:
			return done || to.Rev == r.NewRev, nil
		}
		if _, err := storage.PutPost(ctx, s.Driver, step); err != nil {
			return false, err
		}
	}
}

// stub returns what holds the old slug until the rename is over.
func (r renaming) stub(old model.Head) *model.Post {
	return &model.Post{Head: model.Head{
		ID:     r.ID,
		Slug:   r.From,
		Owner:  old.Owner,
		Date:   old.Date,
		Status: model.Draft,
		Rev:    r.NewRev.Transit(),
	}}
}

// SlugChange is a post that was put under a slug by other means than a rename.
type SlugChange struct {
	ID, Slug string
	// From is the slug that it had in this store, if any.
	From string
}

// RecordSlugs writes the rows that a rename would have, and corrects any that lead elsewhere.
func (ad Admin) RecordSlugs(ctx context.Context, changes []SlugChange) error {
	type link struct {
		want string
		// required says that the row is added if it is missing.
		// A post that has never left a slug needs no rows.
		required bool
	}
	var rows []storage.Item[string]
	var links []link
	for _, c := range changes {
		moved := c.From != "" && c.From != c.Slug
		rows = append(rows, currentSlugs.At(c.ID, storage.OnlyKey))
		links = append(links, link{want: c.Slug, required: moved})
		if moved {
			rows = append(rows, redirects.At("", c.From))
			links = append(links, link{want: c.ID, required: true})
		}
	}
	if err := currentSlugs.Load(ctx, ad.store.Driver, rows); err != nil {
		return err
	}
	var writes []storage.RowWrite
	for i, row := range rows {
		if row.Value != links[i].want && (row.Exists() || links[i].required) {
			writes = append(writes, row.Put(links[i].want))
		}
	}
	_, err := ad.store.Driver.PutRows(ctx, writes)
	return err
}

// Redirects returns the slugs that posts have left, with each post's id.
func (ad Admin) Redirects(ctx context.Context) (map[string]string, error) {
	items, err := redirects.All(ctx, ad.store.Driver, "")
	left := make(map[string]string, len(items))
	for _, item := range items {
		left[item.Key] = item.Value
	}
	return left, err
}
