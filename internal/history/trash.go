package history

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"billet/internal/trash"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// OpenAsOperator is Open with a trash that also lists what was deleted as other
// authors, since the operator may act as any.
func OpenAsOperator(dataDir, handle string) *History {
	h := Open(dataDir, handle)
	h.Trash = trash.Open(filepath.Join(h.dir, "trash"), func() (others []string) {
		for _, dir := range subfolders(filepath.Dir(h.dir)) {
			if dir != h.dir {
				others = append(others, filepath.Join(dir, "trash"))
			}
		}
		return others
	})
	return h
}

func subfolders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// NewBin implements change.Trash.
func (h *History) NewBin(store *storage.Store, cause string) change.Bin {
	return discreetBin{h.Trash.NewBin(store, cause), h}
}

type discreetBin struct {
	change.Bin
	of *History
}

func (b discreetBin) Keep(things []change.Trashed) error {
	return b.of.visibleError(b.Bin.Keep(things))
}

// Trashed returns the items that were taken from a blog, the newest first.
func (h *History) Trashed(ctx context.Context, b *blog.Blog) ([]trash.Item, error) {
	items, err := h.Trash.List()
	ours := map[string]bool{}
	items = slices.DeleteFunc(items, func(it trash.Item) bool {
		if _, asked := ours[it.URL]; !asked {
			ours[it.URL] = b.IsOrWasAt(ctx, it.URL)
		}
		return !ours[it.URL]
	})
	return items, h.visibleError(err)
}

// Restore is trash.Restore, with errors that this history's author may see.
func (h *History) Restore(
	ctx context.Context, b *blog.Blog, choice trash.Choice, private bool, report storage.Report,
) ([]trash.Outcome, error) {
	var outcomes []trash.Outcome
	err := trash.Restore(ctx, b, choice, private, func(o trash.Outcome) {
		outcomes = append(outcomes, o)
		report.At("Bringing back", len(outcomes), len(choice.Items))
	})
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		err = h.visibleError(err)
	}
	return outcomes, err
}
