package albums

import (
	"os"
	"path/filepath"
	"strings"

	"billet/internal/refs"
	"billet/ui/widgets/dialog"
)

// The messages by which the operator walks the machine's folders to an image.
type (
	folderPicked struct{ dir string }
	folderListed struct {
		dir   string
		items []dialog.Item
		err   error
	}
	filePicked struct{ path string }
)

// listFolder returns a folder's images, then its folders, and last the way up.
func listFolder(dir string) folderListed {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return folderListed{err: err}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return folderListed{err: err}
	}
	var images, folders []dialog.Item
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		switch {
		case err != nil || strings.HasPrefix(name, "."):
		case info.IsDir():
			folders = append(folders, dialog.Item{Label: name + "/", Answer: folderPicked{path}})
		case refs.IsImage(path):
			changed := info.ModTime().Format("2 Jan 2006")
			images = append(images, dialog.Item{Label: name, Note: changed, Answer: filePicked{path}})
		}
	}
	folders = append(folders, dialog.Item{Label: "../", Answer: folderPicked{filepath.Dir(dir)}})
	return folderListed{dir: dir, items: append(images, folders...)}
}
