package trash

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// Item is what one bin has of one post, or what it has that belongs to no post.
type Item struct {
	About
	blog.TrashEntry
	dir string
}

// Slug is that of the item's post, or "" if it only has what belonged to one.
func (it Item) Slug() string {
	post, _, _ := it.Version()
	return post.Slug
}

// Event says what happened to it.
func (it Item) Event() blog.Event {
	_, overwritten, hasPost := it.Version()
	if !hasPost {
		overwritten = slices.ContainsFunc(it.Things, func(thing change.Trashed) bool { return thing.By != "" })
	}
	if overwritten {
		return "overwritten"
	}
	return blog.Deleted
}

// Contents counts what there is beside a post, as in "2 comments, 1 image".
func (it Item) Contents() string {
	var tally change.Tally
	for _, thing := range it.Things {
		if kind := blog.KindOf(thing); kind != "" && kind != change.PostKind {
			tally.Add(kind)
		}
	}
	return tally.String()
}

// Name is what to call the item.
func (it Item) Name() string {
	if post, _, found := it.Version(); found {
		return post.Name()
	}
	var names []string
	for _, thing := range it.Things {
		if thing.File != nil {
			names = append(names, filepath.Base(thing.File.Path))
		} else if name := blog.DescribeRow(*thing.Row); name != "" {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return "stray data"
	case 1:
		return names[0]
	}
	return names[0] + ", and more"
}

// worthListing leaves out what is only bookkeeping. Undoing its bin brings that back too.
func (it Item) worthListing() bool {
	return slices.ContainsFunc(it.Things, func(t change.Trashed) bool {
		return blog.KindOf(t) != "" || blog.FileIDOf(t.Row.RowKey) != ""
	})
}

// List returns the items, the newest first. The error names the bins that can't be read.
func (t *Trash) List() ([]Item, error) {
	items, err := t.all()
	return slices.DeleteFunc(items, func(it Item) bool { return !it.worthListing() }), err
}

func (t *Trash) all() (items []Item, err error) {
	t.Expire()
	for _, dir := range t.bins() {
		some, unread := readBin(dir)
		items = append(items, some...)
		err = errors.Join(err, unread)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.At.Compare(a.At) })
	return items, err
}

func readBin(dir string) ([]Item, error) {
	about, err := readAbout(dir)
	if errors.Is(err, fs.ErrNotExist) { // its work was cut off before it removed anything
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	things, err := readThings(filepath.Join(dir, thingsFile))
	chunk := func(key storage.RowKey) ([]byte, error) { return os.ReadFile(chunkPath(dir, key)) }
	var items []Item
	indexOf := map[string]int{} // by the post's id
	for _, thing := range things {
		i, known := indexOf[thing.PostID]
		if !known {
			i = len(items)
			indexOf[thing.PostID] = i
			entry := blog.TrashEntry{PostID: thing.PostID, Chunk: chunk}
			items = append(items, Item{About: about, TrashEntry: entry, dir: dir})
		}
		items[i].Things = append(items[i].Things, thing)
	}
	items = slices.DeleteFunc(items, Item.restored)
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.Slug(), b.Slug()) })
	return items, err
}

func readAbout(dir string) (about About, _ error) {
	path := filepath.Join(dir, aboutFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return about, err
	}
	if err := json.Unmarshal(data, &about); err != nil {
		return about, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if about.Format > format {
		return about, fmt.Errorf("%s was written by a later billet", path)
	}
	return about, nil
}

func readThings(path string) (things []change.Trashed, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		// A line that was cut off is of something that was never removed.
		var thing change.Trashed
		whole := json.Unmarshal(line, &thing) == nil
		if whole && (thing.Post != nil || thing.Row != nil || thing.File != nil) {
			things = append(things, thing)
		}
		if errors.Is(err, io.EOF) {
			return things, nil
		}
		if err != nil {
			return things, err
		}
	}
}

func (it Item) restored() bool {
	_, err := os.Stat(restoredPath(it.dir, it.PostID))
	return err == nil
}
