package web

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"billet/internal/disk"
)

const (
	// ledgerFile says what builds have written. It holds nothing that isn't published.
	ledgerFile = ".billet"
	// journalFile names each file before it is written, in case the build is killed.
	journalFile = ".billet-journal"
)

type ledger struct {
	// Program is the billet that made the pages.
	Program string
	Files   map[string]written
	// Pages are by file. Digests has each post's details, by its id.
	Pages   map[string]record
	Digests map[string]details
}

// written is a file as billet left it.
type written struct {
	Sum           uint64
	Size, ModTime int64
	// Unsure is set if a build was killed while it wrote it.
	Unsure bool
}

// record is how a page was made.
type record struct {
	// Stamp is the page's fingerprint.
	Stamp fingerprint
	// Linked pages have links to others, and depend on where those are.
	Linked   bool
	Images   []string
	Problems []Problem
}

// folder is where a site is built. It changes only the files that it wrote,
// and no name or symbolic link leads out of it.
type folder struct {
	root *os.Root
	// journal is opened for the first write.
	journal func() (*os.File, error)

	mu sync.Mutex
	ledger
	tally   Built
	changed bool
}

func openFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{root: root, ledger: ledger{Files: map[string]written{}, Pages: map[string]record{}}}
	f.journal = sync.OnceValues(func() (*os.File, error) {
		return root.OpenFile(journalFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	})
	data, err := root.ReadFile(ledgerFile)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&f.ledger)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		_ = root.Close()
		return nil, fmt.Errorf("%s in %s can't be read (%w); build into an empty folder", ledgerFile, dir, err)
	}
	begun, _ := root.ReadFile(journalFile) // there is none unless a build was killed
	for line := range strings.Lines(string(begun)) {
		if file, whole := strings.CutSuffix(line, "\n"); whole {
			f.setFile(file, written{Unsure: true})
		}
	}
	return f, nil
}

// save writes the ledger, which then holds all that the journal did.
func (f *folder) save(complete bool) error {
	if !f.changed && complete {
		return nil
	}
	journal, err := f.journal()
	if err != nil {
		return err
	}
	if err := journal.Close(); err != nil {
		return err
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(f.ledger); err != nil {
		return err
	}
	if err := disk.Replace(f.root, ledgerFile, data.Bytes(), disk.Public); err != nil {
		return err
	}
	// A build that was killed at this step left a ledger, which may name posts that are withdrawn by now.
	leftovers, _ := fs.Glob(f.root.FS(), disk.TempPattern) // the pattern is valid
	for _, name := range leftovers {
		if err := f.root.Remove(name); err != nil {
			return err
		}
	}
	return f.root.Remove(journalFile)
}

func (f *folder) recordOf(file string) record {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.Pages[file]
}

func (f *folder) setRecord(file string, made record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Pages[file] = made
	f.changed = true
}

func (f *folder) setFile(file string, state written) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Files[file] = state
	f.changed = true
	if !state.Unsure {
		f.tally.Written++
	}
}

type ownership int

const (
	absent ownership = iota
	ours
	foreign
)

// inspect says whose a file is, and how billet left it.
func (f *folder) inspect(file string) (ownership, written) {
	f.mu.Lock()
	was, known := f.Files[file]
	f.mu.Unlock()
	info, err := f.root.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, was
	case err != nil || !known || !info.Mode().IsRegular():
		return foreign, was
	case was.Unsure || info.Size() == was.Size && info.ModTime().UnixNano() == was.ModTime:
		return ours, was
	}
	// A copy or a checkout changes the time alone.
	if data, err := f.root.ReadFile(file); err != nil || xxhash.Sum64(data) != was.Sum {
		return foreign, was
	}
	return ours, was
}

// intact reports whether files are as billet wrote them.
func (f *folder) intact(names ...string) bool {
	for _, file := range names {
		if whose, was := f.inspect(file); whose != ours || was.Unsure {
			return false
		}
	}
	return true
}

func (f *folder) reportForeign(file string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tally.Foreign = append(f.tally.Foreign, file)
}

// write writes straight to the file, and relies on the journal to finish after a crash. A
// temporary file could be left behind, and keep a post online after it was withdrawn.
func (f *folder) write(file string, data []byte) error {
	sum := xxhash.Sum64(data)
	whose, was := f.inspect(file)
	if whose == foreign {
		f.reportForeign(file)
		return nil
	}
	if whose == ours && was.Sum == sum {
		return nil
	}
	journal, err := f.journal()
	if err != nil {
		return err
	}
	if _, err := journal.WriteString(file + "\n"); err != nil {
		return err
	}
	f.setFile(file, written{Unsure: true})
	if err := f.root.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	out, err := f.root.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	info, statErr := out.Stat()
	if err := errors.Join(err, statErr, out.Close()); err != nil {
		return err
	}
	f.setFile(file, written{Sum: sum, Size: info.Size(), ModTime: info.ModTime().UnixNano()})
	return nil
}

// sweep removes the files that belong to no page, and the folders that this leaves empty.
func (f *folder) sweep() error {
	images := map[string]bool{}
	for _, made := range f.Pages {
		for _, file := range made.Images {
			images[file] = true
		}
	}
	for file := range f.Files {
		if _, isPage := f.Pages[file]; isPage || images[file] {
			continue
		}
		whose, _ := f.inspect(file)
		switch whose {
		case foreign: // it stays in the ledger, to be reported until someone removes it
			f.reportForeign(file)
			continue
		case ours:
			if err := f.root.Remove(file); err != nil {
				return err
			}
			f.tally.Removed++
			f.prune(path.Dir(file))
		}
		delete(f.Files, file)
		f.changed = true
	}
	return nil
}

// prune removes a folder if it is empty, and so on upwards.
func (f *folder) prune(dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		info, err := f.root.Lstat(dir)
		if err != nil || !info.IsDir() {
			return
		}
		if err := f.root.Remove(dir); err != nil { // it isn't empty
			return
		}
	}
}
