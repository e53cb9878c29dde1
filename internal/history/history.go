// Package history keeps an author's words on this machine, whatever becomes of
// the store: every saved version, and text that isn't saved yet.
package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"billet/internal/disk"
	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
)

// Discarded is the event of text that its author chose not to save.
const Discarded blog.Event = "discarded"

// format numbers the files of versions and of unsaved text.
const format = 1

// History is one author's folder.
type History struct {
	dir string
	// Trash has what the author has deleted or overwritten.
	Trash *trash.Trash
	// Warn is told when a version can't be kept, since the save goes ahead.
	Warn func(error)
	// HidePaths keeps the machine's paths out of errors, for an author who is a visitor.
	HidePaths bool
}

// visibleError returns an error as this history's author may see it.
func (h *History) visibleError(err error) error {
	if err != nil && h.HidePaths {
		return errors.New("the server's disk has failed; tell the blog's owner")
	}
	return err
}

// Open returns the history of an author. The folder is made when it is needed.
func Open(dataDir, handle string) *History {
	h := &History{dir: filepath.Join(dataDir, "history", handle), Warn: func(error) {}}
	h.Trash = trash.Open(filepath.Join(h.dir, "trash"), func() []string { return nil })
	return h
}

// BeingWritten returns the ids of the posts that anyone has unsaved text of on
// this machine, SSH visitors too.
func BeingWritten(dataDir string) map[string]bool {
	ids := map[string]bool{}
	for _, root := range append(subfolders(filepath.Join(dataDir, "ssh")), dataDir) {
		for _, author := range subfolders(filepath.Join(root, "history")) {
			for _, name := range jsonFiles(filepath.Join(author, "unsaved")) {
				text, _ := read[Unsaved](filepath.Join(author, "unsaved", name)) // a damaged one is of no post
				ids[text.Edit.Post.ID] = true
			}
		}
	}
	return ids
}

// Version is a post as it once was.
type Version struct {
	Format int        `json:"format"`
	At     time.Time  `json:"at"`
	Store  string     `json:"store"`
	Event  blog.Event `json:"event"`
	Post   model.Post `json:"post"`
}

// Keep implements blog.History. A found version is kept only once.
func (h *History) Keep(store string, event blog.Event, post model.Post) error {
	dir := h.postDir(post.ID)
	suffix := "-" + safeName(string(post.Rev)) + ".json"
	sameRevision := func(name string) bool { return strings.HasSuffix(name, suffix) }
	if event == blog.Found && slices.ContainsFunc(jsonFiles(dir), sameRevision) {
		return nil
	}
	v := Version{Format: format, At: time.Now(), Store: store, Event: event, Post: post}
	name := v.At.UTC().Format("20060102T150405.000000000") + suffix
	err := write(filepath.Join(dir, name), v)
	if err != nil {
		err = fmt.Errorf("the local history can't be written: %w", h.visibleError(err))
		h.Warn(err)
	}
	return err
}

// Versions returns a post's versions, newest first.
func (h *History) Versions(postID string) ([]Version, error) {
	dir := h.postDir(postID)
	var paths []string
	for _, name := range slices.Backward(jsonFiles(dir)) {
		paths = append(paths, filepath.Join(dir, name))
	}
	versions, err := readAll(paths)
	return versions, h.visibleError(err)
}

// Latest returns the last version of every post, deleted ones too, newest first.
func (h *History) Latest() ([]Version, error) {
	posts, err := os.ReadDir(h.postDir(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, post := range posts {
		if versions := jsonFiles(h.postDir(post.Name())); len(versions) > 0 {
			paths = append(paths, filepath.Join(h.postDir(post.Name()), versions[len(versions)-1]))
		}
	}
	latest, unread := readAll(paths)
	slices.SortFunc(latest, func(a, b Version) int { return b.At.Compare(a.At) })
	return latest, h.visibleError(errors.Join(err, unread))
}

func (h *History) postDir(id string) string { return filepath.Join(h.dir, "posts", safeName(id)) }

// safeName keeps a name that came from a store from leading out of the folder.
func safeName(name string) string {
	return strings.Map(func(r rune) rune {
		if ('a' <= r && r <= 'z') || ('0' <= r && r <= '9') || r == '-' {
			return r
		}
		return '_'
	}, name)
}

// jsonFiles returns the JSON files in a folder, in order.
func jsonFiles(dir string) (found []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			found = append(found, entry.Name())
		}
	}
	return found
}

// readAll returns the versions that can be read, and names those that can't.
func readAll(paths []string) (versions []Version, err error) {
	for _, path := range paths {
		v, unread := read[Version](path)
		err = errors.Join(err, unread)
		if unread == nil {
			versions = append(versions, v)
		}
	}
	return versions, err
}

type record interface {
	Version | Unsaved | Failure
	format() int
}

func (v Version) format() int { return v.Format }

func write[R record](path string, r R) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return disk.ReplacePrivate(path, data)
}

func read[R record](path string) (r R, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if r.format() > format {
		return r, fmt.Errorf("%s was written by a later billet", path)
	}
	return r, nil
}
