package blog

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"billet/model"
	"billet/storage"
)

// Save stores a post over the revision that it carries, or as a new post if it
// carries none, and returns it as stored. Repeating a save is safe.
func (b *Blog) Save(ctx context.Context, post model.Post) (model.Post, error) {
	return b.Replace(ctx, post.Slug, post)
}

// Replace is Save for a post that is stored under the slug from. If the post
// has another slug now, it moves there and leaves a redirect.
func (b *Blog) Replace(ctx context.Context, from string, post model.Post) (model.Post, error) {
	next, err := b.nextVersion(post)
	if err != nil {
		return post, err
	}
	var stored model.Post
	err = b.vouch(ctx)
	if post.Rev != "" && err == nil {
		stored, _, err = b.store.at(ctx, from)
	}
	// The history reports its own failures: they are no reason to keep the
	// text from the store as well.
	if stored.ID == next.ID && b.Owns(stored.Head) {
		_ = b.keep(Found, stored)
	}
	_ = b.keep(Saved, next)

	var old *model.Head
	switch {
	case err != nil:
		return post, err
	case post.Rev == "":
	case stored.Rev != post.Rev || stored.ID != next.ID:
		return b.refused(ctx, from, post, next)
	case !b.Owns(stored.Head):
		return post, b.notMine(stored.Head)
	default:
		old = &stored.Head
	}
	applied, err := b.store.put(ctx, old, next)
	if err != nil {
		return post, err
	}
	if !applied {
		return b.refused(ctx, from, post, next)
	}
	if stored.Draft() && !next.Draft() {
		b.Inbox().announceToFriends(ctx, model.NewPosts, next.ID)
	}
	if old != nil && !old.Draft() && next.Draft() {
		b.Inbox().retract(ctx, model.NewPosts, next.ID)
	}
	return next, nil
}

// nextVersion fills in what the author left open, and checks the result.
func (b *Blog) nextVersion(post model.Post) (model.Post, error) {
	if err := b.signedIn(); err != nil {
		return post, err
	}
	if post.Owner = cmp.Or(post.Owner, b.me); !b.Owns(post.Head) {
		return post, b.notMine(post.Head)
	}
	if post.ID == "" {
		post.ID = model.NewID()
	}
	if post.Slug == "" {
		post.Slug = post.DefaultSlug()
	}
	if post.Date.IsZero() {
		post.Date = time.Now()
	}
	post.Date = model.StoredDate(post.Date)
	post.Status = cmp.Or(post.Status, model.Draft)
	post.Tags = model.CleanTags(post.Tags)
	post.Rev = model.NewRevision()
	if err := post.Check(); err != nil {
		return post, b.store.Invalid(err)
	}
	return post, nil
}

// put stores next in place of old, which may be nil or have another slug.
func (s *core) put(ctx context.Context, old *model.Head, next model.Post) (bool, error) {
	if old != nil && old.Slug != next.Slug {
		return s.rename(ctx, *old, next)
	}
	applied, err := storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: old, New: &next})
	if applied || err != nil || old != nil {
		return applied, err
	}
	// The slug may have been held only by a rename that was cut off.
	if _, taken, err := s.at(ctx, next.Slug); taken || err != nil {
		return false, err
	}
	return storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: nil, New: &next})
}

// refused finds out why a save didn't apply. It may be that it did, earlier,
// and that the reply was lost.
func (b *Blog) refused(ctx context.Context, from string, given, next model.Post) (model.Post, error) {
	theirs, found, err := b.store.locate(ctx, next.ID, from, next.Slug)
	switch {
	case err != nil:
		return given, err
	case found && !b.Owns(theirs.Head):
		return given, b.notMine(theirs.Head)
	case found && (Edit{Post: given}).SameAs(theirs) && next.Status == theirs.Status:
		return theirs, b.store.Recover(ctx)
	case found && theirs.Rev != given.Rev:
		failure := b.store.Fail(storage.ErrConflict, "compare the two versions", "%q was changed elsewhere meanwhile", theirs.Slug)
		failure.Theirs = &theirs
		return given, failure
	case !found && given.Rev != "":
		return given, b.store.Fail(storage.ErrConflict, "save it as a new post to keep it", "%q was deleted elsewhere meanwhile", from)
	}
	free, err := b.FreeSlug(ctx, next.Slug)
	if err != nil {
		return given, err
	}
	failure := b.store.Fail(storage.ErrExists, fmt.Sprintf("%q is free", free), "the slug %q is taken", next.Slug)
	failure.FreeSlug = free
	return given, failure
}

// FreeSlug returns the first of slug, slug-2, slug-3... that no post has.
func (b *Blog) FreeSlug(ctx context.Context, slug string) (string, error) {
	for n, count := 1, 4; ; n, count = n+count, min(count*2, 64) {
		choices := make([]string, count)
		for i := range choices {
			choices[i] = model.NumberedSlug(slug, n+i)
		}
		taken, err := b.d.GetPosts(ctx, choices)
		if err != nil {
			return "", err
		}
		for _, choice := range choices {
			if _, ok := taken[choice]; !ok {
				return choice, nil
			}
		}
	}
}

// Result is the outcome for one post of a batch.
type Result struct {
	Post model.Post
	Err  error
}

// AddAll stores new posts in bulk, outside the history. The error is the
// store's; each post's own is in its Result.
func (b *Blog) AddAll(ctx context.Context, posts []model.Post) ([]Result, error) {
	if err := b.vouch(ctx); err != nil {
		return nil, err
	}
	results := make([]Result, len(posts))
	var writes []storage.PostWrite
	var written []int
	seen := make(map[string]bool, len(posts))
	for i, post := range posts {
		post.Rev = ""
		next, err := b.nextVersion(post)
		results[i] = Result{next, err}
		if err == nil && !seen[next.Slug] {
			seen[next.Slug] = true
			writes, written = append(writes, storage.PostWrite{New: &next}), append(written, i)
		}
	}
	applied, err := b.d.PutPosts(ctx, writes)
	if err != nil {
		return nil, err
	}
	stored := make([]bool, len(posts))
	for w, i := range written {
		stored[i] = applied[w]
	}
	for i, result := range results {
		if !stored[i] && result.Err == nil {
			given := result.Post
			given.Rev = ""
			results[i].Post, results[i].Err = b.refused(ctx, given.Slug, given, result.Post)
		}
	}
	return results, nil
}

// Unpublish makes a post a draft again.
func (b *Blog) Unpublish(ctx context.Context, slug string) (model.Post, error) {
	post, err := b.mine(ctx, slug)
	if err != nil || post.Draft() && post.Status != model.Scheduled {
		return post, err
	}
	draft := post
	draft.Unpublish()
	return b.changeStatus(ctx, post, draft.Status)
}

// changeStatus leaves the text alone. Any changes that wait go on waiting.
func (b *Blog) changeStatus(ctx context.Context, post model.Post, status model.Status) (model.Post, error) {
	next := post
	next.Status = status
	next, err := b.Save(ctx, next)
	if err != nil {
		return post, err
	}
	working, err := b.store.stored(ctx, model.WorkingSlug(post.ID))
	if err == nil && working.Rev != "" {
		err = b.store.carryWorking(ctx, working, post.Rev, next.Rev)
	}
	return next, err
}
