package compare

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/driver/sqlite"
	"billet/storage/storagetest"
)

var must = storagetest.Must

// forgetful is a store whose pages lack their last post.
type forgetful struct{ storage.Driver }

func (d forgetful) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	heads, err := d.Driver.Page(ctx, r)
	return heads[:max(0, len(heads)-1)], err
}

var engines = storage.Engines{
	sqlite.Engine,
	memory.Engine,
	{Schemes: []string{"forgetful"}, Connect: func(context.Context, storage.Address) (storage.Driver, error) {
		return forgetful{memory.New()}, nil
	}},
}

func open(t *testing.T, urls ...string) (stores []*storage.Store) {
	for _, url := range urls {
		store, err := engines.Open(t.Context(), url[:6], url, blog.Recover)
		must(t, err)
		t.Cleanup(func() { _ = store.Close() })
		stores = append(stores, store)
	}
	return stores
}

var brief = Workload{Mix: "mixed", Posts: 40, Clients: 3, Duration: 200 * time.Millisecond, Seed: 1}

func TestEveryStoreGetsTheSameWork(t *testing.T) {
	stores := open(t, "sqlite:"+filepath.Join(t.TempDir(), "a.db"), "memory:")
	anns, secret := blog.New(stores[0], "ann", nil), storagetest.Post("secret", 0)
	secret.Status = model.Draft
	_, err := anns.AddAll(t.Context(), []model.Post{storagetest.Post("real", 0, "x"), secret})
	must(t, err)
	own := brief
	own.Own = anns
	if corpus, _ := own.corpus(t.Context()); len(corpus) != 1 {
		t.Errorf("the corpus is %v", corpus)
	}
	for _, w := range []Workload{brief, own} {
		result, err := Run(t.Context(), engines, stores, w, nil)
		if err != nil || len(result.Differences) > 0 || result.Checked < 50 {
			t.Fatalf("got %v after %d answers, %v", result.Differences, result.Checked, err)
		}
		for _, o := range result.Operations {
			a, b := o.Figures[0], o.Figures[1]
			if a.Samples == 0 || a.Samples != b.Samples || a.Errors+b.Errors > 0 || a.Samples < 1000 && a.P99 != 0 {
				t.Errorf("%s: got %+v and %+v", o.Name, a, b)
			}
		}
	}
}

func TestAWrongAnswerIsShown(t *testing.T) {
	result, err := Run(t.Context(), engines, open(t, "memory:", "forgetful:"), brief, nil)
	if err != nil || !strings.Contains(result.Verdict(), "first page: memory has") {
		t.Errorf("got %s, %v", result.Verdict(), err)
	}
}

func TestOnlyAbandonedScratchBlogsAreCleared(t *testing.T) {
	parent := open(t, "sqlite:"+filepath.Join(t.TempDir(), "a.db"))[0]
	live, dead := newLease(), newLease()
	dead.Host, dead.Renewed = "elsewhere", time.Now().Add(-time.Hour)
	blogs := map[string]lease{
		"main":                        dead,
		"other":                       dead,
		scratchPrefix + model.NewID(): live,
		scratchPrefix + model.NewID(): dead,
	}
	posts := func(name string, add ...model.Post) int {
		store, err := sibling(engines, parent, name)
		must(t, err)
		defer store.Close()
		_, err = blog.New(store, "ann", nil).AddAll(t.Context(), add)
		must(t, err)
		n, _, err := blog.New(store, "ann", nil).Count(t.Context(), blog.Filter{})
		must(t, err)
		return n
	}
	for name, l := range blogs {
		posts(name, storagetest.Post("a", 0))
		_, err := parent.Driver.PutRows(t.Context(), []storage.RowWrite{leases.At("", name).Put(l)})
		must(t, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	var own string
	_, err := Run(ctx, engines, []*storage.Store{parent}, brief, func(r Result) {
		if r.Phase == "Measuring" {
			all, _ := leases.All(ctx, parent.Driver, "")
			isNew := func(l storage.Item[lease]) bool {
				_, old := blogs[l.Key]
				return !old
			}
			own = all[slices.IndexFunc(all, isNew)].Key
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || posts(own) != 0 {
		t.Errorf("after a cancel: %v, and %d posts", err, posts(own))
	}
	for name, l := range blogs {
		if cleared := l == dead && strings.HasPrefix(name, scratchPrefix); cleared != (posts(name) == 0) {
			t.Errorf("%s has %d posts", name, posts(name))
		}
	}
}

func TestNoWinnerWithinTheNoise(t *testing.T) {
	rounds := func(times ...time.Duration) []time.Duration { return slices.Repeat(times, 5) }
	if beats(rounds(100, 200), rounds(200, 100)) || beats(rounds(100, 100), rounds(102, 103)) ||
		beats(rounds(1), rounds(9)) ||
		!beats(rounds(100, 200), rounds(150, 300)) {
		t.Error("the sign test is wrong")
	}
}
