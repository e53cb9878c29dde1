package migrate

import (
	"context"
	"sync"
	"time"

	"billet/storage"
)

// tally is the progress of work that several batches do at once.
type tally struct {
	mu          sync.Mutex
	report      storage.Report
	phase       string
	done, total int
}

func (t *tally) start(phase string, total int) {
	t.phase, t.done, t.total = phase, 0, total
	t.report.At(phase, 0, total)
}

// expect gives a total to work that was started without one. Counting takes a
// scan of its own, which work that is soon over is spared.
func (t *tally) expect(ctx context.Context, count func(context.Context) (int, error)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var counting sync.WaitGroup
	counting.Go(func() {
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
			if total, err := count(ctx); err == nil { // only the bar needs it
				t.add(0, func() { t.total = total })
			}
		}
	})
	return func() { cancel(); counting.Wait() }
}

// add counts work as done, and calls also while no other batch does.
func (t *tally) add(n int, also func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += n
	also()
	t.report.At(t.phase, t.done, t.total)
}
