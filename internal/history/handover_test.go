package history

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestAnOldFileGoesOnlyOnceItsTextIsTaken(t *testing.T) {
	h := Open(t.TempDir(), "ann")
	text := Unsaved{Edit: blog.Edit{Post: storagetest.Post("a", 0)}, At: time.Now().Add(-2 * handoverLife)}
	old := func() *Handover {
		f, _, err := h.HandOver(text)
		storagetest.Must(t, err)
		storagetest.Must(t, write(f.textPath(), text))
		f.Close()
		return f
	}
	untouched, changed := old(), old()
	storagetest.Must(t, os.WriteFile(changed.Path, []byte("New."), 0o600))

	left, err := h.Left()
	if err != nil || len(left) != 1 || left[0].Edit.Post.Body != "New." {
		t.Fatalf("got %+v, %v", left, err)
	}
	left[0].Slot.Close()
	if _, err := os.Stat(filepath.Dir(untouched.Path)); err == nil {
		t.Error("the untouched file's folder stays")
	}
	if _, err := os.Stat(changed.Path); err != nil {
		t.Error(err)
	}
}
