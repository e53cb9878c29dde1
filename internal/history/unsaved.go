package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"billet/model"
	"billet/storage/blog"
)

// Unsaved is the text of an open editor.
type Unsaved struct {
	Format int       `json:"format"`
	At     time.Time `json:"at"`
	// Store names the store that the text is for, if that is known.
	Store string `json:"store"`
	// URL is that store's, absolute and without a password. A visitor's text has none.
	URL  string    `json:"url,omitempty"`
	Edit blog.Edit `json:"edit"`
	// BySlug says that only Edit.Slug tells which post the text is of, if any.
	BySlug bool `json:"by_slug,omitempty"`
	// Note is what the author should know before taking the text back.
	Note string `json:"note,omitempty"`
	// Date is the date as it was typed, which may be no date yet.
	Date string `json:"date"`
	// Thread is where the text was to go, if it is a comment and no post.
	Thread *blog.Thread `json:"thread,omitempty"`
}

func (u Unsaved) format() int { return u.Format }

// Slot is the file of one editor's unsaved text. A lock, which dies with its
// program, tells a slot that is in use from one that was left behind.
type Slot struct {
	path string
	of   *History

	mu   sync.Mutex
	lock *flock.Flock
	// Writes are numbered, so that a slow one can't undo a later one.
	written int
	closed  bool
}

// NewSlot returns an empty slot. It touches no file until it is written.
func (h *History) NewSlot() *Slot { return h.slot(model.NewID()) }

func (h *History) slot(name string) *Slot {
	path := filepath.Join(h.dir, "unsaved", name)
	return &Slot{path: path + ".json", of: h, lock: flock.New(path + ".lock")}
}

// Write replaces the slot's text, or with nil empties it. n must grow with each call.
func (s *Slot) Write(n int, text *Unsaved) error { return s.writeAt(n, text, time.Now()) }

func (s *Slot) writeAt(n int, text *Unsaved, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || n < s.written {
		return nil
	}
	s.written = n
	if text == nil {
		err := os.Remove(s.path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return s.of.visibleError(err)
	}
	if err := s.lockAndWrite(*text, at); err != nil {
		return fmt.Errorf("your text can't be kept on this machine: %w", s.of.visibleError(err))
	}
	return nil
}

func (s *Slot) lockAndWrite(text Unsaved, at time.Time) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	if _, err := s.lock.TryLock(); err != nil {
		return err
	}
	text.Format = format
	text.At = at
	return write(s.path, text)
}

// claim takes a lock, and reports false if a running editor holds it.
// Where no lock can be made at all, no editor can be writing either.
func claim(lock *flock.Flock) bool {
	locked, err := lock.TryLock()
	return locked || err != nil
}

// Close gives the slot up. Any text in it is offered at the next start.
func (s *Slot) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	locked := s.lock.Locked()
	s.closed = true
	_ = s.lock.Unlock()
	_, err := os.Stat(s.path)
	if locked && errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(s.lock.Path())
	}
}

// Left is text that an editor left behind, in a slot that is now the caller's.
type Left struct {
	Unsaved
	Slot *Slot
}

// Left claims the text that no running editor holds, newest first. It
// includes what was saved in another editor and never taken back.
func (h *History) Left() ([]Left, error) {
	left, unread := h.leftInSlots()
	left, untaken := h.addHandedOver(left)
	slices.SortFunc(left, func(a, b Left) int { return b.At.Compare(a.At) })
	return left, h.visibleError(errors.Join(unread, untaken))
}

func (h *History) leftInSlots() (left []Left, err error) {
	for _, name := range jsonFiles(filepath.Join(h.dir, "unsaved")) {
		slot := h.slot(strings.TrimSuffix(name, ".json"))
		if !claim(slot.lock) {
			continue
		}
		text, unread := read[Unsaved](slot.path)
		if unread == nil {
			left = append(left, Left{text, slot})
			continue
		}
		slot.Close()
		if !errors.Is(unread, fs.ErrNotExist) {
			err = errors.Join(err, unread)
		}
	}
	return left, err
}

// Discard keeps text that its author has dropped among the versions.
func (h *History) Discard(text Unsaved) error {
	post := text.Edit.Post
	post.Rev = model.NewRevision()
	return h.Keep(text.Store, Discarded, post)
}
