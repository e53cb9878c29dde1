package sqlite

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) {
	storagetest.Run(t, Engine, "sqlite:"+filepath.Join(t.TempDir(), "a blog #1.db"))
}

func open(t *testing.T, path string) error {
	store, err := storage.Engines{Engine}.Open(t.Context(), "", "sqlite:"+path, blog.Recover)
	if err != nil {
		return err
	}
	return store.Close()
}

func TestFilesThatAreNotOursStayUntouched(t *testing.T) {
	run := func(statement string) func(string) {
		return func(path string) {
			db, err := sql.Open("sqlite", path)
			storagetest.Must(t, err)
			_, err = db.ExecContext(t.Context(), statement)
			storagetest.Must(t, errors.Join(err, db.Close()))
		}
	}
	for cause, create := range map[string]func(path string){
		"damaged": func(path string) {
			storagetest.Must(t, os.WriteFile(path, bytes.Repeat([]byte("text "), 999), 0o600))
		},
		"another program's": run("CREATE TABLE recipes (name)"),
		"upgrade billet": func(path string) {
			storagetest.Must(t, open(t, path))
			run("PRAGMA user_version = 99")(path)
		},
	} {
		path := filepath.Join(t.TempDir(), "blog.db")
		create(path)
		before, _ := os.ReadFile(path)
		err := open(t, path)
		after, _ := os.ReadFile(path)
		if !errors.Is(err, storage.ErrInvalid) || !strings.Contains(err.Error(), cause) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and the file unchanged", err, cause)
		}
	}
}

func TestManyCanCreateOnePrivateFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "blog.db")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := open(t, path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
