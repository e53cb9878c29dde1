package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"billet/internal/config"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// use is what a command does with the store in use.
type use int

const (
	// changes is for a blog that must be there already.
	changes use = iota
	// starts makes the blog if need be.
	starts
	// reads makes nothing, not even the local store.
	reads
	// shows is reads for what others will see, which must never come from a store that the blog has left.
	shows
	// tries is the dry run of one that starts. A blog that isn't there is an empty one.
	tries
)

// uses has the commands that do anything but change a blog.
var uses = map[use]string{
	starts: "billet, new, import, sync, compare, album add, album create, " +
		"author add, author edit, author password, author key add",
	reads: "list, show, search, tags, inbox, comment list, wall list, friend feed, friend list, " +
		"album list, album save, album show, author list, author show, author key list, " +
		cobra.ShellCompRequestCmd + ", " + cobra.ShellCompNoDescRequestCmd,
	shows: "read, build, export",
}

func useOf(c *cobra.Command) use {
	name, found := strings.TrimPrefix(c.CommandPath(), "billet "), changes
	for u, names := range uses {
		if slices.Contains(strings.Split(names, ", "), name) {
			found = u
		}
	}
	// These are false where there is no such flag.
	dryRun, _ := c.Flags().GetBool("dry-run")
	deletes, _ := c.Flags().GetBool("delete")
	switch {
	case dryRun && found == starts && !deletes:
		return tries
	case dryRun:
		return reads
	case deletes:
		return changes
	}
	return found
}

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

// dialExisting is dial for a blog that must be there, even the local one.
func (a *app) dialExisting(nameOrURL string) (*storage.Store, error) {
	store, err := a.dial(nameOrURL)
	if err == nil {
		store.MustExist = true
	}
	return store, err
}

// storeName is the name or URL of the store in use.
func (a *app) storeName() string {
	return cmp.Or(a.storeFlag, os.Getenv("BILLET_STORE"), a.config.Store)
}

// store returns the store in use. Only the local one needs no command that starts a blog.
func (a *app) store(ctx context.Context) (*storage.Store, error) {
	store, err := a.dial(a.storeName())
	if err != nil {
		return nil, err
	}
	local := store.Name == config.Local && !store.Address.OnServer()
	missing := false
	switch {
	case a.use == starts, a.use == changes && local:
		return store, nil
	case local:
		_, err := os.Stat(store.Address.File())
		missing = errors.Is(err, fs.ErrNotExist)
	case a.use == tries:
		exists, err := store.Driver.Exists(ctx)
		if err != nil {
			return nil, err
		}
		missing = !exists
	}
	if missing {
		return a.dialURL(store.Name, "memory:")
	}
	store.MustExist = !local
	if a.use == shows {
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

// history returns that of the author in use, with the trash.
func (a *app) history() (*history.History, error) {
	handle, err := a.author()
	return a.historyOf(handle), err
}

func (a *app) blog(ctx context.Context) (*blog.Blog, error) {
	handle, err := a.author()
	if err != nil {
		return nil, err
	}
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}
	if a.use == reads {
		if err := warnIfMoved(ctx, store); err != nil {
			return nil, err
		}
	}
	if handle != model.DefaultOwner && a.use == starts { // a new blog would have no such author
		store.MustExist = true
	}
	b := blog.New(store, handle, a.historyOf(handle))
	return b, b.CheckAuthor(ctx)
}

// warnIfMoved is for reading a store that the blog may have left.
func warnIfMoved(ctx context.Context, store *storage.Store) error {
	state, err := store.State(ctx)
	if state.Value.Phase == storage.Moved {
		say("billet: the blog has moved to %s; this is how it was on %s until then", state.Value.Peer, store.Name)
	}
	return err
}
