package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/storage/storagetest"
)

// writer is a client that writes until it is stopped, and knows what was acknowledged.
type writer struct {
	// posts has each slug's body, or "" once it is deleted.
	posts    map[string]string
	comments []string
	counted  int64
	// longest is the longest that a write took.
	longest time.Duration
}

// run follows the blog to the other store when it is told to.
func (w *writer) run(ctx context.Context, name string, b, moved *blog.Blog, thread blog.Thread) error {
	lasting := context.WithoutCancel(ctx)
	write := func(do func() error) error {
		start := time.Now()
		defer func() { w.longest = max(w.longest, time.Since(start)) }()
		for {
			err := do()
			if !errors.Is(err, storage.ErrDenied) || time.Since(start) > 30*time.Second {
				return err
			}
			b = moved
			time.Sleep(20 * time.Millisecond)
		}
	}
	for n := 0; ctx.Err() == nil; n++ {
		post, note := storagetest.Post(fmt.Sprint(name, "-", n), n, "live"), storagetest.Note(fmt.Sprint(name, " ", n))
		save := func() error {
			saved, err := b.Save(lasting, post)
			if err == nil {
				post, w.posts[post.Slug] = saved, saved.Body
			}
			return err
		}
		steps := []func() error{
			save,
			func() error { post.Body = "edited"; return save() },
			func() error { _, err := b.Comments().Add(lasting, thread, note); return err },
			func() error { return b.Inbox().Add(lasting, model.NewPhotos, 1, "ann") },
			func() error { w.posts[post.Slug] = ""; return b.Delete(lasting, post.Head) },
		}
		for _, step := range steps[:4+n%2] {
			if err := write(step); err != nil {
				return err
			}
			time.Sleep(40 * time.Millisecond)
		}
		w.comments, w.counted = append(w.comments, note.Text), w.counted+1
	}
	return nil
}

func knowing(store *storage.Store) storage.KnownStores {
	return func() map[string]string { return map[string]string{store.Name: store.Address.URL()} }
}

// withPasswordInEnv connects to a store again, by a URL without a secret in it.
func withPasswordInEnv(t *testing.T, store *storage.Store) *storage.Store {
	address, err := engines.Parse(store.Address.String())
	must(t, err)
	t.Setenv("BLOG_PASSWORD", store.Address.Password)
	address.Options.Set("password_env", "BLOG_PASSWORD")
	return connect(t, store.Name, address.URL())
}

func TestALiveMoveLosesNothing(t *testing.T) {
	for name, onlyCounters := range map[string]bool{"blog": false, "counters": true} {
		t.Run(name, func(t *testing.T) {
			from, to := fresh(t, "mysql"), fresh(t, "dynamodb")
			to = withPasswordInEnv(t, to)
			from.Known = knowing(to)
			posts := storagetest.Sized(600, 10_000)
			fill(t, from, posts)
			first, err := blog.New(from, "ann", nil).Get(t.Context(), "entry-0")
			must(t, err)

			ctx, stop := context.WithCancel(t.Context())
			var group sync.WaitGroup
			writers := make([]writer, 8)
			for i := range writers {
				writers[i].posts = map[string]string{}
				own, other := connect(t, "mysql", from.Address.URL()), connect(t, "dynamodb", to.Address.URL())
				own.Known = knowing(to)
				if i%2 == 0 { // these are never told
					own = own.Following()
					t.Cleanup(func() { _ = own.Close() })
					other = own
				}
				group.Go(func() {
					onOwn, onOther := blog.New(own, "ann", nil), blog.New(other, "ann", nil)
					err := writers[i].run(ctx, fmt.Sprint("w", i), onOwn, onOther, blog.CommentsOn(first.Head))
					if err != nil {
						t.Error(err)
					}
				})
			}
			group.Go(func() {
				for reader := blog.New(from, "", nil); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
					heads, err := reader.Page(t.Context(), blog.Filter{}, model.Cursor{}, 20)
					if err != nil || len(heads) != 20 {
						t.Errorf("a read gave %d posts, %v", len(heads), err)
					}
				}
			})
			moved, err := tryMove(t.Context(), from, to, onlyCounters)
			time.Sleep(1500 * time.Millisecond) // for writes on the far side
			stop()
			group.Wait()
			must(t, err)

			home := to
			if onlyCounters {
				home = from
			}
			longest := holdsAll(t, home, first, writers, posts)
			if totals, _ := to.Driver.Totals(t.Context(), "ann"); totals["photos"] == 0 {
				t.Error("the counters aren't in the new store")
			}
			t.Logf("%d posts: the pause took %v, and the longest write %v", posts, moved.Paused, longest)
		})
	}
}

// holdsAll checks that a store has each acknowledged write exactly once.
func holdsAll(
	t *testing.T, store *storage.Store, commented model.Post, writers []writer, posts int,
) (longest time.Duration) {
	b := blog.New(store, "ann", nil)
	notes, err := b.Comments().Public(t.Context(), commented)
	must(t, err)
	comments := map[string]int{}
	for _, note := range notes {
		comments[note.Text]++
	}
	var counted int64
	for _, w := range writers {
		for slug, body := range w.posts {
			if post, _ := b.Get(t.Context(), slug); post.Body != body {
				t.Errorf("%s has %q, want %q", slug, post.Body, body)
			}
			posts += min(1, len(body))
		}
		for _, text := range w.comments {
			if comments[text] != 1 {
				t.Errorf("the comment %q is there %d times", text, comments[text])
			}
		}
		counted, longest = counted+w.counted, max(longest, w.longest)
	}
	totals, err := store.Driver.Totals(t.Context(), "ann")
	must(t, err)
	n, _, err := b.Count(t.Context(), blog.Filter{})
	if n != posts || totals["photos"] != counted || counted == 0 || err != nil {
		t.Errorf("got %d posts and a count of %d, %v; want %d and %d", n, totals["photos"], err, posts, counted)
	}
	sound(t, store)
	return longest
}

// dying is a store whose state can be written only so many times.
type dying struct {
	storage.Driver
	writes *int
}

func (d dying) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	if writes[0].Family == storage.States {
		*d.writes--
		if *d.writes < 0 {
			return nil, errors.New("killed")
		}
	}
	return d.Driver.PutRows(ctx, writes)
}

func TestAMoveThatDiesCanBeResumedOrCalledOff(t *testing.T) {
	for lives := range 6 {
		for _, then := range []string{"resumed", "called off", "left"} {
			if then == "left" && lives != 3 {
				continue
			}
			t.Run(fmt.Sprintf("after %d states, %s", lives, then), func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) { dieAndGoOn(t, lives, then) })
			})
		}
	}
}

func dieAndGoOn(t *testing.T, lives int, then string) {
	ctx, from, to := t.Context(), fresh(t, "sqlite"), fresh(t, "sqlite")
	fill(t, from, 10)
	begun, mortal := lives > 0, engines[0]
	mortal.Connect = func(ctx context.Context, a storage.Address) (storage.Driver, error) {
		d, err := engines[0].Connect(ctx, a)
		return dying{d, &lives}, err
	}
	doomedFrom, _ := storage.Engines{mortal}.Dial("from", from.Address.URL(), blog.Recover)
	doomedTo, _ := storage.Engines{mortal}.Dial("to", to.Address.URL(), blog.Recover)
	_, err := tryMove(ctx, doomedFrom, doomedTo, false)
	must(t, errors.Join(doomedFrom.Close(), doomedTo.Close()))
	if err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("got %v", err)
	}

	writable := func(store *storage.Store) bool {
		time.Sleep(storage.StateAge)
		_, err := blog.New(store, "ann", nil).Save(ctx, storagetest.Post(model.NewID(), 0))
		return err == nil
	}
	movedOver := then == "resumed"
	switch then {
	case "resumed":
		_, err = tryMove(ctx, from, to, false)
	case "called off":
		err = migrate.CallOff(ctx, from, to)
		if errors.Is(err, storage.ErrInvalid) { // too late for that
			movedOver = true
			_, err = tryMove(ctx, from, to, false)
		} else if errors.Is(err, storage.ErrNotFound) && !begun {
			err = nil
		}
	default: // a writer ends the pause by itself
		err = nil
	}
	must(t, err)
	empty, _ := migrate.Empty(ctx, to)
	if movedOver && differences(t, from, to) != nil || then == "called off" && !movedOver && !empty {
		t.Errorf("the stores differ in %q", differences(t, from, to))
	}
	if writable(from) == movedOver || !empty && writable(to) != movedOver {
		t.Errorf("the wrong store takes writes")
	}
}
