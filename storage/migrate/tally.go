package migrate

import (
	"sync"

	"billet/storage"
)

// tally is the progress of work that several batches do at once.
type tally struct {
	mu          sync.Mutex
	report      storage.Report
	phase       string
	done, total int
	found       func(Difference)
}

func (t *tally) start(phase string, total int) {
	t.phase, t.done, t.total = phase, 0, total
	t.report.At(phase, 0, total)
}

// expect gives a total to work that was started without one.
func (t *tally) expect(total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total = total
	t.report.At(t.phase, t.done, t.total)
}

// add counts work as done, and calls also while no other batch does.
func (t *tally) add(n int, differences []Difference, also func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.done += n
	t.report.At(t.phase, t.done, t.total)
	for _, d := range differences {
		t.found(d)
	}
	also()
}
