package ui

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
)

// holdWrites makes each write of posts wait until release is called, and then end with its error.
func (m *machine) holdWrites() (release func(error)) {
	released := make(chan struct{})
	var result error
	m.onPut(func(ctx context.Context, _ []storage.PostWrite) error {
		select {
		case <-released:
			return result
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	var once sync.Once
	return func(err error) {
		once.Do(func() {
			result = err
			close(released)
		})
	}
}

func (m *machine) has(slug string) bool {
	found, err := m.blog(owner).GetAll(m.Context(), []string{slug})
	must(m, err)
	return len(found) > 0
}

func TestAWriteOutlivesItsScreen(t *testing.T) {
	for keys, notice := range map[string]string{"u y q": "Now a draft", "x y q": "Deleted"} {
		m := newMachine(t, post("a", 0), post("b", 1))
		v := m.open(screen.ToFeed{}).sees("On a").presses("enter").sees("Text of a")
		release := m.holdWrites()
		v.presses(keys).sees("Latest")
		release(nil)
		v.sees(notice, "1 post").seesNo("On a")
	}
}

func TestAFailureShowsWhereverTheAuthorHasGone(t *testing.T) {
	m := newMachine(t, post("a", 0), post("b", 1))
	v := m.open(screen.ToFeed{}).sees("On a").presses("enter").sees("Text of a")
	m.onPut(func(_ context.Context, writes []storage.PostWrite) error {
		if writes[0].Slug() == "a" {
			return errDown
		}
		return nil
	})
	// The success that follows doesn't hide it.
	v.presses("u y q down u y").sees("Now a draft", "couldn't unpublish “On a”").presses("esc").seesNo("couldn't").end()
	if v.exitErr != nil || m.post("a").Draft() || !m.post("b").Draft() {
		t.Errorf("got %v", v.exitErr)
	}
}

func TestARetryThatSucceedsTakesTheFailureAway(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToFeed{}).sees("On a")
	m.down.Store(true)
	v.presses("u y").sees("connection refused")
	m.down.Store(false)
	v.presses("u y").sees("Now a draft").seesNo("refused")
}

func TestQuittingWaitsForTheWrites(t *testing.T) {
	for _, failure := range []error{nil, errDown} {
		m := newMachine(t, post("a", 0))
		v := m.open(screen.ToFeed{}).sees("On a")
		release := m.holdWrites()
		v.presses("u y ctrl+q").sees("Waiting to unpublish “On a”")
		if v.quit {
			t.Fatal("it didn't wait")
		}
		release(failure)
		v.ends().end()
		if failed := failure != nil; (v.exitErr != nil) != failed || m.post("a").Draft() == failed {
			t.Errorf("with %v: got %v", failure, v.exitErr)
		}
	}
}

func TestWaitingCanBeGivenUp(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToFeed{}).sees("On a")
	m.holdWrites()
	v.presses("u y ctrl+q ctrl+q").sees("Stop waiting").presses("ctrl+q").ends().end()
	if v.exitErr == nil || !strings.Contains(v.exitErr.Error(), "unpublish “On a”") ||
		errors.Is(v.exitErr, context.Canceled) {
		t.Errorf("got %v", v.exitErr)
	}
}

func TestAHangUpDrainsTheQueueInOrder(t *testing.T) {
	m := newMachine(t, post("a", 0), post("b", 1))
	v := m.open(screen.ToFeed{}).sees("On a")
	release := m.holdWrites()
	v.presses("u y p y down x y")
	if got := v.Waiting(); got != "unpublish “On a”, and 2 more" {
		t.Errorf("got %q", got)
	}
	release(nil)
	v.end()
	if v.exitErr != nil || m.post("a").Draft() || m.has("b") {
		t.Errorf("got %v", v.exitErr)
	}
}

func TestAWriteGoesToItsOwnStoreAfterASwitch(t *testing.T) {
	m := newMachine(t, post("a", 0))
	old := m.blog(owner)
	_, err := m.folders.Change(func(c *config.Config) { c.Stores["other"] = "memory:" })
	must(t, err)
	v := m.open(screen.ToFeed{}).sees("On a")
	release := m.holdWrites()
	v.presses("u y s down enter").sees("Now on other")
	release(nil)
	v.sees("Now a draft").seesNo("On a")
	if got, err := old.Get(t.Context(), "a"); err != nil || !got.Draft() {
		t.Errorf("got %+v, %v", got.Head, err)
	}
}

func TestAPublishIsNotDroppedForALaterSave(t *testing.T) {
	m := newMachine(t)
	v := m.open(screen.ToEditor{}).types("Tea").presses("enter enter").types("one")
	release := m.holdWrites()
	v.presses("ctrl+s").types(" two").presses("ctrl+p y ctrl+s").sees("saving…")
	release(nil)
	v.sees("Published").end()
	changed, err := m.blog(owner).WithWorkingCopies(t.Context())
	if got := m.post("tea"); got.Draft() || got.Body != "one two" || len(changed) > 0 || err != nil {
		t.Errorf("got %+v, with working copies %v, %v", got, changed, err)
	}
	m.hasNothingUnsaved()
}

func TestWhatIsTypedAfterAPublishStaysPrivate(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	release := m.holdWrites()
	v.types("1").presses("ctrl+p y").types("2").presses("ctrl+s").types("3")
	// The text is on disk while the store is still busy.
	slots := filepath.Join(m.folders.Data, "history", "owner", "unsaved")
	v.until("the autosave", func() bool { return holds(slots, "123Text") })
	release(nil)
	v.end()
	waiting, err := m.blog(owner).Edit(t.Context(), "a")
	if got := m.post("a").Body; got != "1Text of a" || waiting.Post.Body != "12Text of a" || err != nil {
		t.Errorf("got %q, with %q waiting, %v", got, waiting.Post.Body, err)
	}
	// What is left builds on those saves, and so makes no conflict.
	m.open(screen.ToFeed{}).sees("123Text").presses("r ctrl+p y").sees("Published")
}

func TestTextThatArrivesAfterAHangUpIsNotOffered(t *testing.T) {
	m := newMachine(t)
	m.open(screen.ToEditor{}).types("Tea").presses("ctrl+s ctrl+p y").end()
	wall := blog.WallOf(owner)
	m.open(screen.ToThread{Thread: wall}).idles().presses("c").types("Hi").presses("ctrl+s").end()
	notes, err := m.blog(owner).Comments().Page(t.Context(), wall, "", 9)
	if m.post("tea").Draft() || len(notes) != 1 || err != nil {
		t.Errorf("got %v, %v", notes, err)
	}
	m.hasNothingUnsaved()
}

func TestAConflictAfterAHangUpIsReportedAndTheTextKept(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Theirs ").presses("ctrl+p y").ends()
	v.types("Mine ").presses("ctrl+p y").end()
	if !errors.Is(v.exitErr, storage.ErrConflict) {
		t.Errorf("got %v", v.exitErr)
	}
	m.open(screen.ToFeed{}).sees("Unsaved text", "Mine Text")
}

func TestAConflictRemembersThatAPublishWasAskedFor(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToEditor{Slug: "a"}).sees("Text of a")
	m.open(screen.ToEditor{Slug: "a"}).sees("Text of a").types("Theirs ").presses("ctrl+p y").ends()
	v.types("Mine ").presses("ctrl+p y ctrl+s").sees("Two versions").presses("m").sees("Published")
	if got := m.post("a").Body; got != "Mine Text of a" {
		t.Errorf("got %q", got)
	}
}

func TestTheSpinnerTurnsOnlyWhileSomethingIsAwaited(t *testing.T) {
	m := newMachine(t, post("a", 0))
	v := m.open(screen.ToFeed{}).sees("On a")
	release := m.holdWrites()
	v.presses("u y").sees("⠙", "⠹")
	release(nil)
	v.idles()
	if v.status.spinning || v.status.timer.Busy() {
		t.Error("an idle screen ticks")
	}
}
