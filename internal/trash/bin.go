// Package trash keeps what was deleted or overwritten on this machine, whole, for 30 days.
//
// Each piece of work that destroys something gets a folder, its bin:
//
//	about.json     the store, the cause and the time
//	things.jsonl   the posts, rows and files, one a line
//	SUM.chunk      the bytes of an image's chunk
//	SUM.restored   marks a post's things as brought back
package trash

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"billet/internal/disk"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// Days is how long things stay.
const Days = 30

const (
	format     = 1
	aboutFile  = "about.json"
	thingsFile = "things.jsonl"
	// A bin's folder is named by its time and its id.
	timeLayout = "20060102T150405.000000000"
)

// Trash is the bins of one author, and maybe of others too.
type Trash struct {
	// own is where new bins go.
	own string
	// others returns further folders of bins.
	others func() []string
}

// Open returns the trash in a folder, which is made when it is needed. Listing
// and restoring also reach the folders that others returns.
func Open(dir string, others func() []string) *Trash { return &Trash{dir, others} }

// About describes a bin.
type About struct {
	Format int       `json:"format"`
	ID     string    `json:"id"`
	At     time.Time `json:"at"`
	// Store is the name of the store, and URL its address without the password.
	Store string `json:"store"`
	URL   string `json:"url"`
	Cause string `json:"cause"`
}

type bin struct {
	trash *Trash
	about About

	mu sync.Mutex
	// dir is set once the folder is there.
	dir string
}

// NewBin implements change.Trash. It touches no file until it is given something.
func (t *Trash) NewBin(store *storage.Store, cause string) change.Bin {
	about := About{
		Format: format,
		ID:     model.NewID()[:8],
		Store:  store.Name,
		URL:    store.Address.PublicURL(),
		Cause:  cause,
	}
	return &bin{trash: t, about: about}
}

// Keep implements change.Bin.
func (b *bin) Keep(things []change.Trashed) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.keep(things); err != nil {
		return fmt.Errorf("the trash can't be written: %w", err)
	}
	return nil
}

func (b *bin) keep(things []change.Trashed) error {
	if err := b.create(); err != nil {
		return err
	}
	// Start with a newline, in case an earlier write was cut off in the middle of a line.
	lines := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(lines)
	for _, thing := range things {
		// Kept apart, the bytes of images don't slow a listing down.
		if thing.Row != nil && blog.FileIDOf(thing.Row.RowKey) != "" {
			if err := disk.ReplacePrivate(chunkPath(b.dir, thing.Row.RowKey), thing.Row.Value); err != nil {
				return err
			}
			thing.Row = &storage.Row{RowKey: thing.Row.RowKey, Rev: thing.Row.Rev}
		}
		if err := encoder.Encode(thing); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(filepath.Join(b.dir, thingsFile), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Sync(), file.Close())
}

func (b *bin) create() error {
	if b.dir != "" {
		return nil
	}
	b.trash.Expire()
	b.about.At = time.Now()
	dir := filepath.Join(b.trash.own, b.about.At.UTC().Format(timeLayout)+"-"+b.about.ID)
	about, err := json.Marshal(b.about)
	if err != nil {
		return err
	}
	if err := disk.ReplacePrivate(filepath.Join(dir, thingsFile), nil); err != nil {
		return err
	}
	if err := disk.ReplacePrivate(filepath.Join(dir, aboutFile), about); err != nil {
		return err
	}
	b.dir = dir
	return nil
}

// Names that came from a store are hashed, so that none can lead out of the folder.

func chunkPath(dir string, key storage.RowKey) string {
	return filepath.Join(dir, model.SHA256([]byte(key.Owner + "/" + key.Key))[:32]+".chunk")
}

func restoredPath(dir, postID string) string {
	return filepath.Join(dir, model.SHA256([]byte(postID))[:32]+".restored")
}

// Expire removes the bins that are older than Days.
func (t *Trash) Expire() {
	for _, dir := range t.bins() {
		if expired(dir) {
			_ = os.RemoveAll(dir) // it is tried again next time
		}
	}
}

func expired(dir string) bool {
	stamp, _, _ := strings.Cut(filepath.Base(dir), "-")
	at, err := time.Parse(timeLayout, stamp)
	return err == nil && time.Since(at) > Days*24*time.Hour
}

// bins returns the folders of all bins.
func (t *Trash) bins() (dirs []string) {
	for _, folder := range append(t.others(), t.own) {
		entries, _ := os.ReadDir(folder) // it isn't there until something is deleted
		for _, entry := range entries {
			if entry.IsDir() {
				dirs = append(dirs, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return dirs
}

// LastID returns the id of the newest bin of the author's own, or "".
func (t *Trash) LastID() string {
	entries, _ := os.ReadDir(t.own) // in the order of their names, and so of their times
	if len(entries) == 0 {
		return ""
	}
	_, id, _ := strings.Cut(entries[len(entries)-1].Name(), "-")
	return id
}
