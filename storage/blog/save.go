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
	stored, err := b.versionToReplace(ctx, from, post)
	b.recordSave(stored, next) // even if the store has just failed
	if err != nil {
		return post, err
	}

	var old *model.Head
	if post.Rev != "" {
		if stored.Rev != post.Rev || stored.ID != next.ID {
			return b.explainRefusal(ctx, from, post, next)
		}
		if !b.Owns(stored.Head) {
			return post, b.notOwnerError(stored.Head)
		}
		old = &stored.Head
	}
	applied, err := b.store.putPost(ctx, old, next)
	if err != nil {
		return post, err
	}
	if !applied {
		return b.explainRefusal(ctx, from, post, next)
	}

	wasPublic := old != nil && !old.Draft()
	if !wasPublic && !next.Draft() {
		b.Inbox().announceToFriends(ctx, model.NewPosts, next.ID)
	}
	if wasPublic && next.Draft() {
		b.Inbox().retract(ctx, model.NewPosts, next.ID)
	}
	return next, nil
}

// versionToReplace checks that the author has an account, and returns what is
// stored under the slug from. For a new post it returns the zero Post.
func (b *Blog) versionToReplace(ctx context.Context, from string, post model.Post) (model.Post, error) {
	if err := b.checkAuthorIfDue(ctx); err != nil {
		return model.Post{}, err
	}
	if post.Rev == "" {
		return model.Post{}, nil
	}
	stored, _, err := b.store.getBySlug(ctx, from)
	return stored, err
}

// recordSave puts both the stored version and the next one in the history. The history
// reports its own failures: they are no reason to keep the text from the store as well.
func (b *Blog) recordSave(stored, next model.Post) {
	if stored.ID == next.ID && b.Owns(stored.Head) {
		_ = b.addToHistory(Found, stored)
	}
	_ = b.addToHistory(Saved, next)
}

// recordFailedSave puts a text that won't reach the store in the history, if it is valid.
func (b *Blog) recordFailedSave(post model.Post) {
	next, err := b.nextVersion(post)
	if err != nil {
		return
	}
	_ = b.addToHistory(Saved, next) // the history reports its own failures
}

// nextVersion fills in what the author left open, and checks the result.
func (b *Blog) nextVersion(post model.Post) (model.Post, error) {
	if err := b.requireSignIn(); err != nil {
		return post, err
	}
	post.Owner = cmp.Or(post.Owner, b.me)
	if !b.Owns(post.Head) {
		return post, b.notOwnerError(post.Head)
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

// putPost stores next in place of old, which may be nil or have another slug. It
// reports false if old is no longer the stored version, or if next's slug is taken.
func (s *blogStore) putPost(ctx context.Context, old *model.Head, next model.Post) (bool, error) {
	switch {
	case old == nil:
		return s.addPost(ctx, next)
	case old.Slug != next.Slug:
		return s.rename(ctx, *old, next)
	}
	return storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: old, New: &next})
}

func (s *blogStore) addPost(ctx context.Context, post model.Post) (bool, error) {
	write := storage.PostWrite{New: &post}
	applied, err := storage.PutPost(ctx, s.Driver, write)
	if applied || err != nil {
		return applied, err
	}
	// The slug may have been held only by a rename that was cut off, which getBySlug finishes.
	_, taken, err := s.getBySlug(ctx, post.Slug)
	if taken || err != nil {
		return false, err
	}
	return storage.PutPost(ctx, s.Driver, write)
}

// explainRefusal finds out why a save didn't apply, and returns that as the error. If an earlier
// try did apply and only its reply was lost, the save has succeeded, and it returns the stored post.
func (b *Blog) explainRefusal(ctx context.Context, from string, given, next model.Post) (model.Post, error) {
	theirs, found, err := b.store.getByID(ctx, next.ID, from, next.Slug)
	switch {
	case err != nil:
		return given, err
	case found && !b.Owns(theirs.Head):
		return given, b.notOwnerError(theirs.Head)
	case found && (Edit{Post: given}).SameAs(theirs) && next.Status == theirs.Status:
		return theirs, b.store.Recover(ctx) // the earlier try may have left steps undone
	case found && theirs.Rev != given.Rev:
		failure := b.store.Fail(storage.ErrConflict, "compare the two versions",
			"%q was changed elsewhere meanwhile", theirs.Slug)
		failure.Theirs = &theirs
		return given, failure
	case !found && given.Rev != "":
		return given, b.store.Fail(storage.ErrConflict, "save it as a new post to keep it",
			"%q was deleted elsewhere meanwhile", from)
	}
	return given, b.slugTakenError(ctx, next.Slug)
}

// slugTakenError suggests a slug that is free.
func (b *Blog) slugTakenError(ctx context.Context, slug string) error {
	free, err := b.FreeSlug(ctx, slug)
	if err != nil {
		return err
	}
	failure := b.store.Fail(storage.ErrExists, fmt.Sprintf("%q is free", free), "the slug %q is taken", slug)
	failure.FreeSlug = free
	return failure
}

// FreeSlug returns the first of slug, slug-2, slug-3... that no post has.
func (b *Blog) FreeSlug(ctx context.Context, slug string) (string, error) {
	first, count := 1, 4
	for {
		choices := make([]string, count)
		for i := range choices {
			choices[i] = model.NumberedSlug(slug, first+i)
		}
		taken, err := b.driver.GetPosts(ctx, choices)
		if err != nil {
			return "", err
		}
		for _, choice := range choices {
			if _, ok := taken[choice]; !ok {
				return choice, nil
			}
		}
		first += count
		count = min(count*2, 64)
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
	if err := b.checkAuthorIfDue(ctx); err != nil {
		return nil, err
	}
	results := make([]Result, len(posts))
	var writes []storage.PostWrite
	var written []int // for each write, the index of its post
	seen := make(map[string]bool, len(posts))
	for i, post := range posts {
		post.Rev = ""
		next, err := b.nextVersion(post)
		results[i] = Result{next, err}
		if err == nil && !seen[next.Slug] {
			seen[next.Slug] = true
			writes = append(writes, storage.PostWrite{New: &next})
			written = append(written, i)
		}
	}
	applied, err := b.driver.PutPosts(ctx, writes)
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
			results[i].Post, results[i].Err = b.explainRefusal(ctx, given.Slug, given, result.Post)
		}
	}
	return results, nil
}
