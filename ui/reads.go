package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// readEnded carries a read's reply back into the loop.
type readEnded struct {
	to    *layer
	read  screen.Read
	reply tea.Msg
}

func (m *Model) startRead(from *layer, read screen.Read) {
	if from.closed {
		read.Task.Cancel()
		return
	}
	from.reads[read.Task] = read.Kind
	r := newReports(read.Context, from)
	if read.Reports {
		m.out = append(m.out, r.next)
	}
	m.out = append(m.out, func() tea.Msg {
		reply := read.Work(read.Context, r.report)
		if read.Context.Err() != nil {
			return nil
		}
		return readEnded{from, read, reply}
	})
}

// endRead drops the reply of a read that a later one has replaced, or whose screen has closed.
func (m *Model) endRead(msg readEnded) {
	if msg.read.Context.Err() != nil {
		return
	}
	msg.read.Task.Cancel()
	delete(msg.to.reads, msg.read.Task)
	m.deliver(msg.to, msg.reply)
}

// isReading reports whether a layer has a read of some kind under way.
func (l *layer) isReading(kind screen.ReadKind) bool {
	for task, taskKind := range l.reads {
		if taskKind == kind && task.Busy() {
			return true
		}
	}
	return false
}

const reportEvery = 30 * time.Millisecond

// reports brings the latest of what some work reports to its screen, until ctx ends.
type reports struct {
	ctx    context.Context
	to     *layer
	latest chan tea.Msg
}

// reported carries one report into the loop.
type reported struct {
	from reports
	msg  tea.Msg
}

func newReports(ctx context.Context, to *layer) reports {
	return reports{ctx, to, make(chan tea.Msg, 1)}
}

// report never waits: it replaces a report that hasn't been taken.
func (r reports) report(msg tea.Msg) {
	select {
	case <-r.latest:
	default:
	}
	select {
	case r.latest <- msg:
	default:
	}
}

func (r reports) next() tea.Msg {
	select {
	case msg := <-r.latest:
		return reported{r, msg}
	case <-r.ctx.Done():
		return nil
	}
}

func (r reports) nextAfterPause() tea.Msg {
	select {
	case <-time.After(reportEvery):
		return r.next()
	case <-r.ctx.Done():
		return nil
	}
}

func (m *Model) passOn(report reported) {
	if report.from.ctx.Err() == nil {
		m.deliver(report.from.to, report.msg)
		m.out = append(m.out, report.from.nextAfterPause)
	}
}
