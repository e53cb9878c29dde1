// Package autosave keeps a screen's unsaved text on disk.
package autosave

import (
	"context"
	"time"

	"billet/internal/history"
	"billet/ui/screen"
)

// Keeper follows one text.
type Keeper struct {
	Slot *history.Slot

	s *screen.Base
	// state is 0 while nothing is unsaved, and otherwise changes when the text does.
	state func() int
	text  func() history.Unsaved
	// url is that of the screen's store, which may no longer be the one in use when the screen closes.
	url string

	// kept is the state that the slot has, or is about to.
	kept, writes int
	failing      bool
	waiting      screen.Task
}

// New returns a keeper with an empty slot.
func New(s *screen.Base, state func() int, text func() history.Unsaved) *Keeper {
	k := &Keeper{Slot: s.History.NewSlot(), s: s, state: state, text: text}
	if s.Operator != nil && !s.Operator.Store.Address.IsZero() {
		k.url = s.Operator.Store.Current().Address.PublicURL()
	}
	return k
}

// Text returns the text as it stands, with the store that it is for.
func (k *Keeper) Text() *history.Unsaved {
	text := k.text()
	text.Store, text.URL = k.s.Blog.Name(), k.url
	return &text
}

// Soon is to be called after any change. Further typing doesn't put the write off.
func (k *Keeper) Soon() {
	if k.state() != k.kept && !k.waiting.Busy() {
		k.s.After(&k.waiting, 400*time.Millisecond, func() { k.write(k.Soon, k.failing) })
	}
}

// Now writes the slot, and calls then if that worked.
func (k *Keeper) Now(then func()) { k.write(then, false) }

func (k *Keeper) write(then func(), quietly bool) {
	write := k.snapshot()
	screen.Run(k.s, new(screen.Task), func(context.Context) (bool, error) { return true, write() }, func(_ bool, err error) {
		if err == nil {
			then()
		} else if !quietly {
			k.s.Fail(err)
		}
		k.failing = err != nil
	})
}

// Close leaves the slot with what is unsaved now, or empty.
func (k *Keeper) Close() {
	write, slot := k.snapshot(), k.Slot
	k.s.Finally(func() {
		_ = write() // there is no screen left to tell
		slot.Close()
	})
}

func (k *Keeper) snapshot() func() error {
	var text *history.Unsaved
	if k.kept = k.state(); k.kept != 0 {
		text = k.Text()
	}
	k.writes++
	slot, n := k.Slot, k.writes
	return func() error { return slot.Write(n, text) }
}
