package blog

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage"
)

// A rename changes two keys, so it goes through a revision in transit, which
// is on no list and which Get waits out:
//
//  1. the new slug is reserved, with the new text;
//  2. the old slug is swapped for a stub, which decides whether it happened;
//  3. the redirect is written;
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
	// homes gives the slug of a post that was renamed. Owner: its id.
	homes = storage.Table[string]("home")
)

func (s *core) rename(ctx context.Context, old model.Head, next model.Post) (done bool, err error) {
	if _, taken, err := s.at(ctx, next.Slug); taken || err != nil {
		return false, err
	}
	r := renaming{old.ID, old.Slug, next.Slug, old.Rev, next.Rev}
	err = intend(ctx, s.Driver, intent{Rename: &r}, func() error {
		next.Rev = r.NewRev.Transit()
		if reserved, err := storage.PutPost(ctx, s.Driver, storage.PostWrite{New: &next}); !reserved {
			return err
		}
		if done, err = s.finishRename(ctx, r); errors.Is(err, errNotYet) {
			return nil // another client took the reservation back
		}
		return err
	})
	return done, err
}

// finishRename takes the steps after the first, reading before each which one is due.
func (s *core) finishRename(ctx context.Context, r renaming) (done bool, err error) {
	transit := r.NewRev.Transit()
	for {
		// The order of these reads matters: the rows are older than the proof
		// that they are still ours to write, and the stub outlives the reservation.
		links := []storage.Item[string]{redirects.At("", r.From), homes.At(r.ID, storage.OnlyKey)}
		if err := redirects.Load(ctx, s.Driver, links); err != nil {
			return false, err
		}
		var from, to model.Post
		if from, err = s.stored(ctx, r.From); err == nil {
			to, err = s.stored(ctx, r.To)
		}
		if err != nil {
			return false, err
		}

		var step storage.PostWrite
		switch {
		case to.Rev == transit && from.Rev == r.OldRev:
			stub := model.Post{Head: model.Head{ID: r.ID, Slug: r.From, Owner: from.Owner, Date: from.Date, Status: model.Draft, Rev: transit}}
			step = storage.PostWrite{Old: &from.Head, New: &stub}
		case to.Rev == transit && from.Rev == transit:
			if links[0].Value != r.ID || links[1].Value != r.To {
				if _, err := s.Driver.PutRows(ctx, []storage.RowWrite{links[0].Put(r.ID), links[1].Put(r.To)}); err != nil {
					return false, err
				}
				continue
			}
			arrived := to
			arrived.Rev = r.NewRev
			step = storage.PostWrite{Old: &to.Head, New: &arrived}
		case to.Rev == transit: // another save took the old slug first
			step = storage.PostWrite{Old: &to.Head}
		case from.Rev == transit:
			step, done = storage.PostWrite{Old: &from.Head}, true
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

// stored returns whatever is under a slug, which has no revision if nothing is.
func (s *core) stored(ctx context.Context, slug string) (model.Post, error) {
	posts, err := s.Driver.GetPosts(ctx, []string{slug})
	return posts[slug], err
}

// at returns the post under a slug, once any rename that holds the slug is over.
func (s *core) at(ctx context.Context, slug string) (model.Post, bool, error) {
	var waitedOn model.Revision
	for {
		post, err := s.stored(ctx, slug)
		switch {
		case err != nil || !post.Rev.InTransit():
			return post, err == nil && post.Rev != "", err
		case post.Rev != waitedOn:
			waitedOn = post.Rev
			err = s.recover(ctx, func(what intent) bool { return what.Rename != nil && what.Rename.ID == post.ID })
		default: // no intent knows it: a reservation that lost, and whose writer died
			_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &post.Head})
		}
		if err != nil {
			return model.Post{}, false, err
		}
	}
}

// follow returns the post under a slug, or else the last one that left it.
func (s *core) follow(ctx context.Context, slug string) (model.Post, bool, error) {
	post, found, err := s.at(ctx, slug)
	if found || err != nil {
		return post, found, err
	}
	redirect, err := redirects.Get(ctx, s.Driver, "", slug)
	if !redirect.Exists() || err != nil {
		return post, false, err
	}
	return s.locate(ctx, redirect.Value)
}

// locate finds a post by its id, among the slugs that it is known to have had
// or wherever it has moved since.
func (s *core) locate(ctx context.Context, id string, slugs ...string) (model.Post, bool, error) {
	var tried model.Revision
	for {
		for _, slug := range slugs {
			if model.CheckSlug(slug) != nil {
				continue
			}
			if post, found, err := s.at(ctx, slug); err != nil || found && post.ID == id {
				return post, found, err
			}
		}
		home, err := homes.Get(ctx, s.Driver, id, storage.OnlyKey)
		if err != nil || home.Rev == tried {
			return model.Post{}, false, err
		}
		tried, slugs = home.Rev, []string{home.Value}
	}
}

// SlugChange is a post that was put under a slug by other means than a rename.
type SlugChange struct {
	ID, Slug string
	// From is the slug that it had in this store, if any.
	From string
}

// RecordSlugs leaves the trail that a rename would have, and corrects one that leads elsewhere.
func (ad Admin) RecordSlugs(ctx context.Context, arrivals []SlugChange) error {
	var links []storage.Item[string]
	var wanted []string
	for _, a := range arrivals {
		links, wanted = append(links, homes.At(a.ID, storage.OnlyKey)), append(wanted, a.Slug)
		if a.From != "" && a.From != a.Slug {
			links, wanted = append(links, redirects.At("", a.From)), append(wanted, a.ID)
		}
	}
	if err := homes.Load(ctx, ad.store.Driver, links); err != nil {
		return err
	}
	var writes []storage.RowWrite
	for i, link := range links {
		// A post that has never left a slug needs no home. One that has is followed by its redirect.
		moved := link.Family == storage.Family(redirects) || i+1 < len(links) && links[i+1].Family == storage.Family(redirects)
		if link.Value != wanted[i] && (link.Exists() || moved) {
			writes = append(writes, link.Put(wanted[i]))
		}
	}
	_, err := ad.store.Driver.PutRows(ctx, writes)
	return err
}
