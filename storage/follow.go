package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// stateAgeForReading is how long reads trust a State. A move keeps a store paused for
// longer than this, so a store that wasn't paused that recently still has the blog.
const stateAgeForReading = StateAge + WriteTime

// maxMoves is how many moves one call follows, in case the stores point to each other.
const maxMoves = 16

// follower knows where a blog is now.
type follower struct {
	at atomic.Pointer[location]

	mu sync.Mutex
	// dialled are the stores on the way, by URL. They stay open for calls under way.
	dialled map[string]*Store
}

// location is a store that has the blog, and the id of the move that brought it there.
type location struct {
	store *Store
	move  string
}

// Following returns the store as it is used by a program that keeps running:
// each call goes to wherever the blog has moved, or fails if it can't. Closing
// that closes this one too.
func (s *Store) Following() *Store {
	if s.follower != nil {
		return s
	}
	f := &follower{dialled: map[string]*Store{s.Address.URL(): s}}
	f.at.Store(&location{store: s})
	following := &Store{Name: s.Name, Address: s.Address, HideAddress: s.HideAddress, recovery: s.recovery, follower: f}
	following.Driver = guard{following}
	return following
}

// Current returns the store that last had the blog. It follows no further move.
func (s *Store) Current() *Store {
	if s.follower == nil {
		return s
	}
	return s.follower.at.Load().store
}

// Locate asks where the blog is now.
func (s *Store) Locate(ctx context.Context) (*Store, error) {
	if _, err := s.Current().state(ctx, StateAge); err != nil {
		return nil, err
	}
	return s.resolve(ctx)
}

// resolve returns the store that a call is to go to: this one, or the one that a follower finds the blog in.
func (s *Store) resolve(ctx context.Context) (*Store, error) {
	f := s.follower
	if f == nil {
		return s, nil
	}
	for range maxMoves {
		at := f.at.Load()
		item, err := at.store.state(ctx, stateAgeForReading)
		if err != nil {
			return nil, err
		}
		state := item.Value
		// A store that is Receiving has the whole blog only if that same move has led here.
		incomplete := state.Phase == Receiving && state.Move != at.move
		elsewhere := state.Phase == Moved || incomplete
		if !elsewhere || state.OnlyCounters {
			return at.store, nil
		}
		next, err := f.reach(ctx, at.store, state.Peer)
		if err != nil {
			return nil, at.store.leftBehind(ctx, state.Peer, err)
		}
		f.at.CompareAndSwap(at, &location{next, state.Move})
	}
	const reason = "the stores that the blog has moved between point to each other"
	return nil, s.Fail(ErrUnavailable, "run the last move again", reason)
}

// readWhereverItIs runs a read on the store that has the blog. When it is time to ask which that
// is, the read goes out together with the question, and again if the answer is another store.
func (s *Store) readWhereverItIs(ctx context.Context, read func(*Store) error) error {
	current := s.Current()
	var tried *Store
	var trying sync.WaitGroup
	var readErr error
	if current.stateIsDue(stateAgeForReading) {
		tried = current
		trying.Go(func() { readErr = read(current) })
	}
	at, err := s.resolve(ctx)
	trying.Wait()
	switch {
	case err != nil:
		return err
	case at == tried:
		return readErr
	}
	return read(at)
}

// reach returns the store that another points to, once it has answered.
func (f *follower) reach(ctx context.Context, from *Store, url string) (*Store, error) {
	fresh, err := from.dialPeer(url)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	next, known := f.dialled[fresh.Address.URL()]
	if !known && f.dialled != nil {
		next = fresh
		f.dialled[fresh.Address.URL()] = fresh
	}
	f.mu.Unlock()
	if next == nil {
		return nil, errors.New("the store is closed")
	}
	_, err = next.state(ctx, 0)
	return next, err
}

func (f *follower) close() (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, store := range f.dialled {
		err = errors.Join(err, store.Close())
	}
	f.dialled = nil
	return err
}

// leftBehind explains why a move can't be followed.
func (s *Store) leftBehind(ctx context.Context, url string, cause error) error {
	failure, ok := errors.AsType[*Error](cause)
	switch {
	case !ok || ctx.Err() != nil:
		return cause
	case s.HideAddress:
		const reason = "the blog has moved to another store, which can't be used from here yet"
		return s.Fail(ErrLeftBehind, "try again in a while", reason)
	}
	next := failure.Next
	if errors.Is(cause, ErrDenied) {
		next = "add that store in the settings, with its password"
	}
	return s.Fail(ErrLeftBehind, next, "the blog has moved to %s, and can't be followed there: %s", url, failure.Reason)
}

// NeedsSettingsFor reports whether reaching another store takes a secret or a
// file of this machine's. A server must not point to a local file, but a local store may.
func (s *Store) NeedsSettingsFor(other Address) bool {
	personal := []string{"password_env", "sentinel_password_env", "cert", "key"}
	serverNamesFile := s.Address.OnServer() && !other.OnServer()
	return serverNamesFile || slices.ContainsFunc(personal, other.Options.Has)
}

// dialPeer follows a URL that was read from the store. Anyone who can write
// there could have put it there, so it gets a secret or a file of this
// machine's only if the user's own settings have the same store.
func (s *Store) dialPeer(url string) (*Store, error) {
	address, err := s.engines.Parse(url)
	if err != nil {
		return nil, s.Invalid(err)
	}
	name, known := s.Known.find(address)
	if known == "" && s.NeedsSettingsFor(address) {
		reason := fmt.Sprintf("%s needs a file or a secret of this machine's, and isn't in the settings", url)
		return nil, &Error{Kind: ErrDenied, Store: s.Name, Reason: reason, Next: "add that store in Settings"}
	}
	if known != "" {
		url = known
	}
	if s.HideAddress {
		name = s.Name
	}
	peer, err := s.engines.Dial(name, url, s.recovery)
	if err != nil {
		return nil, err
	}
	peer.HideAddress = s.HideAddress
	peer.Known = s.Known
	peer.MustExist = true
	return peer, nil
}

// KnownStores returns the stores in the user's settings as they are now: their URLs,
// with any passwords, by name. It may be nil.
type KnownStores func() map[string]string

// find returns the name and URL under which a blog is known, or "".
func (k KnownStores) find(address Address) (name, url string) {
	if k == nil {
		return "", ""
	}
	for n, u := range k() {
		if address.Is(u) && (name == "" || n < name) {
			name, url = n, u
		}
	}
	return name, url
}
