package blog_test

import (
	"errors"
	"testing"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

func TestRetryingARefusedPublishKeepsUnseenChanges(t *testing.T) {
	ctx := t.Context()
	b := blog.New(storagetest.Open(t, memory.Engine, "memory:"), model.DefaultOwner, nil)
	post := storagetest.Post("tea", 0)
	post.Rev = ""
	_, err := b.Save(ctx, post)
	storagetest.Must(t, err)
	mine, err := b.Edit(ctx, "tea")
	storagetest.Must(t, err)

	theirs := mine
	theirs.Post.Body = "theirs"
	_, err = b.SaveEdit(ctx, theirs)
	storagetest.Must(t, err)

	mine.Post.Body = "mine"
	for try := 1; try <= 2; try++ {
		mine, err = b.PublishEdit(ctx, mine)
		if !errors.Is(err, storage.ErrConflict) {
			t.Fatalf("try %d: got %v, want a conflict", try, err)
		}
	}
	stored, err := b.Edit(ctx, "tea")
	storagetest.Must(t, err)
	if stored.Post.Body != "theirs" {
		t.Errorf("the working copy has %q", stored.Post.Body)
	}
}
