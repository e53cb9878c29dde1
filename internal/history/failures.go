package history

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"billet/model"
)

// Failure is a write that failed when there was no screen left to say so.
type Failure struct {
	Format int       `json:"format"`
	At     time.Time `json:"at"`
	Text   string    `json:"text"`
}

func (f Failure) format() int { return f.Format }

func (h *History) failuresDir() string { return filepath.Join(h.dir, "failures") }

// KeepFailure leaves word for the author's next start.
func (h *History) KeepFailure(failure error) error {
	now := time.Now()
	path := filepath.Join(h.failuresDir(), model.TimeID(now, model.NewID())+".json")
	return h.visibleError(write(path, Failure{format, now, failure.Error()}))
}

// TakeFailures returns those that were kept, oldest first, and forgets them.
func (h *History) TakeFailures() (failures []Failure, err error) {
	for _, name := range jsonFiles(h.failuresDir()) {
		path := filepath.Join(h.failuresDir(), name)
		failure, unread := read[Failure](path)
		if unread == nil {
			failures = append(failures, failure)
		}
		err = errors.Join(err, unread, os.Remove(path))
	}
	return failures, h.visibleError(err)
}
