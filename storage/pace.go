package storage

import (
	"sync/atomic"
	"time"
)

// fullBatchBytes is what the largest batch of writes may weigh.
const fullBatchBytes = 2 << 20

// pace keeps batches of writes well within WriteTime, however slow the machine
// or the line. They start small, double while they are quick, and halve when not.
type pace struct{ doublings atomic.Int32 }

// With no doublings a batch is a sixteenth of a full one. With the fewest it is one write.
const minDoublings, maxDoublings = -8, 4

// nextBatch returns how many of the writes go next, and a function to call with the time that they took.
func nextBatch[W any](p *pace, writes []W, limit int, weight func(W) int) (int, func(time.Duration)) {
	doublings := p.doublings.Load()
	room := fullBatchBytes >> (maxDoublings - doublings)
	n := 0
	for n < min(len(writes), limit) && room > 0 {
		room -= max(weight(writes[n]), fullBatchBytes/limit)
		n++
	}
	return n, func(took time.Duration) {
		if took > WriteTime/3 {
			p.doublings.Store(max(doublings-1, minDoublings))
		} else if took < WriteTime/6 && n < len(writes) {
			p.doublings.CompareAndSwap(doublings, min(doublings+1, maxDoublings))
		}
	}
}
