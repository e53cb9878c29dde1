package screen

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/storage/blog"
)

// Write is a change that the author has confirmed. It is a small value that
// holds nothing of its screen, because it is carried out even if that has closed.
type Write interface {
	// Describe completes "Couldn't ..." and "Waiting to ...", as in: delete “Tea”.
	Describe() string
	// Apply runs off the loop, after every write that was confirmed before it.
	Apply(context.Context, *blog.Blog) Outcome
}

// Outcome is how a write has ended.
type Outcome struct {
	// Err is shown until it is dismissed, wherever the author has gone. Without it, Notice is shown.
	Err    error
	Notice string
	// Reply, if there is one, goes to the screen that asked, if that is still open.
	Reply tea.Msg
	// Handled says that a screen which gets Reply deals with Err itself.
	Handled bool
	// Subject tells which writes are attempts at the same thing, if their descriptions don't.
	// An attempt that succeeds takes away the error of the one that it repeats.
	Subject string
	// Includes is the Subject of a lesser write, whose error this one takes away too.
	Includes string
}

// Releaser is a Reply that holds something, such as a lock. It is released if its screen has closed.
type Releaser interface{ Release() }

// Commands that join the root's queue of writes, which outlives every screen
// and is drained before the program ends.
type (
	// Enqueue asks for a write, to the blog that is in use now.
	Enqueue struct{ Write Write }
	// Job is long work, such as an import. What it reports is sent to its screen.
	Job struct {
		// What is as in Write.Describe.
		What string
		Run  func(ctx context.Context, report func(tea.Msg)) Outcome
	}
	// StopJobs cancels what the screen has in the queue, at the person's wish. It is no failure.
	StopJobs struct{}
	// AfterWrites tidies up when every write so far has ended, the local ones too.
	AfterWrites func()
)

// WriteLocal is a write to this machine's disk. These have a queue of their
// own, so that unsaved text never waits for a slow store.
type WriteLocal struct {
	// What is as in Write.Describe.
	What string
	Run  func() Outcome
}

func (Enqueue) isCmd()     {}
func (Job) isCmd()         {}
func (StopJobs) isCmd()    {}
func (AfterWrites) isCmd() {}
func (WriteLocal) isCmd()  {}

// CloseStore closes a connection once the writes that may use it have ended.
func CloseStore(store *storage.Store) Cmd {
	return AfterWrites(func() { _ = store.Close() })
}
