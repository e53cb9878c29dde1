package sshd

import (
	"context"
	"maps"
	"sync"
	"time"
)

// throttle makes each wrong password from a host cost more time than the last,
// however many connections it opens.
type throttle struct {
	mu    sync.Mutex
	hosts map[string]record
}

type record struct {
	failures int
	// next is when the host may try again.
	next time.Time
}

const (
	longestWait = 30 * time.Second
	forgetAfter = 10 * time.Minute
)

// try runs a check when it is the host's turn.
func (t *throttle) try(ctx context.Context, host string, check func() bool) bool {
	t.mu.Lock()
	if t.hosts == nil {
		t.hosts = map[string]record{}
	}
	maps.DeleteFunc(t.hosts, func(_ string, r record) bool { return time.Since(r.next) > forgetAfter })
	r := t.hosts[host]
	wait := max(0, time.Until(r.next))
	// An attempt counts as a failure until it is known not to be.
	cost := min(longestWait, time.Second<<min(r.failures, 5)/2)
	if wait <= longestWait {
		t.hosts[host] = record{r.failures + 1, time.Now().Add(wait + cost)}
	}
	t.mu.Unlock()

	select {
	case <-time.After(min(wait, longestWait)):
	case <-ctx.Done():
		return false
	}
	if wait > longestWait || !check() {
		return false
	}
	// Only its own cost is given back, or one account would buy guesses at the others.
	t.mu.Lock()
	defer t.mu.Unlock()
	r = t.hosts[host]
	t.hosts[host] = record{max(0, r.failures-1), r.next.Add(-cost)}
	return true
}
