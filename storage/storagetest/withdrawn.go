package storagetest

import (
	"errors"
	"fmt"
	"time"

	"billet/model"
	"billet/storage/blog"
	"billet/storage/change"
)

var withdrawalPromises = []promise{
	{"what is withdrawn is no longer unread", func(f *fixture) {
		bob, cat := blog.New(f.store, "bob", nil), blog.New(f.store, "cat", nil)
		for _, handle := range []string{"ann", "bob", "cat"} {
			f.must(blog.NewAdmin(f.store).AddAuthor(f.ctx, model.Author{Handle: handle}))
		}
		unread := func(want string) {
			f.Helper()
			counters, err := f.blog.Inbox().Unread(f.ctx)
			f.must(err)
			var got []int64
			for _, c := range counters {
				got = append(got, c.Count)
			}
			equal(f, fmt.Sprint(got), want)
		}
		relate := func(_ model.Relation, err error) { f.Helper(); f.must(err) }

		// A request that was seen takes no other off the count.
		relate(cat.People().Request(f.ctx, "ann"))
		time.Sleep(2 * time.Millisecond) // a reset's time is kept to the millisecond
		f.must(f.blog.Inbox().TryReset(f.ctx, model.NewRequests))
		relate(bob.People().Request(f.ctx, "ann"))
		relate(cat.People().Unfriend(f.ctx, "ann"))
		unread("[0 0 1 0 0]")
		relate(bob.People().Unfriend(f.ctx, "ann"))
		unread("[0 0 0 0 0]")

		relate(bob.People().Request(f.ctx, "ann"))
		relate(f.blog.People().Accept(f.ctx, "bob"))
		under, wall := blog.CommentsOn(f.save(Post("tea", 0)).Head), blog.WallOf("ann")
		comment, commentErr := bob.Comments().Add(f.ctx, under, Note("Yes"))
		message, messageErr := bob.Comments().Add(f.ctx, wall, Note("Hello"))
		post, postErr := bob.Save(f.ctx, Post("soup", 0))
		photo, photoErr := bob.Albums().AddPhoto(f.ctx, "Sea", "", Picture(1000))
		f.must(errors.Join(commentErr, messageErr, postErr, photoErr))
		unread("[1 1 0 1 1]")
		f.must(errors.Join(
			bob.Comments().Delete(f.ctx, under, comment.ID), bob.Comments().Delete(f.ctx, wall, message.ID),
			bob.Delete(f.ctx, post.Head), bob.Albums().DeletePhoto(f.ctx, "Sea", photo.ID),
		))
		unread("[0 0 0 0 0]")
	}},
	{"a tag that only a working copy has is renamed", func(f *fixture) {
		post := f.save(Post("tea", 0, "kept"))
		post.Tags = []string{"kept", "old"}
		_, err := f.blog.SaveEdit(f.ctx, blog.Edit{Post: post, Slug: post.Slug})
		f.must(err)
		plan, err := blog.NewAdmin(f.store).PlanRenameTag(f.ctx, "old", "new")
		f.must(err)
		_, err = plan.Run(f.ctx, change.NoTrash, nil)
		f.must(err)
		_, err = f.blog.Publish(f.ctx, "tea")
		f.must(err)
		f.counts("kept:1 new:1")
	}},
}
