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
	store *core
	d     storage.Driver
	// me is the author's handle, or "" for a guest.
	me      string
	history History
	// unvouched is set until the author is known to have an account.
	unvouched atomic.Bool
}

// core is a store with the rules that hold for every author alike.
type core struct{ *storage.Store }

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
)

// New returns the blog as an author sees it. history may be nil.
func New(s *storage.Store, handle string, history History) *Blog {
	return &Blog{store: &core{s}, d: s.Driver, me: handle, history: history}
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
	return b.vouch(ctx)
}

// Owns reports whether the author may change the post.
func (b *Blog) Owns(post model.Head) bool { return b.me != "" && post.Owner == b.me }

// Get returns the post with a slug, or the one that had it before a rename.
func (b *Blog) Get(ctx context.Context, slug string) (model.Post, error) {
	if model.CheckSlug(slug) == nil {
		post, found, err := b.store.follow(ctx, slug)
		if err != nil || found && (!post.Draft() || b.Owns(post.Head)) {
			return post, err
		}
	}
	return model.Post{}, b.store.Fail(storage.ErrNotFound, "look for it in the feed, or with billet list", "there is no post %q", slug)
}

// GetAll returns the posts that the author may see, among those with these very slugs.
func (b *Blog) GetAll(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	posts, err := b.d.GetPosts(ctx, slugs)
	for slug, post := range posts {
		if post.Rev.InTransit() || post.Draft() && !b.Owns(post.Head) {
			delete(posts, slug)
		}
	}
	return posts, err
}

// mine returns a post that the author may change.
func (b *Blog) mine(ctx context.Context, slug string) (model.Post, error) {
	post, err := b.Get(ctx, slug)
	if err == nil && !b.Owns(post.Head) {
		return post, b.notMine(post.Head)
	}
	return post, err
}

func (b *Blog) notMine(post model.Head) error {
	return b.store.Fail(storage.ErrDenied, "only they can change it", "the post %q belongs to %s", post.Slug, post.Owner)
}

func (b *Blog) signedIn() error {
	if b.me == "" {
		return b.store.Fail(storage.ErrDenied, "sign in first", "guests can only read")
	}
	return nil
}

// keep puts a version in the history, if there is one.
func (b *Blog) keep(event Event, post model.Post) error {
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
	return b.keep(Found, post)
}

// Conflict returns the version that a failed save ran into, and whether it
// failed that way. The version is nil if the post was deleted.
func Conflict(err error) (theirs *model.Post, ok bool) {
	if failure, ok := errors.AsType[*storage.Error](err); ok && errors.Is(err, storage.ErrConflict) {
		return failure.Theirs, true
	}
	return nil, false
}

func values[T any](items []storage.Item[T]) []T {
	all := make([]T, len(items))
	for i, item := range items {
		all[i] = item.Value
	}
	return all
}
