package history

import (
	"os"
	"path/filepath"
	"testing"

	"billet/model"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

func TestEveryVersionStays(t *testing.T) {
	h := Open(t.TempDir(), "ann")
	store := storagetest.Open(t, memory.Engine, "memory:")
	post, err := blog.New(store, "ann", nil).Save(t.Context(), storagetest.Post("a", 0))
	storagetest.Must(t, err)
	b := blog.New(store, "ann", h)
	for _, body := range []string{"second", "third"} {
		post.Body = body
		post, err = b.Save(t.Context(), post)
		storagetest.Must(t, err)
	}
	storagetest.Must(t, b.Delete(t.Context(), post.Head))

	versions, err := h.Versions(post.ID)
	storagetest.Must(t, err)
	got := ""
	for _, v := range versions {
		got += string(v.Event) + " " + v.Post.Body + ", "
	}
	if want := "deleted third, saved third, saved second, found Text of a, "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if latest, err := h.Latest(); err != nil || len(latest) != 1 || latest[0].Event != blog.Deleted {
		t.Errorf("got %v, %v", latest, err)
	}
}

func TestWithoutAHistorySavesGoAheadAndDeletesDoNot(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	storagetest.Must(t, os.WriteFile(file, nil, 0o600))
	h, warned := Open(file, "ann"), false
	h.Warn = func(error) { warned = true }
	b := blog.New(storagetest.Open(t, memory.Engine, "memory:"), "ann", h)
	post, err := b.Save(t.Context(), storagetest.Post("a", 0))
	if err != nil || !warned || b.Delete(t.Context(), post.Head) == nil {
		t.Errorf("saving gave %v, warned: %v", err, warned)
	}
}

func TestOnlyTextThatWasLeftIsOffered(t *testing.T) {
	h := Open(t.TempDir(), "ann")
	text := func(body string) *Unsaved { return &Unsaved{Edit: blog.Edit{Post: model.Post{Body: body}}} }
	offered := func() (bodies string) {
		left, err := h.Left()
		storagetest.Must(t, err)
		for _, l := range left {
			bodies += l.Edit.Post.Body
		}
		return bodies
	}
	open, left, saved := h.NewSlot(), h.NewSlot(), h.NewSlot()
	storagetest.Must(t, open.Write(1, text("open")))
	storagetest.Must(t, left.Write(2, text("left")))
	storagetest.Must(t, left.Write(1, text("stale")))
	storagetest.Must(t, saved.Write(1, text("saved")))
	storagetest.Must(t, saved.Write(2, nil))
	left.Close()
	saved.Close()
	if first, second := offered(), offered(); first != "left" || second != "" {
		t.Errorf("offered %q, then %q", first, second)
	}
	open.Close()
}
