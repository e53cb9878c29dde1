// Package disk reads and writes files on the user's machine.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// TempPattern matches the temporary file that a crash in Replace leaves beside its target.
const TempPattern = ".billet-*.tmp"

// Kind says who may read a file, and how surely it must reach the disk.
type Kind int

const (
	// Public files can be made again from the store, and come by the thousand, so
	// they aren't synced. One that is replaced keeps its mode.
	Public Kind = iota
	// Private files, and the folders made for them, are the user's alone. Each may
	// be the only copy, so it is on disk when Replace returns.
	Private
)

// Replace writes a file within root in one step, so that a crash leaves the old
// content or the new. It makes the folders on the way. name has forward slashes.
func Replace(root *os.Root, name string, data []byte, kind Kind) error {
	dir := path.Dir(name)
	if err := root.MkdirAll(dir, kind.folderMode()); err != nil {
		return err
	}
	temp := path.Join(dir, strings.Replace(TempPattern, "*", rand.Text(), 1))
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, kind.fileMode(root, name))
	if err != nil {
		return err
	}
	err = writeAndClose(file, data, kind)
	if err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp)
		return err
	}
	if kind == Private {
		syncFolder(root, dir)
	}
	return nil
}

// ReplacePrivate is Replace for one of billet's own files, such as the config, wherever that lies.
func ReplacePrivate(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target // a link into someone's dotfiles stays a link
	}
	if err := os.MkdirAll(filepath.Dir(name), Private.folderMode()); err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer root.Close()
	err = Replace(root, filepath.Base(name), data, Private)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		failed.Path = name // the temporary name, without its folder, would tell the user nothing
	}
	return err
}

func (k Kind) folderMode() fs.FileMode {
	if k == Private {
		return 0o700
	}
	return 0o755
}

func (k Kind) fileMode(root *os.Root, name string) fs.FileMode {
	if k == Private {
		return 0o600
	}
	if old, err := root.Stat(name); err == nil {
		return old.Mode().Perm()
	}
	return 0o644
}

func writeAndClose(file *os.File, data []byte, kind Kind) error {
	_, err := file.Write(data)
	if err == nil && kind == Private {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// syncFolder makes a rename last. Windows can't do that, and needn't.
func syncFolder(root *os.Root, dir string) {
	if folder, err := root.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
