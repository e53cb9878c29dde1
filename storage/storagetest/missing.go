package storagetest

import (
	"context"
	"errors"
	"testing"

	"billet/storage"
	"billet/storage/blog"
)

func lookingCreatesNothing(t *testing.T, engine storage.Engine, url string) {
	engines, url := storage.Engines{engine}, FreshBlog(t, url)
	read := func() error {
		store, err := engines.Dial("test", url, blog.Recover)
		Must(t, err)
		defer store.Close()
		store.MustExist = true
		_, err = blog.New(store, "", nil).Tags(t.Context())
		return err
	}
	if engine.Kind == storage.Memory {
		Must(t, read()) // each is new, and so always there
		return
	}
	for range 2 {
		if err := read(); !errors.Is(err, storage.ErrNoBlog) {
			t.Fatalf("got %v, want no blog", err)
		}
	}
	store, err := engines.Open(t.Context(), "test", url, blog.Recover)
	Must(t, err)
	defer func() { Must(t, errors.Join(store.Driver.Drop(context.Background()), store.Close())) }()
	_, err = blog.New(store, "ann", nil).Save(t.Context(), Post("tea", 0))
	Must(t, err)
	Must(t, read())
}
