// Package blog holds every rule of a blog, once for all stores. A Blog is what
// one author may do, and an Admin what the operator may.
package blog

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// Blog is a store as one person may use it.
type Blog struct {
	store  *blogStore
	driver storage.Driver
	// me is the author's handle, or "" for a guest.
	me      string
	history History
	// authorUnchecked is set until the author is known to have an account.
	authorUnchecked atomic.Bool
}

// blogStore is a store with the reads and writes that all authors share. It checks nobody's rights.
type blogStore struct{ *storage.Store }

// History keeps an author's versions apart from the store, which may lose them.
type History interface {
	change.Trash
	Keep(store string, event Event, post model.Post) error
}

// Event is what happened to a version.
type Event string

const (
	// Saved versions were sent to the store, whether or not it took them.
	Saved Event = "saved"
	// Found versions were in the store when a save replaced them.
	Found   Event = "found"
	Deleted Event = "deleted"
	// BroughtBack versions came out of the trash when their post was gone.
	BroughtBack Event = "restored"
)

// New returns the blog as an author sees it. history may be nil.
func New(s *storage.Store, handle string, history History) *Blog {
	return &Blog{store: &blogStore{s}, driver: s.Driver, me: handle, history: history}
}

// Name is the store's name.
func (b *Blog) Name() string { return b.store.Current().Name }

// Me is the author's handle, or "" for a guest.
func (b *Blog) Me() string { return b.me }

// Latency is how long the store's last call took.
func (b *Blog) Latency() time.Duration { return b.store.Latency() }

// Down reports whether the store failed to answer its last call.
func (b *Blog) Down() bool { return b.store.Down() }

// Waiting reports whether a write is waiting for a move.
func (b *Blog) Waiting() bool { return b.store.Waiting() }

// IsOrWasAt reports whether a URL is that of the blog's store, or of one that the blog has moved from.
func (b *Blog) IsOrWasAt(ctx context.Context, url string) bool { return b.store.IsOrWasAt(ctx, url) }

// Refresh asks where the blog is now, and whether the author may write there.
// Calling it every few seconds spares other calls those questions.
func (b *Blog) Refresh(ctx context.Context) error {
	if _, err := b.store.Locate(ctx); err != nil {
		return err
	}
	return b.checkAuthorIfDue(ctx)
}

// Owns reports whether the author may change the post.
func (b *Blog) Owns(post model.Head) bool { return b.me != "" && post.Owner == b.me }

// Get returns the post with a slug, or the one that had it before a rename.
func (b *Blog) Get(ctx context.Context, slug string) (model.Post, error) {
	if model.CheckSlug(slug) == nil {
		post, found, err := b.store.getOrRedirect(ctx, slug)
		if err != nil {
			return post, err
		}
		if found && b.mayRead(post.Head) {
			return post, nil
		}
	}
	return model.Post{}, b.store.Fail(storage.ErrNotFound, "look for it in the feed, or with billet list",
		"there is no post %q", slug)
}

// GetByID finds a post by its id and a slug that it once had.
func (b *Blog) GetByID(ctx context.Context, id, slug string) (model.Post, bool, error) {
	post, found, err := b.store.getByID(ctx, id, slug)
	if !found || !b.mayRead(post.Head) {
		return model.Post{}, false, err
	}
	return post, true, nil
}

func (b *Blog) mayRead(post model.Head) bool { return !post.Draft() || b.Owns(post) }

// GetAll returns the posts that the author may see, by slug. It follows no redirects.
func (b *Blog) GetAll(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	posts, err := b.driver.GetPosts(ctx, slugs)
	for slug, post := range posts {
		if post.Rev.InTransit() || !b.mayRead(post.Head) {
			delete(posts, slug)
		}
	}
	return posts, err
}

// getOwn returns a post that the author may change.
func (b *Blog) getOwn(ctx context.Context, slug string) (model.Post, error) {
	post, err := b.Get(ctx, slug)
	if err == nil && !b.Owns(post.Head) {
		return post, b.notOwnerError(post.Head)
	}
	return post, err
}

func (b *Blog) notOwnerError(post model.Head) error {
	return b.store.Fail(storage.ErrDenied, "only they can change it",
		"the post %q belongs to %s", post.Slug, post.Owner)
}

func (b *Blog) requireSignIn() error {
	if b.me == "" {
		return b.store.Fail(storage.ErrDenied, "sign in first", "guests can only read")
	}
	return nil
}

// addToHistory puts a version in the history, if there is one.
func (b *Blog) addToHistory(event Event, post model.Post) error {
	if b.history == nil {
		return nil
	}
	return b.history.Keep(b.Name(), event, post)
}

// NewChanges starts a plan for the blog.
func (b *Blog) NewChanges(ctx context.Context, cause string) (change.Changes, error) {
	posts, err := b.store.admin().CountPosts(ctx)
	return change.Changes{Store: b.store.Store, Cause: cause, Posts: posts}, err
}

func (b *Blog) newBin(cause string) change.Bin {
	trash := change.NoTrash
	if b.history != nil {
		trash = b.history
	}
	return trash.NewBin(b.store.Current(), cause)
}

// KeepFound puts a version that was found outside the store in the history.
func (b *Blog) KeepFound(post model.Post) error {
	post.Rev = model.NewRevision()
	return b.addToHistory(Found, post)
}

// Conflict returns the version that a failed save ran into, and whether it
// failed that way. The version is nil if the post was deleted.
func Conflict(err error) (theirs *model.Post, ok bool) {
	failure, ok := errors.AsType[*storage.Error](err)
	if !ok || !errors.Is(err, storage.ErrConflict) {
		return nil, false
	}
	return failure.Theirs, true
}

func values[T any](items []storage.Item[T]) []T {
	all := make([]T, len(items))
	for i, item := range items {
		all[i] = item.Value
	}
	return all
}
