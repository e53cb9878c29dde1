// Package faults lets a test break a real server, or the network that leads to it.
package faults

import (
	"testing"
	"time"
)

// Patience is how long a test waits for what must come, on however busy a machine.
const Patience = 3 * time.Minute

// Eventually repeats try until it succeeds.
func Eventually(tb testing.TB, try func() error) {
	tb.Helper()
	deadline := time.Now().Add(Patience)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			tb.Fatalf("after %v: %v", Patience, err)
		}
		time.Sleep(25 * time.Millisecond)
	}
}
