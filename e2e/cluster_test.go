package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/gocql/gocql"

	"billet/e2e/faults"
	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

// swap is a save of the body next over the body old. No two saves have the same next.
type swap struct{ slug, old, next string }

type outcome int

const (
	won outcome = iota
	lost
	unknown
)

// register is what one post must behave as. Its first body is "".
var register = porcupine.Model{
	Init: func() any { return "" },
	Step: func(body, input, output any) (bool, any) {
		s := input.(swap)
		if body != s.old {
			return output != won, body
		}
		return output != lost, s.next
	},
}

// crowd is clients that fight over a few posts, and add posts and comments of their own.
type crowd struct {
	start  time.Time
	shared []model.Post
	wins   atomic.Int64

	mu    sync.Mutex
	saves []porcupine.Operation
	// seen has the bodies that anyone has read.
	seen map[string]bool
	// posts and comments are those that were acknowledged.
	posts, comments []string
}

func (c *crowd) write(ctx context.Context, t *testing.T, client int, b *blog.Blog) {
	random := rand.New(rand.NewPCG(16, uint64(client)))
	for n := 0; ctx.Err() == nil; n++ {
		name, target := fmt.Sprint("c", client, "-", n), c.shared[random.IntN(len(c.shared))]
		var err error
		switch random.IntN(4) {
		case 0:
			_, err = b.Save(t.Context(), storagetest.Post(name, n, "own"))
			c.acknowledge(&c.posts, name, err)
		case 1:
			_, err = b.Comments().Add(t.Context(), blog.CommentsOn(target.Head), storagetest.Note(name))
			c.acknowledge(&c.comments, name, err)
		default:
			err = c.fight(t.Context(), b, target.Slug, name, fmt.Sprint("tag", random.IntN(3)))
		}
		if err != nil && !errors.Is(err, storage.ErrUnavailable) {
			t.Error(err)
		}
		time.Sleep(time.Duration(random.IntN(400)) * time.Millisecond) // leaves a core to a node that is starting
	}
}

func (c *crowd) acknowledge(list *[]string, name string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		*list = append(*list, name)
	}
}

func (c *crowd) fight(ctx context.Context, b *blog.Blog, slug, body, tag string) error {
	post, err := b.Get(ctx, slug)
	if err != nil {
		return err
	}
	s := swap{slug, post.Body, body}
	save := porcupine.Operation{Input: s, Call: c.now(), Output: won}
	post.Body, post.Tags = body, []string{tag}
	_, err = b.Save(ctx, post)
	save.Return = c.now()

	c.mu.Lock()
	defer c.mu.Unlock()
	if theirs, conflict := blog.Conflict(err); conflict && theirs != nil {
		save.Output, c.seen[theirs.Body], err = lost, true, nil
	} else if err != nil {
		save.Output, save.Return = unknown, math.MaxInt64 // it may yet apply
	} else {
		c.wins.Add(1)
	}
	c.saves, c.seen[s.old] = append(c.saves, save), true
	return err
}

func (c *crowd) now() int64 { return int64(time.Since(c.start)) }

// goesOn waits for some more saves to succeed.
func (c *crowd) goesOn(t *testing.T) {
	t.Helper()
	goal := c.wins.Load() + storagetest.Sized[int64](40, 300)
	faults.Eventually(t, func() error {
		if missing := goal - c.wins.Load(); missing > 0 {
			return fmt.Errorf("%d more saves should have succeeded", missing)
		}
		return nil
	})
}

// verify holds what the clients were told against what the blog has now.
func (c *crowd) verify(t *testing.T, b *blog.Blog) {
	var comments []string
	outcomes := map[any]int{}
	for _, post := range c.shared {
		post, err := b.Get(t.Context(), post.Slug)
		must(t, err)
		c.seen[post.Body] = true
		initial := swap{post.Slug, post.Body, post.Body}
		saves := []porcupine.Operation{{Input: initial, Call: c.now(), Output: won, Return: c.now()}}
		for _, save := range c.saves {
			if s := save.Input.(swap); s.slug == post.Slug {
				// A save that nobody saw has changed nothing, and would only slow the search.
				outcomes[save.Output]++
				if save.Output != unknown || c.seen[s.next] {
					saves = append(saves, save)
				}
			}
		}
		if result := porcupine.CheckOperationsTimeout(register, saves, faults.Patience); result != porcupine.Ok {
			t.Errorf("the saves to %s aren't linearizable (%s): %v", post.Slug, result, saves)
		}
		comments = append(comments, commentsOn(t, b, post)...)
	}
	for _, text := range c.comments {
		if !slices.Contains(comments, text) {
			t.Errorf("the comment %s is lost", text)
		}
	}
	slices.Sort(comments)
	if len(slices.Compact(slices.Clone(comments))) != len(comments) {
		t.Errorf("a comment is doubled among %q", comments)
	}
	if posts, err := b.GetAll(t.Context(), c.posts); err != nil || len(posts) != len(c.posts) {
		t.Errorf("%d of %d posts are there, %v", len(posts), len(c.posts), err)
	}
	t.Logf("%d saves won, %d lost and %d failed, beside %d new posts and %d comments",
		outcomes[won], outcomes[lost], outcomes[unknown], len(c.posts), len(c.comments))
}

func TestACassandraClusterOutlivesAnyOneNode(t *testing.T) {
	cluster := faults.Start(t, "cassandra-cluster")
	store := connect(t, "cluster", cluster.URL)
	info, err := store.Driver.Describe(t.Context())
	if err != nil || !strings.Contains(info.Durability, "quorum of 3") {
		t.Fatalf("got %+v, %v", info, err)
	}
	versions := history.Open(t.TempDir(), "ann")
	b, c := blog.New(store, "ann", versions), &crowd{start: time.Now(), seen: map[string]bool{}}
	for i := range 6 {
		post := storagetest.Post(fmt.Sprint("shared-", i), i)
		post.Body = ""
		faults.Eventually(t, func() error { _, err := b.Save(t.Context(), post); return err })
		c.shared = append(c.shared, post)
	}

	var blogs []*blog.Blog
	for range 16 {
		blogs = append(blogs, blog.New(connect(t, "cluster", cluster.URL), "ann", nil))
	}
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for i, b := range blogs {
		clients.Go(func() { c.write(ctx, t, i, b) })
	}
	c.goesOn(t)
	cluster.CrashNode(1)
	c.goesOn(t)
	cluster.Revive()
	faults.Eventually(t, func() error { return reachesAll(store.Address.Hosts[0]) })
	cluster.CrashNode(2)
	c.goesOn(t)
	stop()
	clients.Wait()
	faults.Eventually(t, func() error { return store.Recover(t.Context()) })
	c.verify(t, b)
	sound(t, store)

	cluster.CrashNode(3)
	post := storagetest.Post("kept", 0)
	_, err = b.Save(t.Context(), post)
	unavailable(t, store, err)
	t.Log("with two nodes down:", err)
	if kept, err := versions.Versions(post.ID); err != nil || len(kept) != 1 || kept[0].Post.Body != post.Body {
		t.Errorf("the history has %v, %v", kept, err)
	}
}

// reachesAll reads from every replica, by way of one node.
func reachesAll(node string) error {
	config := gocql.NewCluster(node)
	config.DisableInitialHostLookup, config.ProtoVersion, config.Consistency = true, 4, gocql.All
	config.Logger = log.New(io.Discard, "", 0)
	session, err := config.CreateSession()
	if err != nil {
		time.Sleep(time.Second)
		return err
	}
	defer session.Close()
	return session.Query("SELECT format FROM billet.blogs").Exec()
}
