package migrate

import (
	"context"
	"sync"
	"time"

	"billet/storage"
)

// progress reports on work that several batches do at once.
type progress struct {
	mu          sync.Mutex
	report      storage.Report
	phase       string
	done, total int
}

func (p *progress) start(phase string, total int) {
	p.phase = phase
	p.done, p.total = 0, total
	p.report.At(phase, 0, total)
}

// countInBackground finds the total of work that was started without one. Counting
// takes a scan of its own, so it starts only if the work isn't over soon.
func (p *progress) countInBackground(ctx context.Context, count func(context.Context) (int, error)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var counting sync.WaitGroup
	counting.Go(func() {
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
			if total, err := count(ctx); err == nil { // only the bar needs it
				p.add(0, func() { p.total = total })
			}
		}
	})
	return func() {
		cancel()
		counting.Wait()
	}
}

// add counts n things as done. It calls also under the lock, so that can update what the batches share.
func (p *progress) add(n int, also func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	also()
	p.report.At(p.phase, p.done, p.total)
}
