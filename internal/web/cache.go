package web

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

// cached keeps, for a short while, something that is slow to read from the store.
// Visitors who need it at the same time share one reading.
type cached[T any] struct {
	read    func(context.Context) (T, error)
	last    atomic.Pointer[reading[T]]
	reading singleflight.Group
}

type reading[T any] struct {
	value        T
	began, ended time.Time
}

// life is ten times as long as the reading took, so that most of the time goes to visitors.
func (r *reading[T]) life() time.Duration {
	return min(max(time.Second, 10*r.ended.Sub(r.began)), 30*time.Second)
}

// get returns the last value if that is recent and good enough for the caller. Otherwise it reads again.
func (c *cached[T]) get(ctx context.Context, goodEnough func(T) bool) (T, error) {
	asked := time.Now()
	if last := c.last.Load(); last != nil {
		age := asked.Sub(last.ended)
		if age < 2*last.life() && goodEnough(last.value) {
			if age > last.life() {
				c.refresh(ctx) // for those who come next
			}
			return last.value, nil
		}
	}
	for {
		var err error
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case result := <-c.refresh(ctx):
			err = result.Err
		}
		if err != nil {
			var none T
			return none, err
		}
		// A reading that was already under way may have missed a change. One that began since can't have.
		last := c.last.Load()
		if !last.began.Before(asked) || goodEnough(last.value) {
			return last.value, nil
		}
	}
}

// refresh starts a reading, unless one is under way. It outlasts the request that started it.
func (c *cached[T]) refresh(ctx context.Context) <-chan singleflight.Result {
	return c.reading.DoChan("", func() (any, error) {
		began := time.Now()
		value, err := c.read(context.WithoutCancel(ctx))
		if err == nil {
			c.last.Store(&reading[T]{value, began, time.Now()})
		}
		return value, err
	})
}

// whatever finds any recent value good enough.
func whatever[T any](T) bool { return true }
