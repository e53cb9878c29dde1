package sshd

import (
	"context"
	"testing"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

// heldDriver makes each write of posts wait until released is closed.
type heldDriver struct {
	storage.Driver
	released chan struct{}
}

func (d heldDriver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	select {
	case <-d.released:
		return d.Driver.PutPosts(ctx, writes)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func TestAPublishOutlivesTheConnection(t *testing.T) {
	released := make(chan struct{})
	engine := memory.Engine
	engine.Connect = func(ctx context.Context, address storage.Address) (storage.Driver, error) {
		driver, err := memory.Engine.Connect(ctx, address)
		return heldDriver{driver, released}, err
	}
	h := newHostOn(t, storagetest.Open(t, engine, "memory:"))
	h.visit("ann", "").sees("@ann").types("nSoup\x10").sees("Everyone who").types("y").sees("saving…").drop()
	h.visit("anyone", "").sees("Nothing has been") // by now the server has seen the first one go
	close(released)
	h.stop()
	if post, err := blog.New(h.store, "", nil).Get(t.Context(), "soup"); err != nil || post.Draft() {
		t.Errorf("got %+v, %v", post.Head, err)
	}
}
