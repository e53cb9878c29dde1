package storagetest

import (
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

func (f *fixture) edit(slug, body string) blog.Edit {
	f.Helper()
	e, err := f.blog.Edit(f.ctx, slug)
	f.must(err)
	e.Post.Body = body
	return e
}

func (f *fixture) saveEdit(e blog.Edit) blog.Edit {
	f.Helper()
	e, err := f.blog.SaveEdit(f.ctx, e)
	f.must(err)
	return e
}

func (f *fixture) changed() int {
	f.Helper()
	changed, err := f.blog.WithWorkingCopies(f.ctx)
	f.must(err)
	return len(changed)
}

var editPromises = []promise{
	{"saving never publishes", func(f *fixture) {
		f.saveEdit(blog.Edit{Post: Post("new", 0)})
		f.lists(drafts, "new")

		f.save(Post("a", 0, "x"))
		e := f.edit("a", "secret")
		e.Post.Slug, e.Post.Title, e.Post.Tags = "b", "Secret", []string{"secret"}
		f.saveEdit(f.saveEdit(e))
		equal(f, f.get("a").Body, "Text of a")
		f.counts("x:1")
		f.finds("secret")
		f.lists(drafts, "new")
		equal(f, f.changed(), 1)

		_, err := f.blog.Publish(f.ctx, "a")
		f.must(err)
		equal(f, f.get("b").Body, "secret")
		f.counts("secret:1")
		equal(f, f.changed(), 0)
	}},
	{"two editors of one post lose nothing", func(f *fixture) {
		f.save(Post("a", 0))
		first, second := f.edit("a", "first"), f.edit("a", "second")
		f.saveEdit(first)
		_, err := f.blog.SaveEdit(f.ctx, second)
		equal(f, f.fails(err, storage.ErrConflict).Theirs.Body, "first")
		_, err = f.blog.PublishEdit(f.ctx, second)
		f.fails(err, storage.ErrConflict)
		second, err = f.blog.Rebase(f.ctx, second)
		f.must(err)
		_, err = f.blog.PublishEdit(f.ctx, second)
		f.must(err)
		equal(f, f.get("a").Body, "second")
		equal(f, f.changed(), 0)
	}},
	{"a working copy outlives unpublishing, and goes with its post", func(f *fixture) {
		f.save(Post("a", 0))
		f.saveEdit(f.edit("a", "waiting"))
		_, err := f.blog.Unpublish(f.ctx, "a")
		f.must(err)
		post, err := f.blog.Publish(f.ctx, "a")
		f.must(err)
		equal(f, post.Body, "waiting")
		f.saveEdit(f.edit("a", "again"))
		f.must(f.blog.Delete(f.ctx, post.Head))
		equal(f, len(scan(f, f.store.Driver.ScanPosts)), 0)
	}},
	{"a draft without a date takes one when it is published", func(f *fixture) {
		post := Post("a", 0)
		post.Status = model.Undated
		f.save(post)
		post, err := f.blog.Publish(f.ctx, "a")
		f.must(err)
		equal(f, time.Since(post.Date) < time.Hour, true)
		f.lists(published, "a")
	}},
}
