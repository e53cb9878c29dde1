package editor

import (
	"context"
	"time"

	"billet/internal/history"
	"billet/ui/screen"
)

// autosave keeps unsaved text on disk.
type autosave struct {
	slot *history.Slot
	// kept is the state that the slot has, or is about to.
	kept    state
	writes  int
	failing bool
	keeping screen.Task
}

type state struct {
	dirty bool
	// changes and savedAt are only set while dirty.
	changes, savedAt int
}

func (e *editor) state() state {
	if !e.dirty() {
		return state{}
	}
	return state{true, e.changes(), e.savedAt}
}

// keepSoon isn't put off by further typing, so no key waits longer than this.
func (e *editor) keepSoon() {
	if e.state() != e.kept && !e.keeping.Busy() {
		e.After(&e.keeping, 400*time.Millisecond, func() { e.keepNow(e.keepSoon) })
	}
}

// snapshot returns the write that brings the slot up to date.
func (e *editor) snapshot() func() error {
	var text *history.Unsaved
	if e.kept = e.state(); e.kept.dirty {
		text = e.unsaved()
	}
	e.writes++
	slot, n := e.slot, e.writes
	return func() error { return slot.Write(n, text) }
}

func (e *editor) keepNow(then func()) {
	write := e.snapshot()
	screen.Run(&e.Base, new(screen.Task), func(context.Context) (bool, error) { return true, write() }, func(_ bool, err error) {
		if err == nil {
			then()
		} else if !e.failing {
			e.Fail(err)
		}
		e.failing = err != nil
	})
}

// closeSlot leaves the slot with what is unsaved now, or empty.
func (e *editor) closeSlot() {
	write, slot := e.snapshot(), e.slot
	e.Finally(func() {
		_ = write() // there is no screen left to tell
		slot.Close()
	})
}
