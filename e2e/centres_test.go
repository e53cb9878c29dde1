package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"billet/e2e/faults"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

const races = 20

func TestCassandraInTwoDataCentres(t *testing.T) {
	cluster := faults.Start(t, "cassandra-centres")
	east := connect(t, "east", cluster.URL+"?dc=east")
	west := connect(t, "west", cluster.URL+"?dc=west")
	both := []*storage.Store{east, west}
	for _, store := range both { // a node that has just started may be too slow
		faults.Eventually(t, func() error {
			_, err := blog.New(store, "ann", nil).Save(t.Context(), storagetest.Post(model.NewID(), 0))
			return err
		})
	}

	t.Run("racing saves have one winner, which both see", func(t *testing.T) {
		for round := range races {
			raceSaves(t, both, fmt.Sprint("post-", round))
		}
		sound(t, east)
		sound(t, west)
	})
	t.Run("racing writes of a row have one winner", func(t *testing.T) {
		for round := range races {
			raceRows(t, both, storage.RowKey{Family: "test", Key: fmt.Sprint(round)})
		}
	})
	t.Run("the copies in both count", func(t *testing.T) {
		info, err := east.Driver.Describe(t.Context())
		if err != nil || !strings.Contains(info.Durability, "quorum of 2 in 2 data centres") {
			t.Errorf("got %+v, %v", info, err)
		}
	})
	t.Run("neither takes a save alone", func(t *testing.T) {
		cluster.CrashNode(2)
		_, err := blog.New(east, "ann", nil).Save(t.Context(), storagetest.Post("alone", 0))
		unavailable(t, east, err)
	})
}

// raceSaves has each store save its own change to one version of a post.
func raceSaves(t *testing.T, stores []*storage.Store, slug string) {
	t.Helper()
	first, err := blog.New(stores[0], "ann", nil).Save(t.Context(), storagetest.Post(slug, 0))
	must(t, err)
	names, err := storage.Each(t.Context(), stores, func(ctx context.Context, store *storage.Store) (string, error) {
		post := first
		post.Body, post.Tags = store.Name, []string{slug + store.Name}
		_, err := blog.New(store, "ann", nil).Save(ctx, post)
		if errors.Is(err, storage.ErrConflict) {
			return "", nil
		}
		return store.Name, err
	})
	must(t, err)
	winners := slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if len(winners) != 1 {
		t.Errorf("%s: the winners are %q", slug, winners)
		return
	}
	for _, store := range stores {
		post, err := blog.New(store, "ann", nil).Get(t.Context(), slug)
		if err != nil || post.Body != winners[0] {
			t.Errorf("%s won, but %s reads %q, %v", winners[0], store.Name, post.Body, err)
		}
		tag := storage.Range{Lists: []model.List{model.List(model.TagLists + slug + winners[0])}, Limit: 2}
		heads, err := store.Driver.Page(t.Context(), tag)
		if err != nil || len(heads) != 1 {
			t.Errorf("%s won, but %s lists %v, %v", winners[0], store.Name, heads, err)
		}
	}
}

// raceRows has each store create the same row.
func raceRows(t *testing.T, stores []*storage.Store, key storage.RowKey) {
	t.Helper()
	applied, err := storage.Each(t.Context(), stores, func(ctx context.Context, store *storage.Store) ([]bool, error) {
		return store.Driver.PutRows(ctx, []storage.RowWrite{{Row: storage.Row{RowKey: key, Rev: model.NewRevision()}}})
	})
	must(t, err)
	if applied[0][0] == applied[1][0] {
		t.Errorf("row %s: applied is %v", key.Key, applied)
	}
}
