package screen

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Task is a kind of read of which only the latest counts: starting it again
// cancels the one before, and so does closing its screen. The reply to a
// cancelled read is dropped. The zero Task is idle.
//
// A read runs off the loop, so it must use nothing that the loop changes.
type Task struct{ cancel context.CancelFunc }

// Read is the command that a Task makes.
type Read struct {
	Task    *Task
	Context context.Context
	Kind    ReadKind
	// Work returns the reply. If Reports is set, what it reports before that is sent to the screen too.
	Work    func(ctx context.Context, report func(tea.Msg)) tea.Msg
	Reports bool
}

func (Read) isCmd() {}

// ReadKind says whether the person waits for a read.
type ReadKind int

const (
	// Awaited reads make the spinner turn if they take long.
	Awaited ReadKind = iota
	// Background reads only keep a screen up to date.
	Background
	// Timer is no work, but time that passes.
	Timer
)

// Read starts work that the person waits for.
func (t *Task) Read(work func(context.Context) tea.Msg) Cmd {
	return t.start(Awaited, func(ctx context.Context, _ func(tea.Msg)) tea.Msg { return work(ctx) })
}

// ReadInBackground starts work that nobody waits for.
func (t *Task) ReadInBackground(work func(context.Context) tea.Msg) Cmd {
	return t.start(Background, func(ctx context.Context, _ func(tea.Msg)) tea.Msg { return work(ctx) })
}

// Stream starts work that reports as it goes. Of reports that come faster than
// they can be shown, only the latest is sent.
func (t *Task) Stream(kind ReadKind, work func(ctx context.Context, report func(tea.Msg)) tea.Msg) Cmd {
	read := t.start(kind, work)
	read.Reports = true
	return read
}

// After sends a message when some time has passed.
func (t *Task) After(delay time.Duration, msg tea.Msg) Cmd {
	return t.start(Timer, func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
		return msg
	})
}

func (t *Task) start(kind ReadKind, work func(context.Context, func(tea.Msg)) tea.Msg) Read {
	t.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	t.cancel = cancel
	return Read{Task: t, Context: ctx, Kind: kind, Work: work}
}

// Busy reports whether a read is under way.
func (t *Task) Busy() bool { return t.cancel != nil }

// Cancel ends the read that is under way, if any.
func (t *Task) Cancel() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}
