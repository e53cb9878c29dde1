package neo4j

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, "neo4j")) }

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "neo4j-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, d := open(t)
	storagetest.Must(t, d.exec(t.Context(), "MATCH (blog:Blog {key: $blog}) SET blog.format = blog.format + 1", args{}))
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownDatabaseIsRefused(t *testing.T) {
	_, _, err := (storage.Engines{Engine}).Probe(t.Context(), "", storagetest.Server(t, "neo4j")+"/nowhere")
	if !errors.Is(err, storage.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestPostsAndTagsAreAGraph(t *testing.T) {
	store, d := open(t)
	for slug, tags := range map[string][]string{"a": {"Tea", "go"}, "b": {"tea"}, "c": {"milk"}} {
		_, err := blog.New(store, "ann", nil).Save(t.Context(), storagetest.Post(slug, 0, tags...))
		storagetest.Must(t, err)
	}
	const related = "MATCH (:Post {key: $blog + 'a'})-[:ON]->(tag:Tag)<-[:ON]-(other:Post) " +
		"RETURN tag.name + ' ' + other.slug"
	if got, err := run[string](t.Context(), d, related, args{}); !slices.Equal(got, []string{"tea b"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestASaveKeepsWhatOthersHaveAddedToAPost(t *testing.T) {
	store, d := open(t)
	ctx, b := t.Context(), blog.New(store, "ann", nil)
	post, err := b.Save(ctx, storagetest.Post("a", 0, "tea"))
	storagetest.Must(t, err)
	const add = "MATCH (post:Post {key: $blog + 'a'}) SET post.stars = 5 CREATE (post)-[:CITES]->(post)"
	storagetest.Must(t, d.exec(ctx, add, args{}))
	post.Tags = nil
	_, err = b.Save(ctx, post)
	storagetest.Must(t, err)
	const find = "MATCH (post:Post {key: $blog + 'a'})-[:CITES]->() WHERE post.tags IS NULL RETURN post.stars"
	if got, err := run[int](ctx, d, find, args{}); !slices.Equal(got, []int{5}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func open(tb testing.TB) (*storage.Store, *driver) {
	store := storagetest.Open(tb, Engine, storagetest.Server(tb, "neo4j"))
	d, err := connect(tb.Context(), store.Address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return store, d.(*driver)
}
