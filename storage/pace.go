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

// A first batch is a sixteenth of a full one, and the smallest is one write.
const mostDoublings, fewestDoublings = 4, -8

// batch returns how many of the writes go next, and what to call with the time that they took.
func batch[W any](p *pace, writes []W, most int, weight func(W) int) (n int, took func(time.Duration)) {
	doublings := p.doublings.Load()
	for room := fullBatchBytes >> (mostDoublings - doublings); n < min(len(writes), most) && room > 0; n++ {
		room -= max(weight(writes[n]), fullBatchBytes/most)
	}
	return n, func(d time.Duration) {
		if d > WriteTime/3 {
			p.doublings.Store(max(doublings-1, fewestDoublings))
		} else if d < WriteTime/6 && n < len(writes) {
			p.doublings.CompareAndSwap(doublings, min(doublings+1, mostDoublings))
		}
	}
}
