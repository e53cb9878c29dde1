package storage

import (
	"context"
	"errors"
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

// Store is an open database, as its operator holds it. Authors get a Blog.
type Store struct {
	Name    string
	Address Address
	// Driver is the database without the blog's rules, but with deadlines and
	// clear errors.
	Driver Driver

	raw      Driver
	password string
	latency  atomic.Int64

	// background ends when the store is closed.
	background context.Context
	stop       context.CancelFunc
	workers    sync.WaitGroup
}

func newStore(name string, address Address) *Store {
	s := &Store{Name: name, Address: address}
	s.Driver = guard{s}
	s.background, s.stop = context.WithCancel(context.Background())
	return s
}

func (s *Store) start(ctx context.Context) error {
	if err := s.Driver.Prepare(ctx); err != nil {
		return err
	}
	// A client that may only read can't finish anything, but can still read.
	_ = s.Recover(ctx)
	s.workers.Go(s.keepRecovering)
	return nil
}

// Close ends the connection. Calls under way fail.
func (s *Store) Close() error {
	s.stop()
	s.workers.Wait()
	return s.raw.Close()
}

// Latency is how long the last call took.
func (s *Store) Latency() time.Duration { return time.Duration(s.latency.Load()) }

// call runs one call of the driver under a deadline.
func (s *Store) call(ctx context.Context, limit time.Duration, do func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	err := do(limited)
	if err == nil {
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
	}
	failure.Store = s.Name
	if s.password != "" {
		failure.Reason = strings.ReplaceAll(failure.Reason, s.password, "***")
	}
	return &failure
}
