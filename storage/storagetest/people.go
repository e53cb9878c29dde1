package storagetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Picture returns a PNG of noise, of about so many bytes.
func Picture(size int) []byte {
	noise := image.NewGray(image.Rect(0, 0, 100, max(1, size/100)))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	var data bytes.Buffer
	_ = png.Encode(&data, noise) // a buffer takes anything
	return data.Bytes()
}

// Note returns a new note.
func Note(text string) model.Note {
	note := model.NewNote(time.Now())
	note.Text = text
	return note
}

// people gives ann an account, a friend bob, and a stranger cat.
func (f *fixture) people() (bob, cat *blog.Blog) {
	f.Helper()
	for _, handle := range []string{"ann", "bob", "cat"} {
		f.must(blog.NewAdmin(f.store).AddAuthor(f.ctx, model.Author{Handle: handle, Born: time.Now().Year() - 30}))
	}
	bob, cat = blog.New(f.store, "bob", nil), blog.New(f.store, "cat", nil)
	_, err := bob.People().Request(f.ctx, "ann")
	f.must(err)
	_, err = f.blog.People().Accept(f.ctx, "bob")
	f.must(err)
	return bob, cat
}

// unread returns the counters that aren't 0, as in "wall:2".
func (f *fixture) unread(b *blog.Blog) string {
	f.Helper()
	all, err := b.Inbox().Unread(f.ctx)
	f.must(err)
	var counts []string
	for _, u := range all {
		if u.Count != 0 {
			counts = append(counts, fmt.Sprintf("%s:%d", u.Name, u.Count))
		}
	}
	return strings.Join(counts, " ")
}

func (f *fixture) write(b *blog.Blog, t blog.Thread, text string) model.Note {
	f.Helper()
	note, err := b.Comments().Add(f.ctx, t, Note(text))
	f.must(err)
	return note
}

// notes reads a whole thread, two at a time.
func (f *fixture) notes(b *blog.Blog, t blog.Thread) (texts string) {
	f.Helper()
	for after, more := "", true; more; {
		page, err := b.Comments().Page(f.ctx, t, after, 2)
		f.must(err)
		for _, note := range page {
			texts, after = texts+note.Text, note.ID
		}
		more = len(page) == 2
	}
	return texts
}

func (f *fixture) rowsOf(family storage.Family) (n int) {
	for _, v := range scan(f, f.store.Driver.ScanRows) {
		if v.Key.Family == family {
			n++
		}
	}
	return n
}

// relation returns how ann sees bob, and fails unless every other view agrees.
func (f *fixture) relation(bob *blog.Blog) model.Relation {
	f.Helper()
	profile, err := f.blog.People().Profile(f.ctx, "bob")
	f.must(err)
	mine, err := f.blog.People().Relations(f.ctx)
	f.must(err)
	theirs, err := bob.People().Relations(f.ctx)
	f.must(err)
	equal(f, mine["bob"], profile.Relation)
	mirrored := map[model.Relation]model.Relation{
		model.Friend: model.Friend, model.Asked: model.Asking, model.Asking: model.Asked,
	}
	equal(f, theirs["ann"], mirrored[profile.Relation])
	return profile.Relation
}

var peoplePromises = []promise{
	{"accounts are unique, and secrets stay secret", func(f *fixture) {
		bob, cat := f.people()
		f.fails(blog.NewAdmin(f.store).AddAuthor(f.ctx, model.Author{Handle: "bob"}), storage.ErrExists)
		for viewer, want := range map[*blog.Blog]string{bob: "0 30", cat: "0 0", blog.New(f.store, "", nil): "0 0"} {
			profile, err := viewer.People().Profile(f.ctx, "ann")
			f.must(err)
			equal(f, fmt.Sprint(profile.Born, profile.Age), want)
		}
		equal(f, blog.NewAdmin(f.store).HasPassword(f.ctx, "ann", ""), false)
		f.must(f.blog.People().SetPassword(f.ctx, "open sesame"))
		equal(f, blog.NewAdmin(f.store).HasPassword(f.ctx, "ann", "open sesame"), true)
		equal(f, blog.NewAdmin(f.store).HasPassword(f.ctx, "ann", "open barley"), false)
	}},
	{"comments follow their post, and go with it", func(f *fixture) {
		bob, cat := f.people()
		post := f.save(Post("a", 0))
		thread := blog.CommentsOn(post.Head)
		first, second := f.write(cat, thread, "1🍵"), f.write(bob, thread, "2")
		_, err := bob.Comments().Add(f.ctx, thread, second)
		f.must(err)
		f.write(f.blog, thread, "3")
		equal(f, f.unread(f.blog), "comments:2")
		post.Slug = "b"
		post, err = f.blog.Replace(f.ctx, "a", post)
		f.must(err)
		equal(f, f.notes(blog.New(f.store, "", nil), thread), "1🍵23")
		f.fails(bob.Comments().Delete(f.ctx, thread, first.ID), storage.ErrDenied)
		f.must(f.blog.Comments().Delete(f.ctx, thread, first.ID))
		f.must(bob.Comments().Delete(f.ctx, thread, second.ID))
		_, err = bob.Comments().Add(f.ctx, thread, Note(strings.Repeat("x", model.MaxNoteBytes+1)))
		f.fails(err, storage.ErrInvalid)
		post, err = f.blog.Unpublish(f.ctx, "b")
		f.must(err)
		_, err = bob.Comments().Page(f.ctx, thread, "", 5)
		f.fails(err, storage.ErrNotFound)
		f.must(f.blog.Delete(f.ctx, post.Head))
		equal(f, f.rowsOf("comment"), 0)
		equal(f, f.unread(f.blog), "")
	}},
	{"walls and albums are for friends", func(f *fixture) {
		bob, cat := f.people()
		wall := blog.WallOf("ann")
		f.write(f.blog, wall, "1")
		f.write(bob, wall, "2")
		f.write(bob, wall, "3")
		equal(f, f.notes(bob, wall), "321")
		data := Picture(600_000)
		photo, err := f.blog.Albums().AddPhoto(f.ctx, "Sea 🍵", "A wave", append(data[:len(data):len(data)], "GPS"...))
		f.must(err)
		f.save(Post("a", 0))
		equal(f, f.unread(f.blog)+", "+f.unread(bob)+", "+f.unread(cat), "wall:2, posts:1 photos:1, ")
		album := model.Album{Owner: "ann", Name: "sea 🍵"}
		_, got, err := bob.Albums().Photo(f.ctx, album, photo.ID)
		f.must(err)
		equal(f, bytes.Equal(got, data), true)

		_, err = f.blog.People().Unfriend(f.ctx, "bob")
		f.must(err)
		for _, stranger := range []*blog.Blog{bob, cat, blog.New(f.store, "", nil)} {
			_, err = stranger.Comments().Page(f.ctx, wall, "", 5)
			f.fails(err, storage.ErrDenied)
			_, err = stranger.Comments().Add(f.ctx, wall, Note("x"))
			f.fails(err, storage.ErrDenied)
			_, err = stranger.Albums().List(f.ctx, "ann")
			f.fails(err, storage.ErrDenied)
			_, _, err = stranger.Albums().Photo(f.ctx, album, photo.ID)
			f.fails(err, storage.ErrDenied)
		}
		f.must(f.blog.Albums().Delete(f.ctx, album.Name))
		equal(f, f.rowsOf("photo")+f.rowsOf("chunk"), 0)
	}},
	{"an image is public only while a published post names it", func(f *fixture) {
		_, cat := f.people()
		photo, err := f.blog.Albums().AddPhoto(f.ctx, "Sea", "", Picture(100))
		f.must(err)
		post := f.save(Post("a", 0))
		ref, err := f.blog.Albums().CopyToPost(f.ctx, post.Head, "Sea", photo.ID)
		f.must(err)
		images, err := cat.Images().List(f.ctx, post.Head)
		f.must(err)
		_, err = cat.Images().Read(f.ctx, post, images[0])
		f.fails(err, storage.ErrNotFound)
		post.Body = "![](" + ref + ")"
		post = f.save(post)
		f.must(f.blog.Albums().DeletePhoto(f.ctx, "Sea", photo.ID))
		_, err = cat.Images().Read(f.ctx, post, images[0])
		f.must(err)
		f.fails(cat.Images().Attach(f.ctx, post.Head, images[0], Picture(200)), storage.ErrDenied)
		f.must(f.blog.Delete(f.ctx, post.Head))
		equal(f, f.rowsOf("chunk"), 0)
	}},
	{"requests that cross make friends", func(f *fixture) {
		bob, _ := f.people()
		for range 3 {
			_, err := bob.People().Unfriend(f.ctx, "ann")
			f.must(err)
			equal(f, f.relation(bob), model.Stranger)
			f.must(storage.DoEach(f.ctx, []int{0, 1}, func(ctx context.Context, i int) error {
				_, err := []*blog.Blog{f.blog, bob}[i].People().Request(ctx, []string{"bob", "ann"}[i])
				return err
			}))
			equal(f, f.relation(bob), model.Friend)
		}
	}},
	{"a friendship cut off at each step", func(f *fixture) {
		bob, _ := f.people()
		eachCut(func(step int) bool {
			f.wire.cutAt(step)
			_, err := f.blog.People().Unfriend(f.ctx, "bob")
			if err == nil {
				_, err = bob.People().Request(f.ctx, "ann")
			}
			if err == nil {
				_, _ = f.blog.People().Accept(f.ctx, "bob")
			}
			cut := f.wire.reconnect()
			f.must(f.store.Recover(f.ctx))
			f.relation(bob)
			for i, b := range []*blog.Blog{f.blog, bob} {
				_, err := b.People().Request(f.ctx, []string{"bob", "ann"}[i])
				f.must(err)
			}
			return cut
		})
	}},
	{"a delete with comments and images, cut off at each step", func(f *fixture) {
		eachCut(func(step int) bool {
			post := f.save(Post(fmt.Sprint("p", step), 0))
			f.write(f.blog, blog.CommentsOn(post.Head), "x")
			f.must(f.blog.Images().Attach(f.ctx, post.Head, model.Attachment{Ref: "a.png"}, Picture(100)))
			f.wire.cutAt(step)
			_ = f.blog.Delete(f.ctx, post.Head)
			cut := f.wire.reconnect()
			f.must(f.store.Recover(f.ctx))
			equal(f, f.rowsOf("comment")+f.rowsOf("attachment")+f.rowsOf("chunk"), 3*len(f.heads(published, 5)))
			f.must(f.blog.Delete(f.ctx, post.Head))
			return cut
		})
	}},
	{"counters lose no add, also to a reset", func(f *fixture) {
		each := Sized[int64](100, 1000)
		var cleared int64
		stop := f.meanwhile(func(ctx context.Context) error {
			was, err := f.blog.Inbox().Set(ctx, model.NewOnWall, 0)
			cleared += was
			time.Sleep(10 * time.Millisecond)
			return err
		})
		errs := race(func(int) (err error) {
			for i := int64(0); i < each && err == nil; i++ {
				err = f.blog.Inbox().Add(f.ctx, model.NewOnWall, 1, "ann")
			}
			return err
		})
		stop()
		f.must(errors.Join(errs...))
		left, err := f.blog.Inbox().Set(f.ctx, model.NewOnWall, 7)
		f.must(err)
		equal(f, cleared+left, racers*each)
		f.must(f.blog.Inbox().Add(f.ctx, model.NewOnWall, 2, "ann", "bob", "ann"))
		equal(f, f.unread(f.blog)+" "+f.unread(blog.New(f.store, "bob", nil)), "wall:9 wall:2")
	}},
}
