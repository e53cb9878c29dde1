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
	hosts map[string]penalty
}

// penalty is what a host's wrong passwords have earned it.
type penalty struct {
	failures int
	// next is when the host may try again.
	next time.Time
}

const (
	firstCost    = time.Second / 2
	maxDoublings = 5
	longestWait  = 30 * time.Second
	forgetAfter  = 10 * time.Minute
)

// try waits for the host's turn, and then runs a check. It fails without the check if the turn is too far off.
func (t *throttle) try(ctx context.Context, host string, check func() bool) bool {
	wait, cost := t.charge(host)
	select {
	case <-time.After(min(wait, longestWait)):
	case <-ctx.Done():
		return false
	}
	if wait > longestWait || !check() {
		return false
	}
	t.refund(host, cost)
	return true
}

// charge counts an attempt as a failure in advance. It returns how long
// the attempt must wait, and how much it has delayed the next one.
func (t *throttle) charge(host string) (wait, cost time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hosts == nil {
		t.hosts = map[string]penalty{}
	}
	maps.DeleteFunc(t.hosts, func(_ string, p penalty) bool { return time.Since(p.next) > forgetAfter })
	p := t.hosts[host]
	wait = max(0, time.Until(p.next))
	cost = min(longestWait, firstCost<<min(p.failures, maxDoublings))
	if wait <= longestWait {
		t.hosts[host] = penalty{failures: p.failures + 1, next: time.Now().Add(wait + cost)}
	}
	return wait, cost
}

// refund takes back the charge for an attempt that succeeded. Earlier failures
// stay, or else signing in to one account would buy guesses at the others.
func (t *throttle) refund(host string, cost time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.hosts[host]
	t.hosts[host] = penalty{failures: max(0, p.failures-1), next: p.next.Add(-cost)}
}
