package history

import (
	"cmp"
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

	"billet/internal/disk"
	"billet/internal/postfile"
	"billet/model"
	"billet/storage/blog"
)

// handoverLife is how long a file stays once its text has been taken. Nothing
// tells whether an editor still has it open.
const handoverLife = 30 * 24 * time.Hour

// Handover is a post's file for an external editor, in a folder of its own. Beside it
// are the text that it was made from and a hash of the content that billet last read
// from it, so that anything saved later can be offered to the author. Like a Slot, it
// is locked while its screen is open.
type Handover struct {
	Path string

	mu     sync.Mutex
	lock   *flock.Flock
	closed bool
}

func handoverAt(path string) *Handover {
	return &Handover{Path: path, lock: flock.New(filepath.Join(filepath.Dir(path), ".lock"))}
}

func (f *Handover) textPath() string { return f.beside(".json") }
func (f *Handover) hashPath() string { return f.beside(".sum") }

func (f *Handover) beside(extension string) string {
	return filepath.Join(filepath.Dir(f.Path), "."+filepath.Base(f.Path)+extension)
}

// HandOver writes a text as Markdown with front matter, and returns the file and its content.
func (h *History) HandOver(text Unsaved) (*Handover, []byte, error) {
	post := text.Edit.Post
	if post.Status == model.Undated {
		post.Date = time.Time{}
	}
	post.Status = "" // only publishing makes text public, so there is no flag to change
	data := postfile.Format(post, postfile.Dialect{})

	name := cmp.Or(model.SlugFor(post.Slug), "post") + ".md"
	f := handoverAt(filepath.Join(h.dir, "editing", model.NewID()[:8], name))
	if err := f.create(data, text); err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, data, nil
}

// Taken notes that the file's content data needn't be offered, and that what
// is saved there next is a change to text.
func (f *Handover) Taken(data []byte, text Unsaved) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil
	}
	text.Format = format
	text.At = time.Now()
	if err := write(f.textPath(), text); err != nil {
		return err
	}
	return disk.ReplacePrivate(f.hashPath(), []byte(model.SHA256(data)))
}

// Close gives the file up. What is saved there and not taken is offered at the next start.
func (f *Handover) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	_ = f.lock.Unlock()
}

// addHandedOver moves into slots what was saved in the files that no open screen watches.
func (h *History) addHandedOver(left []Left) (_ []Left, err error) {
	dir := filepath.Join(h.dir, "editing")
	files, _ := fs.Glob(os.DirFS(dir), "*/[^.]*.md")
	for _, name := range files {
		f := handoverAt(filepath.Join(dir, name))
		if !claim(f.lock) {
			continue
		}
		var untaken error
		left, untaken = h.addFile(left, f)
		f.Close()
		if untaken != nil && !errors.Is(untaken, fs.ErrNotExist) {
			err = errors.Join(err, fmt.Errorf("the text in %s can't be offered: %w", f.Path, untaken))
		}
	}
	return left, err
}

// addFile adds a file's text to left, in a slot, if it has changed since billet last read it.
func (h *History) addFile(left []Left, f *Handover) ([]Left, error) {
	info, err := os.Stat(f.Path)
	if err != nil {
		return left, err
	}
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return left, err
	}
	was, unreadable := read[Unsaved](f.textPath())
	taken, _ := os.ReadFile(f.hashPath())
	if string(taken) == model.SHA256(data) || strings.TrimSpace(string(data)) == "" {
		if unreadable == nil && time.Since(was.At) > handoverLife {
			f.remove()
		}
		return left, nil
	}
	if unreadable != nil {
		was = h.guessText(f, data)
	}
	text := was.changedTo(data)
	text.At = info.ModTime()

	// The text that was handed over may be in a slot too, and gives way to this one.
	i := slices.IndexFunc(left, func(l Left) bool {
		return l.Edit.Post.ID == was.Edit.Post.ID && l.Edit.Post.SameText(was.Edit.Post)
	})
	if i >= 0 {
		if err := h.Discard(left[i].Unsaved); err != nil {
			i = -1 // it isn't in the history, so it keeps its slot
		}
	}
	if i < 0 {
		i = len(left)
		left = append(left, Left{Slot: h.NewSlot()})
	}
	left[i].Unsaved = text
	if err := left[i].Slot.writeAt(0, &text, text.At); err != nil {
		return left, err
	}
	return left, f.Taken(data, text)
}

// changedTo returns the text as its file now has it.
func (u Unsaved) changedTo(data []byte) Unsaved {
	u.Date, u.Note = "", ""
	file, err := postfile.Parse(data, postfile.Dialect{})
	if err != nil {
		file = postfile.File{Post: model.Post{Body: strings.ToValidUTF8(string(data), "\ufffd")}}
		u.Note = fmt.Sprintf("Its file can't be read (%v), so all of that is taken as the body.", err)
	}
	u.Edit.Post = file.Instead(u.Edit.Post)
	return u
}

// guessText stands in for the text beside a file that has none. Such a file is
// named after its post, and the post's versions may tell its store.
func (h *History) guessText(f *Handover, data []byte) Unsaved {
	slug := strings.TrimSuffix(filepath.Base(f.Path), ".md")
	text := Unsaved{Edit: blog.Edit{Post: model.NewPost()}}
	file, _ := postfile.Parse(data, postfile.Dialect{})
	if slug == "post" && file.Slug != slug {
		return text // it had no slug yet
	}
	text.Edit.Slug = slug
	text.BySlug = true
	versions, _ := h.Latest() // those that can be read will do
	if i := slices.IndexFunc(versions, func(v Version) bool { return v.Post.Slug == slug }); i >= 0 {
		text.Store = versions[i].Store
	}
	return text
}

// remove leaves alone whatever else an editor has put in the folder.
func (f *Handover) remove() {
	if err := os.Remove(f.Path); err != nil {
		return
	}
	f.Close()
	for _, path := range []string{f.textPath(), f.hashPath(), f.lock.Path(), filepath.Dir(f.Path)} {
		_ = os.Remove(path)
	}
}

// create locks the file's folder, and writes the file last.
func (f *Handover) create(data []byte, text Unsaved) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	if _, err := f.lock.TryLock(); err != nil {
		return err
	}
	if err := f.Taken(data, text); err != nil {
		return err
	}
	return disk.ReplacePrivate(f.Path, data)
}
