package ui

import (
	"context"
	"fmt"

	"billet/ui/screen"
)

// queue runs writes one after another, in the order in which they were added.
// They run on goroutines of their own and not as Bubble Tea's commands, so they
// go on when the program has ended. Only the loop calls its methods.
type queue struct {
	// pending are the writes whose outcome hasn't been taken, oldest first.
	pending []*write
	// added counts all writes so far.
	added int
}

// write is one piece of work in a queue.
type write struct {
	number int
	// what is its description, or empty if it only tidies up.
	what string
	// from is the screen that asked for it.
	from   *layer
	cancel context.CancelFunc
	// stopped says that the person has called it off.
	stopped bool

	// outcome is set before done is closed.
	outcome screen.Outcome
	done    chan struct{}
}

// add starts a job as soon as the one before it has ended.
func (q *queue) add(from *layer, job screen.Job) (*write, reports) {
	ctx, cancel := context.WithCancel(context.Background())
	q.added++
	w := &write{number: q.added, what: job.What, from: from, cancel: cancel, done: make(chan struct{})}
	previous := q.last()
	q.pending = append(q.pending, w)

	r := newReports(ctx, from)
	go func() {
		defer close(w.done)
		defer w.recover()
		previous.wait()
		w.outcome = job.Run(ctx, r.report)
	}()
	return w, r
}

// recover makes a panic the write's failure, which would otherwise end every SSH visit and lose the writes after it.
func (w *write) recover() {
	if cause := recover(); cause != nil {
		w.outcome = screen.Outcome{Err: fmt.Errorf("billet has a fault: %v", cause)}
	}
}

// take removes and returns the oldest write if it has ended, and otherwise nil.
func (q *queue) take() *write {
	if len(q.pending) == 0 {
		return nil
	}
	w := q.pending[0]
	select {
	case <-w.done:
		q.pending = q.pending[1:]
		w.cancel()
		return w
	default:
		return nil
	}
}

// stop cancels the writes of one screen.
func (q *queue) stop(from *layer) {
	for _, w := range q.pending {
		if w.from == from {
			w.stopped = true
			w.cancel()
		}
	}
}

// giveUp cancels every write. Those that don't succeed all the same have failed.
func (q *queue) giveUp() {
	for _, w := range q.pending {
		w.cancel()
	}
}

// last returns the newest pending write, or nil.
func (q *queue) last() *write {
	if len(q.pending) == 0 {
		return nil
	}
	return q.pending[len(q.pending)-1]
}

// wait returns when the write has ended, and so has every one before it. A nil write has.
func (w *write) wait() {
	if w != nil {
		<-w.done
	}
}

// describe says what the queue waits for, as in: delete “Tea”, and 2 more.
func (q *queue) describe() string {
	var all []string
	for _, w := range q.pending {
		if w.what != "" {
			all = append(all, w.what)
		}
	}
	switch len(all) {
	case 0:
		return ""
	case 1:
		return all[0]
	}
	return fmt.Sprintf("%s, and %d more", all[0], len(all)-1)
}
