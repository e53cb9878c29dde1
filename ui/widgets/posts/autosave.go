package posts

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/ui/screen"
)

const (
	autosaveDelay = 400 * time.Millisecond
	keepingText   = "keep your unsaved text"
)

// Source is a text that is being written.
type Source interface {
	// Version is 0 while nothing is unsaved, and otherwise changes when the text does.
	Version() int
	Unsaved() history.Unsaved
}

// Autosave keeps a screen's unsaved text on this machine's disk.
type Autosave struct {
	Slot *history.Slot

	env   *screen.Env
	draft Source
	url   string

	// kept is the version that the slot has, or is about to.
	kept int
	// writes numbers them, so that the slot can ignore one that comes late.
	writes  int
	failing bool
	timer   screen.Task
}

// AutosaveMsg is a message that a screen passes on to its Autosave.
type AutosaveMsg interface{ isAutosaveMsg() }

type (
	autosaveDue struct{}
	autosaved   struct {
		err  error
		next tea.Msg
	}
)

func (autosaveDue) isAutosaveMsg() {}
func (autosaved) isAutosaveMsg()   {}

// NewAutosave returns one with an empty slot.
func NewAutosave(env *screen.Env, draft Source) *Autosave {
	a := &Autosave{Slot: env.History.NewSlot(), env: env, draft: draft}
	if env.Operator != nil && !env.Operator.Store.Address.IsZero() {
		a.url = env.Operator.Store.Current().Address.PublicURL()
	}
	return a
}

// Text returns the text as it stands, with the store that it is for.
func (a *Autosave) Text() history.Unsaved {
	text := a.draft.Unsaved()
	text.Store = a.env.Blog.Name()
	text.URL = a.url
	return text
}

// Soon is for after any change. Further typing doesn't put the write off.
func (a *Autosave) Soon() screen.Cmd {
	if a.draft.Version() == a.kept || a.timer.Busy() {
		return nil
	}
	return a.timer.After(autosaveDelay, autosaveDue{})
}

// Now writes the slot, and sends next to the screen if that worked.
func (a *Autosave) Now(next tea.Msg) screen.Cmd {
	text := a.snapshot()
	a.writes++
	slot, n := a.Slot, a.writes
	return screen.WriteLocal{What: keepingText, Run: func() screen.Outcome {
		err := slot.Write(n, text)
		return screen.Outcome{Err: err, Handled: true, Reply: autosaved{err, next}}
	}}
}

// snapshot returns what the slot is to hold, which is nil if nothing is unsaved.
func (a *Autosave) snapshot() *history.Unsaved {
	a.kept = a.draft.Version()
	if a.kept == 0 {
		return nil
	}
	return new(a.Text())
}

// Update takes the Autosave's own messages.
func (a *Autosave) Update(msg AutosaveMsg) screen.Cmd {
	done, ok := msg.(autosaved)
	if !ok {
		return a.Now(nil)
	}
	toldAlready := a.failing && done.next == nil
	a.failing = done.err != nil
	switch {
	case done.err == nil && done.next != nil:
		return screen.Send{Msg: done.next}
	case done.err != nil && !toldAlready:
		return screen.Fail{Err: done.err}
	}
	return nil
}

// Close leaves the slot with what is unsaved now, or empty, and gives it up.
func (a *Autosave) Close() screen.Cmd {
	return screen.Batch(a.Now(nil), ReleaseSlot(a.Slot))
}

// CloseAfterWrites is Close for text that is still on its way to the store. The
// slot gets it at once, and later what remains of it, which is nil if it all arrived.
func (a *Autosave) CloseAfterWrites(remains func(history.Unsaved) *history.Unsaved) screen.Cmd {
	if a.draft.Version() == 0 {
		return a.Close()
	}
	keep := a.Now(nil)
	slot, n, text := a.Slot, a.writes+1, a.Text()
	return screen.Batch(keep, screen.AfterWrites(func() {
		_ = slot.Write(n, remains(text)) // at worst, text that was saved is offered again
		slot.Close()
	}))
}

// ReleaseSlot gives a slot up, so that its text can be offered again.
func ReleaseSlot(slot *history.Slot) screen.Cmd {
	return screen.WriteLocal{What: keepingText, Run: func() screen.Outcome {
		slot.Close()
		return screen.Outcome{}
	}}
}
