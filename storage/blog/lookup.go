package blog

import (
	"context"

	"billet/model"
	"billet/storage"
)

// getRaw returns whatever is under a slug, even in transit. That has no revision if nothing is.
func (s *blogStore) getRaw(ctx context.Context, slug string) (model.Post, error) {
	posts, err := s.Driver.GetPosts(ctx, []string{slug})
	return posts[slug], err
}

// getBySlug returns the post under a slug. It first finishes any rename that holds the slug.
func (s *blogStore) getBySlug(ctx context.Context, slug string) (model.Post, bool, error) {
	var triedToFinish model.Revision
	for {
		post, err := s.getRaw(ctx, slug)
		if err != nil {
			return post, false, err
		}
		if !post.Rev.InTransit() {
			return post, post.Rev != "", nil
		}
		if post.Rev != triedToFinish {
			triedToFinish = post.Rev
			renamesPost := func(what intent) bool { return what.Rename != nil && what.Rename.ID == post.ID }
			err = s.finishIntents(ctx, renamesPost)
		} else {
			// No intent knows it, so it is the reservation of a rename that lost and whose writer died.
			_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &post.Head})
		}
		if err != nil {
			return model.Post{}, false, err
		}
	}
}

// getOrRedirect returns the post under a slug, or else the last one that left it.
func (s *blogStore) getOrRedirect(ctx context.Context, slug string) (model.Post, bool, error) {
	post, found, err := s.getBySlug(ctx, slug)
	if found || err != nil {
		return post, found, err
	}
	redirect, err := redirects.Get(ctx, s.Driver, "", slug)
	if !redirect.Exists() || err != nil {
		return post, false, err
	}
	return s.getByID(ctx, redirect.Value)
}

// getByID finds a post by its id, among the slugs that it is known to have had
// or wherever it has moved since.
func (s *blogStore) getByID(ctx context.Context, id string, slugs ...string) (model.Post, bool, error) {
	var tried model.Revision
	for {
		for _, slug := range slugs {
			if model.CheckSlug(slug) != nil {
				continue
			}
			post, found, err := s.getBySlug(ctx, slug)
			if err != nil || (found && post.ID == id) {
				return post, found, err
			}
		}
		current, err := currentSlugs.Get(ctx, s.Driver, id, storage.OnlyKey)
		if err != nil || current.Rev == tried {
			return model.Post{}, false, err
		}
		tried = current.Rev
		slugs = []string{current.Value}
	}
}

// searchByID is getByID for a caller that is about to treat the post as gone. It looks
// through the whole blog before it says so, since a mirror leaves no redirect when it
// gives a post an older slug.
func (s *blogStore) searchByID(ctx context.Context, id string, slugs ...string) (model.Post, bool, error) {
	post, found, err := s.getByID(ctx, id, slugs...)
	if found || err != nil {
		return post, found, err
	}
	all, err := s.slugsByID(ctx)
	if err != nil {
		return post, false, err
	}
	return s.getByID(ctx, id, all[id])
}
