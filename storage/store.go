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

	// HideAddress keeps addresses out of errors, for a store that visitors use. Its Name must not be a URL then.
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
	// attempt is the latest attempt to connect, unless it failed.
	attempt *attempt

	// background ends when the store is closed.
	background context.Context
	stop       context.CancelFunc
	workers    sync.WaitGroup
}

// attempt is one attempt to connect. Its driver and err may be read once done is closed.
type attempt struct {
	done   chan struct{}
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
	first := s.attempt == nil
	if first {
		s.attempt = &attempt{done: make(chan struct{})}
	}
	a := s.attempt
	if first {
		s.workers.Go(func() { s.run(a) })
	}
	s.mu.Unlock()
	select {
	case <-a.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if first && a.err == nil {
		// This fails for a client that may only read, which is no reason to stop it reading.
		_ = s.Recover(NoWait(ctx))
	}
	return a.driver, a.err
}

// run makes an attempt, and then finishes intents until the store is closed.
func (s *Store) run(a *attempt) {
	a.driver, a.err = s.open(s.background)
	if a.err != nil {
		s.mu.Lock()
		if s.attempt == a {
			s.attempt = nil // so that the next call tries again
		}
		s.mu.Unlock()
	}
	close(a.done)
	if a.err == nil {
		s.keepRecovering()
	}
}

// open returns a driver that is connected and prepared.
func (s *Store) open(ctx context.Context) (Driver, error) {
	driver, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx, driver); err != nil {
		_ = driver.Close()
		return nil, err
	}
	return driver, nil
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

// Inspect tells what the server is and whether it has the blog. It makes a
// connection of its own, since the store's would create the blog.
func (s *Store) Inspect(ctx context.Context) (info Info, exists bool, err error) {
	s = s.Current()
	driver, err := s.connect(ctx)
	if err != nil {
		return info, false, err
	}
	defer driver.Close()
	exists, err = s.exists(ctx, driver)
	if err != nil {
		return info, false, err
	}
	info, err = s.describe(ctx, driver)
	return info, exists, err
}

func (s *Store) describe(ctx context.Context, driver Driver) (info Info, err error) {
	err = s.timed(ctx, readTime, func(ctx context.Context) (err error) {
		info, err = driver.Describe(ctx)
		return err
	})
	return info, err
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
	err = s.timed(ctx, connectTime, func(ctx context.Context) error {
		password, err := s.password()
		if err != nil {
			return err
		}
		address := s.Address
		address.Password = password
		driver, err = s.engine.Connect(ctx, address)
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
	// Later calls find a failed attempt, and make no other.
	closed := &attempt{done: make(chan struct{}), err: s.Fail(ErrUnavailable, "open it again", "the store is closed")}
	close(closed.done)
	s.mu.Lock()
	a := s.attempt
	s.attempt = closed
	s.mu.Unlock()
	s.workers.Wait()
	if a == nil || a.err != nil {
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
	if s.follower != nil {
		return s.readWhereverItIs(ctx, func(at *Store) error { return at.call(ctx, limit, do) })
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
	const next = "check that it is running and can be reached, then try again"
	failure := Error{Kind: ErrUnavailable, Reason: err.Error(), Next: next}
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
		failure.Reason = "the blog's store can't be used just now"
		failure.Next = "try again in a while"
	}
	if password, _ := s.password(); password != "" {
		failure.Reason = strings.ReplaceAll(failure.Reason, password, "***")
	}
	return &failure
}
