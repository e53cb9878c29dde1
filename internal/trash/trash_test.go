package trash

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

var store = storage.Unusable("far", os.ErrClosed)

func open(dir string) *Trash { return Open(dir, func() []string { return nil }) }

func TestThingsComeBackByteForByte(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		trash := open(filepath.Join(dir, model.NewID()))
		post := storagetest.Post("tea", 0)
		post.Body = rapid.String().Draw(t, "body")
		key := storage.RowKey{Family: "chunk", Owner: "../" + rapid.String().Draw(t, "file"), Key: "000"}
		chunk := storage.Row{RowKey: key, Rev: "r", Value: rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")}
		things := []change.Trashed{change.TrashedPost(post, ""), {PostID: post.ID, Row: &chunk}}
		err := trash.NewBin(store, "test").Keep(things)
		items, unread := trash.List()
		if err != nil || unread != nil || len(items) != 1 {
			t.Fatalf("got %v, %v, %v", items, err, unread)
		}
		back, _, _ := items[0].Version()
		data, err := items[0].Chunk(items[0].Things[1].Row.RowKey)
		if !back.SameText(post) || !bytes.Equal(data, chunk.Value) || err != nil {
			t.Fatalf("got %q and %q, %v", back.Body, data, err)
		}
	})
}

func TestAWriteThatWasCutOffHidesNothing(t *testing.T) {
	trash := open(t.TempDir())
	b := trash.NewBin(store, "test")
	keep := func(slug string) {
		storagetest.Must(t, b.Keep([]change.Trashed{change.TrashedPost(storagetest.Post(slug, 0), "")}))
	}
	keep("before")
	path := filepath.Join(b.(*bin).dir, thingsFile)
	data, err := os.ReadFile(path)
	storagetest.Must(t, err)
	storagetest.Must(t, os.WriteFile(path, append(data, `{"post":{"id":"x`...), 0o600))
	keep("after")
	if items, err := trash.List(); len(items) != 2 || err != nil {
		t.Errorf("got %v, %v", items, err)
	}
}

func TestThingsStayForThirtyDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trash := open(t.TempDir())
		things := []change.Trashed{change.TrashedPost(storagetest.Post("tea", 0), "")}
		storagetest.Must(t, trash.NewBin(store, "test").Keep(things))
		time.Sleep(30*24*time.Hour - time.Minute)
		if items, _ := trash.List(); len(items) != 1 {
			t.Errorf("just before, it has %d items", len(items))
		}
		time.Sleep(2 * time.Minute)
		if items, _ := trash.List(); len(items) != 0 || trash.bins() != nil {
			t.Errorf("just after, it has %d items in %q", len(items), trash.bins())
		}
	})
}

// The bin in testdata is as format 1 was written, and is never changed.
func TestFormat1ComesBackWhole(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	name := time.Now().UTC().Format(timeLayout) + "-fixture"
	storagetest.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS("testdata/format-1")))
	choice, err := open(dir).Find("tea", func(string) bool { return true })
	storagetest.Must(t, err)
	b := blog.New(storagetest.Open(t, memory.Engine, "memory:"), model.DefaultOwner, nil)
	storagetest.Must(t, Restore(ctx, b, choice, false, func(Outcome) {}))

	post, err := b.Get(ctx, "tea")
	storagetest.Must(t, err)
	comments, err := b.Comments().Page(ctx, blog.CommentsOn(post.Head), "", 10)
	storagetest.Must(t, err)
	images, err := b.Images().List(ctx, post.Head)
	storagetest.Must(t, err)
	if post.Title != "Tea 🍵" || len(comments) != 1 || len(images) != 1 {
		t.Fatalf("got %+v with %v and %v", post, comments, images)
	}
	_, err = b.Images().Read(ctx, post, images[0]) // it checks the bytes against their sum
	storagetest.Must(t, err)
}
