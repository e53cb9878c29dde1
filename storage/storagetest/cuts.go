package storagetest

import (
	"errors"
	"fmt"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

var cutPromises = []promise{
	{"a new post cut off at each step", func(f *fixture) { f.cutEverywhere(false, func(*model.Post) {}) }},
	{"a retagging cut off at each step", func(f *fixture) {
		f.cutEverywhere(true, func(p *model.Post) { p.Tags = []string{"kept", "new"} })
	}},
	{"a redating cut off at each step", func(f *fixture) {
		f.cutEverywhere(true, func(p *model.Post) { p.Date = p.Date.AddDate(0, 1, 0) })
	}},
	{"an unpublishing cut off at each step", func(f *fixture) {
		f.cutEverywhere(true, func(p *model.Post) { p.Status, p.Title = model.Draft, "Secret" })
	}},
	{"a rename cut off at each step", func(f *fixture) {
		f.cutEverywhere(true, func(p *model.Post) { p.Slug, p.Body = p.Slug+"-moved", "new" })
	}},
	{"a delete cut off at each step", func(f *fixture) { f.cutEverywhere(true, nil) }},
}

// eachCut calls try with the wire set to be cut at each step in turn, until
// one runs whole. try arms it, and says whether it was cut.
func eachCut(try func(step int) (cut bool)) {
	for step, cut := 0, true; cut; step++ {
		cut = try(step)
	}
}

// cutEverywhere saves a change, or with nil deletes, over a wire that gets cut.
func (f *fixture) cutEverywhere(exists bool, change func(*model.Post)) {
	eachCut(func(step int) bool {
		old := Post(fmt.Sprint("p", step), 0, "old", "kept")
		if exists {
			old = f.save(old)
		}
		next := old
		run := func() error { return f.blog.Delete(f.ctx, old.Head) }
		if change != nil {
			change(&next)
			run = func() error { _, err := f.blog.Replace(f.ctx, old.Slug, next); return err }
		}
		// state fails unless the post is wholly as it was, or wholly as it should be.
		state := func() (done bool) {
			f.agrees()
			post, err := f.blog.Get(f.ctx, old.Slug)
			if errors.Is(err, storage.ErrNotFound) && (change == nil || !exists) {
				return change == nil
			}
			f.must(err)
			equal(f, post.Rev == old.Rev || post.SameText(next) && post.Status == next.Status, true)
			return post.Rev != old.Rev
		}

		f.wire.cutAt(step)
		err := run()
		cut := f.wire.reconnect()
		if err != nil {
			f.fails(err, storage.ErrUnavailable)
		}
		f.showsNoDraft()
		// The repeat must work both before and after anyone has recovered.
		if step%4 < 2 || err == nil {
			f.must(f.store.Recover(f.ctx))
			equal(f, state() || err != nil, true)
		}
		f.must(run())
		if change != nil && !next.Draft() {
			f.lists(tagged("kept"), next.Slug)
		}
		f.must(f.store.Recover(f.ctx))
		equal(f, state(), true)
		if change != nil {
			f.must(f.blog.Delete(f.ctx, f.get(next.Slug).Head))
		}
		return cut
	})
}

// showsNoDraft checks that whatever the public lists show is a published post.
func (f *fixture) showsNoDraft() {
	f.Helper()
	for _, filter := range []blog.Filter{published, tagged("old"), tagged("kept")} {
		heads := f.heads(filter, 10)
		posts, err := f.store.Driver.GetPosts(f.ctx, model.Slugs(heads))
		f.must(err)
		for _, head := range heads {
			equal(f, head.Draft() || posts[head.Slug].Draft(), false)
		}
	}
}
