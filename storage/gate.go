package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"billet/model"
)

// Every write passes a gate, which a move can shut. A write starts only on a
// State that was read within StateAge, and ends within WriteTime; so that long
// after the gate has shut, nothing changes any more.
const (
	StateAge = time.Second
	// PauseTimeout is how long a writer waits on a move that shows no life before it ends the pause itself.
	PauseTimeout = 12 * time.Second
)

// States is the family of a store's one State.
const States Family = "state"

const states = Table[State](States)

// Scratches is the family in which a comparison notes its scratch blogs.
const Scratches Family = "scratch"

// IsContent reports whether a family's rows are part of the blog, and so get copied.
func (f Family) IsContent() bool {
	return f != Intents && f != States && f != Scratches && f != Identities
}

// State says whether a blog takes writes here.
type State struct {
	Phase Phase `json:"phase,omitempty"`
	// Move names the move that set the phase, and Peer is the other store's URL, without a password.
	Move string `json:"move,omitempty"`
	Peer string `json:"peer,omitempty"`
	// OnlyCounters limits the phase to them.
	OnlyCounters bool `json:"only_counters,omitempty"`
	// WasEmpty says that calling the move off may clear this store.
	WasEmpty bool `json:"was_empty,omitempty"`
	// Before is the state that calling the move off gives back to a store that receives.
	Before *State `json:"before,omitempty"`
	// Counters is the URL of the store that holds them, if this one doesn't.
	Counters string `json:"counters,omitempty"`
}

// Phase is a store's part in a move. The zero Phase takes writes.
type Phase string

const (
	// Leaving takes writes too, while they are copied.
	Leaving   Phase = "leaving"
	Paused    Phase = "paused"
	Moved     Phase = "moved"
	Receiving Phase = "receiving"
	// Holding is a store that keeps another's counters.
	Holding Phase = "holding"
)

// gate remembers the store's State, so that not every write has to read it.
type gate struct {
	mu    sync.Mutex
	state Item[State]
	// asked is when the read of state began.
	asked   time.Time
	waiting atomic.Int32
	// counters is the store at state.Counters.
	counters *Store
}

// pauseMode says what a write does when a move has paused the store. It travels in the context.
type pauseMode int

type pauseModeKey struct{}

const (
	waitInPause pauseMode = iota
	failInPause
	ignoreMove
)

// pollInterval is how often a waiting write reads the State again.
const pollInterval = 100 * time.Millisecond

// IgnoreMove returns a context whose writes ignore a move. It is for the move's own writes.
func IgnoreMove(ctx context.Context) context.Context {
	return context.WithValue(ctx, pauseModeKey{}, ignoreMove)
}

// NoWait returns a context whose writes fail in a pause, so that a read that makes them never waits.
func NoWait(ctx context.Context) context.Context {
	if ctx.Value(pauseModeKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, pauseModeKey{}, failInPause)
}

// NoState is the State of a store that has never been in a move.
func NoState() Item[State] { return states.At("", OnlyKey) }

// State reads the store's state.
func (s *Store) State(ctx context.Context) (Item[State], error) { return s.Current().state(ctx, 0) }

// SetState replaces a state as it was read, and reports whether that was still the stored one.
func (s *Store) SetState(ctx context.Context, old Item[State], next State) (Item[State], bool, error) {
	write := old.Put(next)
	applied, err := PutRow(IgnoreMove(ctx), s.Driver, write)
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	s.gate.asked = time.Time{}
	return Item[State]{write.RowKey, write.Rev, next}, applied, err
}

// state returns the remembered State if it is younger than maxAge, and otherwise reads it.
func (s *Store) state(ctx context.Context, maxAge time.Duration) (Item[State], error) {
	g := &s.gate
	asked := time.Now()
	g.mu.Lock()
	state := g.state
	// A paused store may have lost the blog at any moment since.
	fresh := asked.Sub(g.asked) < maxAge && state.Value.Phase != Paused
	g.mu.Unlock()
	if fresh {
		return state, nil
	}
	state, err := states.Get(ctx, s.Driver, "", OnlyKey)
	if err != nil {
		return state, err
	}
	g.mu.Lock()
	if asked.After(g.asked) {
		g.state, g.asked = state, asked
	}
	g.mu.Unlock()
	return state, nil
}

// stateIsDue reports whether the state hasn't been read within maxAge.
func (s *Store) stateIsDue(maxAge time.Duration) bool {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	return time.Since(s.gate.asked) >= maxAge
}

// stateForWriting is state, but asks again if the answer took so long that it is stale already.
func (s *Store) stateForWriting(ctx context.Context, maxAge time.Duration) (Item[State], error) {
	for range 3 {
		asked := time.Now()
		state, err := s.state(ctx, maxAge)
		if err != nil || time.Since(asked) < StateAge {
			return state, err
		}
	}
	const reason = "each answer takes over %v, which is too slow to write safely"
	return Item[State]{}, s.Fail(ErrUnavailable, "try again when it is quicker", reason, StateAge)
}

// Waiting reports whether a write is waiting for a move.
func (s *Store) Waiting() bool { return s.Current().gate.waiting.Load() > 0 }

// AwaitWrites returns once the store takes writes, or fails as a write would.
func (s *Store) AwaitWrites(ctx context.Context) error {
	_, err := s.admit(ctx, false)
	return err
}

// errElsewhere is the denial of a store that the blog has left, or hasn't reached.
var errElsewhere = fmt.Errorf("%w: the blog is elsewhere", ErrDenied)

// admit returns, once a write may start, the store that it is to go to.
func (s *Store) admit(ctx context.Context, toCounters bool) (*Store, error) {
	var refusedAt time.Time
	for {
		target, err := s.resolve(ctx)
		if err != nil {
			return nil, err
		}
		err = target.waitAtGate(ctx, toCounters)
		if s.follower == nil || !errors.Is(err, errElsewhere) {
			return target, err
		}
		// The new store opens a moment after the old one is given up.
		refusedAt = cmp.Or(refusedAt, time.Now())
		if time.Since(refusedAt) > WriteTime || ctx.Err() != nil {
			return nil, err
		}
		time.Sleep(pollInterval)
	}
}

// waitAtGate returns once this very store takes writes, or with the reason why it won't.
func (s *Store) waitAtGate(ctx context.Context, toCounters bool) error {
	mode, _ := ctx.Value(pauseModeKey{}).(pauseMode)
	if mode == ignoreMove {
		return nil
	}
	// A move that is alive keeps writing the State, so its revision keeps changing.
	var lastRev model.Revision
	var lastChange time.Time
	for maxAge := StateAge; ; maxAge = pollInterval {
		item, err := s.stateForWriting(ctx, maxAge)
		if err != nil {
			return err
		}
		state := item.Value
		switch {
		case state.OnlyCounters && !toCounters:
			return nil
		case state.Phase == Moved || state.Phase == Receiving:
			return s.elsewhere(state)
		case state.Phase != Paused:
			return nil
		case mode == failInPause:
			return s.Fail(ErrUnavailable, "try again in a few seconds", "the blog is being moved")
		case item.Rev != lastRev:
			lastRev = item.Rev
			lastChange = time.Now()
		case time.Since(lastChange) > PauseTimeout:
			state.Phase = Leaving
			if _, _, err := s.SetState(ctx, item, state); err != nil {
				return err
			}
		}
		s.gate.waiting.Add(1)
		select {
		case <-ctx.Done():
		case <-time.After(pollInterval):
		}
		s.gate.waiting.Add(-1)
	}
}

// elsewhere explains why a store that is Moved or Receiving takes no writes.
func (s *Store) elsewhere(state State) error {
	if s.HideAddress {
		return s.Fail(errElsewhere, "try again in a while", "the blog is moving to another store")
	}
	if state.Phase == Moved {
		return s.Fail(errElsewhere, "switch to that store to write", "the blog has moved to %s", state.Peer)
	}
	const next = "wait for that, or run the move again to finish it"
	return s.Fail(errElsewhere, next, "a blog is being moved here from %s", state.Peer)
}

// counterStore returns the store that holds the blog's counters.
func (s *Store) counterStore(ctx context.Context) (*Store, error) {
	s, err := s.resolve(ctx)
	if err != nil {
		return nil, err
	}
	item, err := s.state(ctx, StateAge)
	url := item.Value.Counters
	if err != nil || url == "" {
		return s, err
	}
	g := &s.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.counters == nil || !g.counters.Address.Is(url) {
		counters, err := s.dialPeer(url)
		if err != nil {
			// timed makes the error fit to show.
			return nil, s.timed(ctx, readTime, func(context.Context) error { return countersLost(err) })
		}
		g.counters = counters
		context.AfterFunc(s.background, func() { _ = counters.Close() })
	}
	return g.counters, nil
}

func countersLost(cause error) error {
	if failure, ok := errors.AsType[*Error](cause); ok {
		failure.Reason = "the counters have moved, and " + failure.Reason
	}
	return cause
}
