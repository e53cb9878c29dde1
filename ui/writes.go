package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// writeEnded says that a queue has an outcome to take.
type writeEnded struct{}

// enqueue ties a write to the blog in use, which it goes to even after a switch of store.
func (m *Model) enqueue(from *layer, w screen.Write) {
	b := m.env.Blog
	store := b.Name()
	run := func(ctx context.Context, _ func(tea.Msg)) screen.Outcome {
		outcome := w.Apply(ctx, b)
		// The same write to another store is no second attempt.
		outcome.Subject = store + ": " + cmp.Or(outcome.Subject, w.Describe())
		outcome.Includes = store + ": " + outcome.Includes
		return outcome
	}
	m.startWrite(&m.writes, from, screen.Job{What: w.Describe(), Run: run})
}

func (m *Model) afterWrites(tidy func()) {
	lastLocal := m.localWrites.last()
	run := func(context.Context, func(tea.Msg)) screen.Outcome {
		lastLocal.wait()
		tidy()
		return screen.Outcome{}
	}
	m.startWrite(&m.writes, m.own, screen.Job{Run: run})
}

func (m *Model) writeLocal(from *layer, w screen.WriteLocal) {
	run := func(context.Context, func(tea.Msg)) screen.Outcome { return w.Run() }
	m.startWrite(&m.localWrites, from, screen.Job{What: w.What, Run: run})
}

func (m *Model) startWrite(q *queue, from *layer, job screen.Job) {
	w, reports := q.add(from, job)
	m.out = append(m.out, reports.next, func() tea.Msg {
		<-w.done
		return writeEnded{}
	})
}

// endWrites takes the outcomes that there are, in order.
func (m *Model) endWrites() {
	for w := m.localWrites.take(); w != nil; w = m.localWrites.take() {
		m.endWrite(&m.localWrites, w)
	}
	for w := m.writes.take(); w != nil; w = m.writes.take() {
		m.endWrite(&m.writes, w)
		if w.what != "" { // a write that failed may have got part of the way
			m.markBlogChanged()
		}
	}
}

// markBlogChanged has each screen told when it next shows.
func (m *Model) markBlogChanged() {
	for _, l := range m.stack {
		l.blogChanged = true
	}
}

// endWrite shows how a write has ended, and replies to its screen.
func (m *Model) endWrite(q *queue, w *write) {
	outcome := w.outcome
	subject := cmp.Or(outcome.Subject, w.what)
	switch {
	case outcome.Err == nil:
		m.alerts.retried(subject, w.number)
		if outcome.Includes != "" {
			m.alerts.retried(outcome.Includes, w.number)
		}
		if outcome.Notice != "" {
			m.alerts.notify(outcome.Notice)
		}
	case w.stopped:
	case outcome.Handled && outcome.Reply != nil && !w.from.closed:
	default:
		m.alerts.failWrite(w.number, failedWrite{
			what: w.what, err: outcome.Err, subject: subject, lastAdded: q.added, elsewhere: w.from != m.front(),
		})
	}

	switch reply := outcome.Reply.(type) {
	case configChanged:
		m.useConfig(reply.config)
		m.deliver(w.from, reply.reply)
	case screen.Releaser:
		if w.from.closed {
			reply.Release()
		}
		m.deliver(w.from, reply)
	default:
		m.deliver(w.from, reply)
	}
}

// failedWrite is a failure that the author has yet to dismiss.
type failedWrite struct {
	what, subject string
	err           error
	// lastAdded is the number of the newest write at the time. Only a later one can be a retry.
	lastAdded int
	// elsewhere says that the author had left the screen, and needs telling which write it was.
	elsewhere bool
}

// described returns the error with what it is about.
func (f failedWrite) described() error {
	if errors.Is(f.err, context.Canceled) {
		return fmt.Errorf("stopped waiting to %s, which may not have happened", f.what)
	}
	return fmt.Errorf("couldn't %s: %w", f.what, f.err)
}
