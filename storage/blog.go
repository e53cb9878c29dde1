package storage

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"billet/model"
)

// Blog is a store as one person may use it.
type Blog struct {
	store *Store
	d     Driver
	// me is the author's handle, or "" for a guest.
	me      string
	history History
	// unvouched is set until the author is known to have an account.
	unvouched atomic.Bool
}

// History keeps an author's versions apart from the store, which may lose them.
type History interface {
	Trash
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

// As returns the blog as an author sees it. history may be nil.
func (s *Store) As(handle string, history History) *Blog {
	return &Blog{store: s, d: s.Driver, me: handle, history: history}
}

// Name is the store's name.
func (b *Blog) Name() string { return b.store.Present().Name }

// Me is the author's handle, or "" for a guest.
func (b *Blog) Me() string { return b.me }

// Latency is how long the store's last call took.
func (b *Blog) Latency() time.Duration { return b.store.Latency() }

// Down reports whether the store failed to answer its last call.
func (b *Blog) Down() bool { return b.store.Present().down.Load() }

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
	return model.Post{}, b.store.fail(ErrNotFound, "look for it in the feed, or with billet list", "there is no post %q", slug)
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
	return b.store.fail(ErrDenied, "only they can change it", "the post %q belongs to %s", post.Slug, post.Owner)
}

func (b *Blog) signedIn() error {
	if b.me == "" {
		return b.store.fail(ErrDenied, "sign in first", "guests can only read")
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
func (b *Blog) NewChanges(ctx context.Context, cause string) (Changes, error) {
	posts, err := b.store.CountPosts(ctx)
	return Changes{Store: b.store, Cause: cause, Posts: posts}, err
}

func (b *Blog) newBin(cause string) Bin {
	trash := NoTrash
	if b.history != nil {
		trash = b.history
	}
	return trash.NewBin(b.store.Present(), cause)
}

// KeepFound puts a version that was found outside the store in the history.
func (b *Blog) KeepFound(post model.Post) error {
	post.Rev = model.NewRevision()
	return b.keep(Found, post)
}

// Conflict returns the version that a failed save ran into, and whether it
// failed that way. The version is nil if the post was deleted.
func Conflict(err error) (theirs *model.Post, ok bool) {
	if failure, ok := errors.AsType[*Error](err); ok && errors.Is(err, ErrConflict) {
		return failure.Theirs, true
	}
	return nil, false
}
