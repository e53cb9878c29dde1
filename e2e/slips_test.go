//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/storage/storagetest"
)

func TestRemovingManyPostsNeedsAWord(t *testing.T) {
	u := newUser(t)
	local := connect(t, "local", "sqlite:"+u.database())
	fill(t, local, 60)
	u.runs("copy", "local", "sqlite:backup.db")
	remove := func(from, to int) {
		for i := from; i < to; i++ {
			post, err := blog.New(local, "ann", nil).Get(t.Context(), fmt.Sprint("entry-", i))
			must(t, errors.Join(err, blog.New(local, "ann", nil).Delete(t.Context(), post.Head)))
		}
	}
	remove(0, 12) // a fifth, and no more
	u.runs("copy", "local", "sqlite:backup.db", "--mirror")
	remove(12, 22) // more than a fifth, but only ten
	u.runs("copy", "local", "sqlite:backup.db", "--mirror")
	u.runs("copy", "local", "sqlite:before.db")
	remove(22, 33)
	u.stdin = strings.NewReader("y\n")
	u.isRefused("removes 11 posts, out of 38", "copy", "local", "sqlite:backup.db", "--mirror")
	u.runs("diff", "sqlite:before.db", "sqlite:backup.db")
	u.runs("copy", "local", "sqlite:backup.db", "--mirror", "--yes")
	u.runs("diff", "local", "sqlite:backup.db")

	id, _, _ := strings.Cut(u.runs("trash", "list"), " ")
	u.runs("trash", "restore", id)
	u.runs("diff", "sqlite:before.db", "sqlite:backup.db")
}

func TestABackupIsKnownWithoutAPostInCommon(t *testing.T) {
	from, to := fresh(t, "sqlite"), fresh(t, "sqlite")
	ann := blog.New(from, "ann", nil)
	first, err := ann.Save(t.Context(), storagetest.Post("first", 0))
	must(t, err)
	copyTo(t, from, to, migrate.Add)
	_, err = ann.Save(t.Context(), storagetest.Post("second", 0))
	must(t, errors.Join(err, ann.Delete(t.Context(), first.Head)))
	copyTo(t, from, to, migrate.Mirror)
	if found := differences(t, from, to); found != nil {
		t.Error(found)
	}
}

func TestCheckRepairsTwinsAndStrays(t *testing.T) {
	for _, server := range []string{"sqlite", "redis", "cassandra"} {
		t.Run(server, func(t *testing.T) {
			ctx, store := t.Context(), fresh(t, server)
			ann, h := blog.New(store, "ann", nil), history.Open(t.TempDir(), "ann")
			old, err := ann.Save(ctx, storagetest.Post("a", 0))
			must(t, err)
			_, err = ann.Comments().Add(ctx, blog.CommentsOn(old.Head), storagetest.Note("Yes"))
			must(t, err)
			post := old
			post.Slug, post.Status = "b", model.Draft
			post, err = ann.Replace(ctx, "a", post)
			must(t, err)
			_, err = store.Driver.PutPosts(ctx, []storage.PostWrite{{New: &old}})
			must(t, err)

			for _, twin := range []model.Post{old, post} {
				if err := ann.Delete(ctx, twin.Head); !errors.Is(err, storage.ErrInvalid) {
					t.Fatalf("deleting the twin %s gave %v", twin.Slug, err)
				}
			}

			unsaved, discarded := model.NewPost(), model.NewPost()
			for _, p := range []model.Post{unsaved, discarded} {
				must(t, ann.Images().Attach(ctx, p.Head, model.Attachment{Ref: "sea.png"}, storagetest.Picture(1000)))
			}
			key := storage.RowKey{Family: "chunk", Owner: "lost", Key: "000"}
			chunk := storage.Row{RowKey: key, Rev: "lost", Value: []byte("x")}
			_, err = store.Driver.PutRows(ctx, []storage.RowWrite{{Row: chunk}})
			must(t, err)

			problems, err := blog.NewAdmin(store).Check(ctx, map[string]bool{unsaved.ID: true}, nil)
			if err != nil || len(problems) != 3 {
				t.Fatalf("got %v, %v", problems, err)
			}
			repair(t, store, h)
			sound(t, store)
			now, err := ann.Get(ctx, "a")
			must(t, err)
			notes, err := ann.Comments().Page(ctx, blog.CommentsOn(now.Head), "", 10)
			if now.Rev != post.Rev || len(notes) != 1 || err != nil {
				t.Errorf("a leads to %+v, with the comments %v, %v", now.Head, notes, err)
			}
			if items, err := h.Trash.List(); len(items) != 4 || err != nil {
				t.Errorf("the trash has %d items, %v", len(items), err)
			}
		})
	}
}

func TestEveryAuthorsDuePostsGoOut(t *testing.T) {
	u := newUser(t)
	store := connect(t, "local", "sqlite:"+u.database())
	var writes []storage.PostWrite
	for i, owner := range []string{"ann", "ann", "bob", "bob"} {
		post := storagetest.Post(fmt.Sprint("p", i), i)
		post.Owner, post.Status, post.Rev = owner, model.Scheduled, model.NewRevision()
		writes = append(writes, storage.PostWrite{New: &post})
	}
	writes[0].New.Title = strings.Repeat("x", 1000) // can't be saved again
	writes[3].New.Date = time.Now().Add(time.Hour)
	_, err := store.Driver.PutPosts(t.Context(), writes)
	must(t, err)
	u.isRefused("p0 wasn't published", "publish", "--due")
	heads, err := blog.New(store, "", nil).Page(t.Context(), blog.Filter{}, model.Cursor{}, 10)
	if got := fmt.Sprint(model.Slugs(heads)); got != "[p1 p2]" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAStoreFollowsItsBlogThereAndBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, a, b, c := t.Context(), fresh(t, "sqlite"), fresh(t, "sqlite"), fresh(t, "sqlite")
		fill(t, a, 5)
		server := connect(t, "server", a.Address.URL()).Following()
		defer server.Close()
		for i, leg := range [][2]*storage.Store{{a, b}, {b, c}, {c, a}} {
			from, to, slug := leg[0], leg[1], fmt.Sprint("entry-", i)
			_, err := tryMove(ctx, from, to, false)
			must(t, err)
			_, err = blog.New(to, "ann", nil).Unpublish(ctx, slug)
			must(t, err)
			if _, err := blog.New(server, "", nil).Get(ctx, slug); !errors.Is(err, storage.ErrNotFound) {
				t.Fatalf("after move %d, a withdrawn post gives %v", i, err)
			}
			_, err = blog.New(server, "ann", nil).Save(ctx, storagetest.Post(fmt.Sprint("new-", i), 0))
			must(t, err)
		}
		if n, _, err := blog.New(a, "", nil).Count(ctx, blog.Filter{}); n != 5 || err != nil {
			t.Errorf("the first store has %d public posts, %v", n, err)
		}
		sound(t, a)
	})
}

func TestAStoreThatCannotFollowServesNothing(t *testing.T) {
	ctx, from, to := t.Context(), fresh(t, "sqlite"), fresh(t, "mysql")
	fill(t, from, 2)
	known := map[string]string{}
	own := connect(t, "server", from.Address.URL())
	own.Known = func() map[string]string { return known }
	server := own.Following()
	defer server.Close()
	_, err := tryMove(ctx, from, to, false)
	must(t, err)
	_, err = blog.New(server, "", nil).Get(ctx, "entry-0")
	if !errors.Is(err, storage.ErrLeftBehind) || !strings.Contains(err.Error(), "password") {
		t.Fatalf("got %v", err)
	}
	known["far"] = to.Address.URL()
	_, err = blog.New(server, "", nil).Get(ctx, "entry-0")
	must(t, err)

	_, err = tryMove(ctx, fresh(t, "sqlite"), fresh(t, "mysql"), true)
	if err == nil || !strings.Contains(err.Error(), "password_env") {
		t.Errorf("moving the counters to a URL with a password gave %v", err)
	}
}

func TestCountersMoveThereAndBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, b, holder := t.Context(), fresh(t, "sqlite"), fresh(t, "sqlite")
		for i, leg := range [][2]*storage.Store{{b, holder}, {holder, b}, {b, holder}, {holder, b}} {
			must(t, blog.New(b, "ann", nil).Inbox().Add(ctx, model.NewPhotos, 1, "ann"))
			_, err := tryMove(ctx, leg[0], leg[1], true)
			must(t, err)
			there, err := leg[1].OwnCounters().Totals(ctx, "ann")
			must(t, err)
			seen, err := b.Driver.Totals(ctx, "ann")
			if want := int64(i + 1); there["photos"] != want || seen["photos"] != want || err != nil {
				t.Fatalf("after move %d, the target counts %v and the blog %v, %v", i, there, seen, err)
			}
		}
	})
}
