//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/migrate"
	"billet/storage/storagetest"
)

// job is a command line, ready to be run.
type job struct {
	args []string
	// cutOff checks what must hold at any moment, and finished what must at the end.
	cutOff, finished func()
}

func saving(u *user, store *storage.Store) job {
	b, old := blog.New(store, model.DefaultOwner, nil), storagetest.Post("before", 0, "old", "kept")
	_, err := b.Save(u.Context(), old)
	must(u, err)
	body := strings.Repeat("Some new words.\n", 20_000)
	file := u.writes("post.md", "---\nslug: after\ntags: [kept, new]\n---\n"+body)
	saved := func() bool {
		post, err := b.Get(u.Context(), old.Slug)
		must(u, err)
		done := post.Slug == "after" && post.Body == body && fmt.Sprint(post.Tags) == "[kept new]"
		if !done && !post.SameText(old) {
			u.Fatalf("the post is half saved: %+v", post.Head)
		}
		return done
	}
	return job{[]string{"--store", store.Address.URL(), "edit", old.Slug, file}, func() { saved() }, func() {
		lists(u, b, 1)
		if !saved() {
			u.Error("the post isn't saved")
		}
	}}
}

func importing(u *user, store *storage.Store) job {
	const posts = 40
	b, picture := blog.New(store, model.DefaultOwner, nil), string(storagetest.Picture(300_000))
	body := func(n int) string {
		if n%10 == 0 {
			return fmt.Sprintf("![Wave %d](wave.png)\n", n)
		}
		return fmt.Sprintf("Text %d\n", n)
	}
	u.writes("posts/wave.png", picture)
	for n := range posts {
		// Every two files want the same slug.
		text := fmt.Sprintf("---\ntitle: %d\nslug: p%d\ntags: [t%d]\n---\n%s", n, n/2, n%3, body(n))
		u.writes(fmt.Sprint("posts/", n, ".md"), text)
	}
	return job{[]string{"--store", store.Address.URL(), "import", "posts"}, func() {}, func() {
		stored, err := b.GetAll(u.Context(), model.Slugs(lists(u, b, posts)))
		must(u, err)
		byBody := map[string]model.Post{}
		for _, post := range stored {
			byBody[post.Body] = post
		}
		for n := range posts {
			post := byBody[body(n)]
			if post.Title != fmt.Sprint(n) || n%10 == 0 && string(onlyImage(u.T, b, post)) != picture {
				u.Errorf("post %d came in as %+v", n, post)
			}
		}
	}}
}

func copying(u *user, to *storage.Store) job {
	from := fresh(u.T, "sqlite")
	fillWithEverything(u, from)
	return job{[]string{"copy", from.Address.URL(), to.Address.URL()}, func() {}, func() {
		if found := differences(u, from, to); found != nil {
			u.Error(found)
		}
	}}
}

func moving(u *user, to *storage.Store) job {
	copied := copying(u, to)
	from := connect(u, "from", copied.args[1])
	phase := func(store *storage.Store) storage.Phase {
		state, err := store.State(u.Context())
		must(u, err)
		return state.Value.Phase
	}
	return job{append([]string{"move", "--yes"}, copied.args[1:]...), func() {
		empty, err := migrate.Empty(u.Context(), to)
		must(u, err)
		if !empty && phase(to) != storage.Receiving && phase(from) != storage.Moved {
			u.Fatal("both stores take writes")
		}
	}, func() {
		copied.finished()
		if phase(from) != storage.Moved || phase(to) != "" {
			u.Errorf("the move ended as %q and %q", phase(from), phase(to))
		}
	}}
}

// lists returns the published posts, of which there must be so many.
func lists(u *user, b *blog.Blog, want int) []model.Head {
	heads, err := b.Page(u.Context(), blog.Filter{}, model.Cursor{}, want+1)
	if err != nil || len(heads) != want {
		u.Fatalf("got %q, %v; want %d posts", model.Slugs(heads), err, want)
	}
	return heads
}

// kills reports whether billet was still running at the moment. If not, it must have succeeded.
func (u *user) kills(moment time.Duration, args []string) bool {
	var stderr strings.Builder
	c := u.command(args...)
	c.Stderr = &stderr
	must(u, c.Start())
	defer time.AfterFunc(moment, func() { _ = c.Process.Kill() }).Stop()
	if err := c.Wait(); err != nil && c.ProcessState.Exited() {
		u.Fatalf("billet %q: %v\n%s", args, err, &stderr)
	}
	return !c.ProcessState.Exited()
}

func TestAJobThatIsKilledIsFinishedByRunningItAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 200))
	for _, kind := range []struct {
		name    string
		prepare func(*user, *storage.Store) job
		servers []string
	}{
		{"saving", saving, []string{"sqlite", "cassandra", "redis", "mysql", "dynamodb"}},
		{"importing", importing, []string{"sqlite", "cassandra", "redis", "mongodb", "couchdb"}},
		{"copying", copying, []string{"sqlite", "cassandra", "redis", "neo4j", "dynamodb"}},
		{"moving", moving, []string{"sqlite", "cassandra", "mysql", "mongodb", "couchdb"}},
	} {
		for _, server := range storagetest.Sized(kind.servers[:2], kind.servers) {
			t.Run(kind.name+" on "+server, func(t *testing.T) {
				u := newUser(t)
				startUp, whole := timed(func() { u.runs("--version") }), time.Duration(0)
				// The first job isn't killed, and shows how long one takes.
				for left := storagetest.Sized(3, 10); left > 0; {
					store := fresh(t, server)
					j := kind.prepare(u, store)
					for inARow := 0; whole > 0 && left > 0 && inARow < 3; inARow++ {
						// Squaring favours the early moments, since a move ends in seconds of waiting.
						share := random.Float64()
						if !u.kills(min(startUp, whole/2)/2+time.Duration(share*share*float64(whole)), j.args) {
							break
						}
						left--
						j.cutOff()
					}
					if took := timed(func() { u.runs(j.args...) }); whole == 0 {
						whole = took
					}
					u.runs("--store", store.Address.URL(), "check")
					j.finished()
				}
			})
		}
	}
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}
