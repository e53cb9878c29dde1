package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"billet/internal/config"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// dial returns the store with a name or URL. It connects when it is first used.
func (a *app) dial(nameOrURL string) (*storage.Store, error) {
	name, url, err := a.config.Resolve(nameOrURL)
	if err != nil {
		return nil, err
	}
	return a.dialURL(name, url)
}

func (a *app) dialURL(name, url string) (*storage.Store, error) {
	store, err := a.engines.Dial(name, url, blog.Recover)
	if err != nil {
		return nil, err
	}
	store.Known = a.folders.Known
	a.opened = append(a.opened, store)
	return store, nil
}

// dialExisting is dial for a blog that must exist, even if it is the local one.
func (a *app) dialExisting(nameOrURL string) (*storage.Store, error) {
	store, err := a.dial(nameOrURL)
	if err != nil {
		return nil, err
	}
	store.MustExist = true
	return store, nil
}

// storeName is the name or URL of the store in use.
func (a *app) storeName() string {
	return cmp.Or(a.storeFlag, os.Getenv("BILLET_STORE"), a.config.Store)
}

// store returns the store in use, set up for the running command's access.
func (a *app) store(ctx context.Context) (*storage.Store, error) {
	store, err := a.dial(a.storeName())
	if err != nil {
		return nil, err
	}
	local := store.Name == config.Local && !store.Address.OnServer()
	if a.access == creates || (a.access == changes && local) {
		return store, nil
	}
	countsAsEmpty := false
	switch {
	case local:
		_, err := os.Stat(store.Address.File())
		countsAsEmpty = errors.Is(err, fs.ErrNotExist)
	case a.access == simulates:
		exists, err := store.Driver.Exists(ctx)
		if err != nil {
			return nil, err
		}
		countsAsEmpty = !exists
	}
	if countsAsEmpty {
		return a.dialURL(store.Name, "memory:")
	}
	store.MustExist = !local
	if a.access == readsCurrent {
		store = a.following(store)
	}
	return store, nil
}

// following returns a store that goes wherever its blog has moved.
func (a *app) following(store *storage.Store) *storage.Store {
	store = store.Following()
	a.opened = append(a.opened, store)
	return store
}

// author returns the handle of the author in use.
func (a *app) author() (string, error) {
	handle := cmp.Or(a.asFlag, a.config.Author)
	if err := model.CheckHandle(handle); err != nil {
		return "", usageError{err}
	}
	return handle, nil
}

func (a *app) historyOf(handle string) *history.History {
	h := history.OpenAsOperator(a.folders.Data, handle)
	h.Warn = func(err error) { say("billet: %v", err) }
	return h
}

// history returns the history of the author in use, which includes the trash.
func (a *app) history() (*history.History, error) {
	handle, err := a.author()
	return a.historyOf(handle), err
}

// blog returns the store in use, as the author in use sees it.
func (a *app) blog(ctx context.Context) (*blog.Blog, error) {
	handle, err := a.author()
	if err != nil {
		return nil, err
	}
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}
	if a.access == reads {
		if err := warnIfMoved(ctx, store); err != nil {
			return nil, err
		}
	}
	if handle != model.DefaultOwner && a.access == creates { // a new blog would have no such author
		store.MustExist = true
	}
	b := blog.New(store, handle, a.historyOf(handle))
	return b, b.CheckAuthor(ctx)
}

// warnIfMoved says so if the blog has left a store that is being read.
func warnIfMoved(ctx context.Context, store *storage.Store) error {
	state, err := store.State(ctx)
	if state.Value.Phase == storage.Moved {
		say("billet: the blog has moved to %s; this is how it was on %s until then", state.Value.Peer, store.Name)
	}
	return err
}

// dialPair returns the two stores that copy, diff and move work on. The first must exist.
func (a *app) dialPair(args []string) (first, second *storage.Store, err error) {
	first, err = a.dialExisting(args[0])
	if err != nil {
		return nil, nil, err
	}
	second, err = a.dial(args[1])
	return first, second, err
}
