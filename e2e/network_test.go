package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"billet/e2e/faults"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

// proxied are the servers, and their forms whose clients work differently.
var proxied = append([]string{"redis-sentinel", "redis-cluster", "mongodb-replica"}, servers...)

// unavailable checks that an error is fit to show to someone whose store is away.
func unavailable(t *testing.T, store *storage.Store, err error) {
	t.Helper()
	failure, ok := errors.AsType[*storage.Error](err)
	explained := ok && failure.Store == store.Name && failure.Reason != "" && failure.Next != ""
	if !explained || !errors.Is(err, storage.ErrUnavailable) {
		t.Fatalf("got %v, want the store's name, why it is unavailable, and a next step", err)
	}
	if password := store.Address.Password; password != "" && strings.Contains(err.Error(), password) {
		t.Fatalf("%q has the password", err)
	}
}

func commentsOn(t *testing.T, b *blog.Blog, post model.Post) (texts []string) {
	t.Helper()
	notes, err := b.Comments().Public(t.Context(), post)
	must(t, err)
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts
}

// trial is a write that a fault may hit.
type trial struct {
	// do makes the change by way of the store that suffers.
	do func() error
	// done looks past the fault, and fails the test unless the change is whole or absent.
	done func() bool
	// once is a change that mustn't be repeated.
	once bool
}

// witnessed is one blog, through a client that suffers faults and one that doesn't.
type witnessed struct {
	*testing.T
	suffering, witness *storage.Store
	made               int
}

func (w *witnessed) newPost(stored bool) model.Post {
	w.made++
	post := storagetest.Post(fmt.Sprint("p", w.made), w.made, "old", "kept")
	if stored {
		var err error
		post, err = blog.New(w.witness, "ann", nil).Save(w.Context(), post)
		must(w, err)
	}
	return post
}

func (w *witnessed) saving(stored bool, edit func(*model.Post)) trial {
	old := w.newPost(stored)
	next := old
	edit(&next)
	return trial{
		do: func() error {
			_, err := blog.New(w.suffering, "ann", nil).Replace(w.Context(), old.Slug, next)
			return err
		},
		done: func() bool {
			slugs := slices.Compact([]string{old.Slug, next.Slug})
			posts, err := blog.New(w.witness, "ann", nil).GetAll(w.Context(), slugs)
			must(w, err)
			done := len(posts) == 1 && posts[next.Slug].SameText(next)
			if !done && (len(posts) > 1 || posts[old.Slug].Rev != old.Rev) {
				w.Fatalf("the post is neither as it was nor as it should be: %+v", posts)
			}
			return done
		},
	}
}

func (w *witnessed) commenting() trial {
	post, note, before := w.newPost(true), storagetest.Note("Once"), w.total(model.NewComments)
	return trial{
		do: func() error {
			_, err := blog.New(w.suffering, "bob", nil).Comments().Add(w.Context(), blog.CommentsOn(post.Head), note)
			return err
		},
		done: func() bool {
			texts := commentsOn(w.T, blog.New(w.witness, "ann", nil), post)
			if counted := w.total(model.NewComments) - before; len(texts) > 1 || counted > int64(len(texts)) {
				w.Fatalf("got %q, counted as %d", texts, counted)
			}
			return slices.Equal(texts, []string{note.Text})
		},
	}
}

func (w *witnessed) counting() trial {
	before := w.total(model.NewPhotos)
	return trial{
		do: func() error {
			return blog.New(w.suffering, "bob", nil).Inbox().Add(w.Context(), model.NewPhotos, 1, "ann")
		},
		done: func() bool {
			added := w.total(model.NewPhotos) - before
			if added != 0 && added != 1 {
				w.Fatalf("one add counted %d", added)
			}
			return added == 1
		},
		once: true,
	}
}

func (w *witnessed) deleting() trial {
	post, ann := w.newPost(true), blog.New(w.witness, "ann", nil)
	_, err := ann.Comments().Add(w.Context(), blog.CommentsOn(post.Head), storagetest.Note("Gone with it"))
	must(w, err)
	return trial{
		do: func() error { return blog.New(w.suffering, "ann", nil).Delete(w.Context(), post.Head) },
		done: func() bool {
			posts, err := ann.GetAll(w.Context(), []string{post.Slug})
			must(w, err)
			if comments := commentsOn(w.T, ann, post); len(comments) != len(posts) {
				w.Fatalf("%d posts have %d comments", len(posts), len(comments))
			}
			return len(posts) == 0
		},
	}
}

func (w *witnessed) retagging() trial {
	return w.saving(true, func(p *model.Post) { p.Body, p.Tags = "new", []string{"kept", "new"} })
}

func (w *witnessed) total(counter model.Counter) int64 {
	totals, err := w.witness.Driver.Totals(w.Context(), "ann")
	must(w, err)
	return totals[string(counter)]
}

// reconnects waits until the store that suffered works again.
func (w *witnessed) reconnects() {
	w.Helper()
	faults.Eventually(w, func() error { return w.suffering.Recover(w.Context()) })
}

// looksAtTheGate spares the next write from doing so, so that a fault hits the write itself.
func (w *witnessed) looksAtTheGate() {
	faults.Eventually(w, func() error { _, err := w.suffering.State(w.Context()); return err })
}

// settles tells whether a change that ended in err had applied, and then repeats it.
func (w *witnessed) settles(c trial, err error) (applied bool) {
	w.Helper()
	if err != nil {
		unavailable(w.T, w.suffering, err)
	}
	w.reconnects()
	applied = c.done()
	if !applied && err == nil {
		w.Fatal("an acknowledged change is lost")
	}
	if !c.once {
		faults.Eventually(w, c.do)
		if !c.done() {
			w.Fatal("a repeated change is lost")
		}
	}
	return applied
}

// throughProxies runs a test on every server at once, since each mostly waits.
func throughProxies(t *testing.T, test func(*witnessed, *faults.Proxy)) {
	var group sync.WaitGroup
	defer group.Wait()
	for _, server := range proxied {
		group.Go(func() {
			t.Run(server, func(t *testing.T) {
				witness := fresh(t, server)
				proxy := faults.NewProxy(t, witness.Address.URL())
				test(&witnessed{T: t, suffering: connect(t, server, proxy.URL), witness: witness}, proxy)
				sound(t, witness)
			})
		})
	}
}

func TestAConnectionCutAtAnyPacketDoublesAndHalvesNothing(t *testing.T) {
	throughProxies(t, func(w *witnessed, proxy *faults.Proxy) {
		cuts, hidden := map[faults.Cut]int{}, 0
		// An odd stride meets requests and replies by turns.
		stride := storagetest.Sized(5, 1)
		for _, kind := range []struct {
			stride  int
			prepare func() trial
		}{
			{1, w.counting},
			{stride, func() trial { return w.saving(false, func(*model.Post) {}) }},
			{stride, w.retagging},
			{stride, func() trial { return w.saving(true, func(p *model.Post) { p.Slug += "-moved" }) }},
			{stride, w.commenting},
			{stride, w.deleting},
		} {
			for packet, cut := 0, faults.Request; cut != faults.Uncut; packet += kind.stride {
				c := kind.prepare()
				w.looksAtTheGate()
				proxy.CutAt(packet)
				err := c.do()
				cut = proxy.Reset()
				cuts[cut]++
				if w.settles(c, err) && err != nil {
					hidden++
				}
			}
		}
		w.Logf("%d requests and %d replies were cut; %d changes failed but applied",
			cuts[faults.Request], cuts[faults.Reply], hidden)
		if cuts[faults.Request] == 0 || hidden == 0 {
			w.Error("no write was cut off after it applied: the client must have gone round the proxy")
		}
	})
}

func TestASilentServerFailsInTimeAndIsFoundAgain(t *testing.T) {
	throughProxies(t, func(w *witnessed, proxy *faults.Proxy) {
		for _, c := range []trial{w.counting(), w.retagging()} {
			w.looksAtTheGate()
			proxy.Stall()
			err := c.do()
			proxy.Resume()
			unavailable(w.T, w.suffering, err)
			w.settles(c, err)
		}
		c := w.commenting()
		proxy.Forget()
		w.settles(c, c.do())
	})
}

func TestAServerThatCrashesIsFoundAgainWithAllItAcknowledged(t *testing.T) {
	for _, name := range storagetest.Sized([]string{"redis", "dynamodb", "mongodb"}, servers) {
		t.Run(name, func(t *testing.T) {
			server := faults.Start(t, name)
			store := connect(t, name, server.URL)
			w := &witnessed{T: t, suffering: store, witness: store}
			before, during := []trial{w.retagging(), w.commenting(), w.counting(), w.deleting()}, w.retagging()
			for _, c := range before {
				must(t, c.do())
			}
			server.Crash()
			err := during.do()
			unavailable(t, store, err)
			t.Log(err)
			server.Revive()
			faults.Eventually(t, func() error {
				_, err := blog.NewAdmin(store).Check(t.Context(), nil, nil)
				return err
			})
			w.settles(during, err)
			for i, c := range before {
				if !c.done() {
					t.Errorf("change %d is lost", i)
				}
			}
			sound(t, store)
		})
	}
}
