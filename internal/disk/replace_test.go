//go:build unix

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRoot(t *testing.T) *os.Root {
	umask := syscall.Umask(0o022)
	t.Cleanup(func() { syscall.Umask(umask) })
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { root.Close() })
	return root
}

func checkMode(t *testing.T, root *os.Root, name string, want fs.FileMode) {
	t.Helper()
	info, err := root.Stat(name)
	must(t, err)
	if got := info.Mode().Perm(); got != want {
		t.Errorf("%s has mode %o, want %o", name, got, want)
	}
}

func TestModes(t *testing.T) {
	root := newRoot(t)
	must(t, Replace(root, "site/a", nil, Public))
	checkMode(t, root, "site", 0o755)
	checkMode(t, root, "site/a", 0o644)
	must(t, root.Chmod("site/a", 0o640))
	must(t, Replace(root, "site/a", nil, Public))
	checkMode(t, root, "site/a", 0o640)

	must(t, ReplacePrivate(filepath.Join(root.Name(), "own", "history", "b"), nil))
	checkMode(t, root, "own", 0o700)
	checkMode(t, root, "own/history/b", 0o600)
}

func TestNothingIsWrittenOutsideTheRoot(t *testing.T) {
	root := newRoot(t)
	outside := t.TempDir()
	must(t, root.Symlink(outside, "link"))
	for _, name := range []string{"link/a", "../" + filepath.Base(outside) + "/a"} {
		if err := Replace(root, name, nil, Public); err == nil {
			t.Errorf("%s was written", name)
		}
	}
	if entries, _ := os.ReadDir(outside); len(entries) > 0 {
		t.Errorf("found %v", entries)
	}
}

func TestAFailureLeavesNoTemporaryFile(t *testing.T) {
	root := newRoot(t)
	must(t, root.MkdirAll("a/b", 0o755))
	err := Replace(root, "a", []byte("text"), Public)
	entries, _ := os.ReadDir(root.Name())
	if err == nil || len(entries) != 1 {
		t.Errorf("got %v, and the folder has %v", err, entries)
	}
}

func TestALinkToAPrivateFileStaysALink(t *testing.T) {
	root := newRoot(t)
	must(t, root.WriteFile("target", []byte("old"), 0o600))
	must(t, root.Symlink("target", "link"))
	must(t, ReplacePrivate(filepath.Join(root.Name(), "link"), []byte("new")))
	if got, _ := root.ReadFile("target"); string(got) != "new" {
		t.Errorf("the target has %q", got)
	}
}
