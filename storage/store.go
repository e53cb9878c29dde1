package storage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// How long each kind of call may take.
const (
	connectTime = 2500 * time.Millisecond
	readTime    = 2800 * time.Millisecond
	// WriteTime bounds every write, so that a move can wait them out.
	WriteTime = 3 * time.Second
	// longTime is for work that grows with the blog, or that changes a schema.
	longTime = time.Minute
)

// Store is a database, with a connection that is made when it is first needed.
type Store struct {
	Name    string
	Address Address
	// Driver is the database without the blog's rules, but with deadlines and
	// clear errors.
	Driver Driver

	// HideAddress keeps addresses out of errors, for a store that visitors use. Its Name must have none.
	HideAddress bool
	// Known are the user's stores, in case the blog or its counters have moved to one of them.
	Known KnownStores
	// MustExist refuses a blog that isn't there, in place of creating it.
	MustExist bool

	// follower is set on a store that only passes calls on, to wherever the blog is.
	follower *follower

	engines  Engines
	recovery Recovery
	engine   Engine
	gate     gate
	pace     pace
	latency  atomic.Int64
	down     atomic.Bool

	mu sync.Mutex
	// attempt is the connection, or the attempt at one that is under way.
	attempt *attempt

	// background ends when the store is closed.
	background context.Context
	stop       context.CancelFunc
	workers    sync.WaitGroup
}

type attempt struct {
	over   chan struct{}
	driver Driver
	err    error
}

func newStore(name string, engine Engine, address Address, recovery Recovery) *Store {
	s := &Store{Name: name, Address: address, engine: engine, recovery: recovery}
	s.Driver = guard{s}
	s.background, s.stop = context.WithCancel(context.Background())
	return s
}

// ready returns the driver, connecting first if need be. Callers that come
// together share one attempt, and one that gives up doesn't end it.
func (s *Store) ready(ctx context.Context) (Driver, error) {
	s.mu.Lock()
	a, first := s.attempt, s.attempt == nil
	if first {
		a = &attempt{over: make(chan struct{})}
		s.attempt = a
		s.workers.Go(func() { s.open(a) })
	}
	s.mu.Unlock()
	select {
	case <-a.over:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if first && a.err == nil {
		// A client that may only read can't finish anything, but can still read.
		_ = s.Recover(NoWait(ctx))
	}
	return a.driver, a.err
}

func (s *Store) open(a *attempt) {
	if a.driver, a.err = s.connect(s.background); a.err == nil {
		if a.err = s.prepare(s.background, a.driver); a.err != nil {
			_ = a.driver.Close()
		}
	}
	if a.err != nil {
		s.mu.Lock()
		if s.attempt == a {
			s.attempt = nil
		}
		s.mu.Unlock()
	}
	if close(a.over); a.err == nil {
		s.keepRecovering()
	}
}

func (s *Store) prepare(ctx context.Context, driver Driver) error {
	if s.MustExist {
		found, err := s.exists(ctx, driver)
		if err != nil {
			return err
		}
		if !found {
			return s.missing()
		}
	}
	return s.timed(ctx, longTime, driver.Prepare)
}

func (s *Store) exists(ctx context.Context, driver Driver) (found bool, err error) {
	err = s.timed(ctx, readTime, func(ctx context.Context) (err error) {
		found, err = driver.Exists(ctx)
		return err
	})
	return found, err
}

// Inspect tells what the server is and whether it has the blog. It connects by
// itself, since using the store would create that.
func (s *Store) Inspect(ctx context.Context) (info Info, exists bool, _ error) {
	s = s.Current()
	driver, err := s.connect(ctx)
	if err != nil {
		return info, false, err
	}
	defer driver.Close()
	if exists, err = s.exists(ctx, driver); err != nil {
		return info, false, err
	}
	err = s.timed(ctx, readTime, func(ctx context.Context) (err error) {
		info, err = driver.Describe(ctx)
		return err
	})
	return info, exists, err
}

// missing says why a blog may not be where its URL says.
func (s *Store) missing() error {
	if s.HideAddress {
		return s.Fail(ErrNoBlog, "try again in a while", "the blog's store can't be used just now")
	}
	if !s.Address.InFile() || s.Address.Path == "" {
		const next = "check the URL and its blog=, and whether the server has restarted without its data"
		return s.Fail(ErrNoBlog, next, "the server has no blog %q", s.Address.Blog)
	}
	if _, err := os.Stat(s.Address.File()); errors.Is(err, fs.ErrNotExist) {
		return s.Fail(ErrNoBlog, "check the name", "no such file: %s", s.Address.File())
	}
	return s.Fail(ErrNoBlog, "check the name and its blog=", "%s has no blog %q", s.Address.File(), s.Address.Blog)
}

func (s *Store) connect(ctx context.Context) (driver Driver, err error) {
	err = s.timed(ctx, connectTime, func(ctx context.Context) (err error) {
		address := s.Address
		if address.Password, err = s.password(); err == nil {
			driver, err = s.engine.Connect(ctx, address)
		}
		return err
	})
	return driver, err
}

func (s *Store) password() (string, error) {
	secret, err := s.Address.Secret("password_env")
	return cmp.Or(secret, s.Address.Password), err
}

// Close ends the connection. Calls under way fail.
func (s *Store) Close() error {
	if s.follower != nil {
		return s.follower.close()
	}
	s.stop()
	closed := &attempt{over: make(chan struct{}), err: s.Fail(ErrUnavailable, "open it again", "the store is closed")}
	close(closed.over)
	s.mu.Lock()
	a := s.attempt
	s.attempt = closed
	s.mu.Unlock()
	if s.workers.Wait(); a == nil || a.err != nil {
		return nil
	}
	return a.driver.Close()
}

// Latency is how long the last call took.
func (s *Store) Latency() time.Duration { return time.Duration(s.Current().latency.Load()) }

// Down reports whether the store failed to answer its last call.
func (s *Store) Down() bool { return s.Current().down.Load() }

// call runs one call of the driver.
func (s *Store) call(ctx context.Context, limit time.Duration, do func(context.Context, Driver) error) error {
	s, err := s.home(ctx)
	if err != nil {
		return err
	}
	driver, err := s.ready(ctx)
	if err != nil {
		return err
	}
	return s.timed(ctx, limit, func(ctx context.Context) error { return do(ctx, driver) })
}

// timed runs do under a deadline, and makes its error fit to show.
func (s *Store) timed(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	err := do(limited)
	if err == nil {
		s.down.Store(false)
		s.latency.Store(int64(time.Since(start)))
		return nil
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	failure := Error{Kind: ErrUnavailable, Reason: err.Error(), Next: "check that it is running and can be reached, then try again"}
	if known, ok := errors.AsType[*Error](err); ok {
		failure = *known
	} else if time.Since(start) >= limit {
		failure.Reason = "no answer within " + limit.String()
	} else if strings.Contains(failure.Reason, "x509: ") { // several clients flatten their errors to text
		failure.Next = "check the host's name, and name a private authority's certificate with ca=FILE"
	}
	failure.Store = s.Name
	s.down.Store(errors.Is(&failure, ErrUnavailable))
	if s.HideAddress {
		failure.Reason, failure.Next = "the blog's store can't be used just now", "try again in a while"
	}
	if password, _ := s.password(); password != "" {
		failure.Reason = strings.ReplaceAll(failure.Reason, password, "***")
	}
	return &failure
}
