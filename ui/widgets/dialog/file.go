package dialog

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"billet/ui/screen"
)

// PickFile lets the operator walk the machine's folders to a file that fits.
func PickFile(s *screen.Base, _ *screen.Operator, dir string, fits func(name string) bool, done func(path string)) {
	screen.Load(s, new(screen.Task), func(context.Context) (items []Item, err error) {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		entries, err := os.ReadDir(dir)
		var folders []Item
		enter := func(name string) Item {
			return Item{Label: name + "/", Do: func() { PickFile(s, s.Operator, filepath.Join(dir, name), fits, done) }}
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(path); err != nil || strings.HasPrefix(entry.Name(), ".") {
				continue
			} else if info.IsDir() {
				folders = append(folders, enter(entry.Name()))
			} else if fits(path) {
				items = append(items, Item{Label: entry.Name(), Note: info.ModTime().Format("2 Jan 2006"), Do: func() { done(path) }})
			}
		}
		return append(append(items, folders...), enter("..")), err
	}, func(items []Item) { Pick(s.Env, dir, items) })
}
