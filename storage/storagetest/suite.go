// Package storagetest is the conformance suite: what every store promises, as
// tests that each driver passes against a real server.
package storagetest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Server returns the URL that scripts/servers printed for a server. Without
// one the test is skipped, or fails if make test has asked for them all.
func Server(tb testing.TB, name string) string {
	tb.Helper()
	for line := range strings.Lines(os.Getenv("BILLET_TEST_SERVERS")) {
		if url, ok := strings.CutPrefix(strings.TrimSpace(line), name+" "); ok {
			return url
		}
	}
	if os.Getenv("BILLET_TEST_REQUIRE_SERVERS") != "" {
		tb.Fatalf("the server %s isn't running", name)
	}
	tb.Skipf("needs the server %s, which make test starts", name)
	return ""
}

var blogOption = regexp.MustCompile(`([?&])blog=[^&]*`)

// FreshBlog returns the URL of a blog that the store has never held.
func FreshBlog(tb testing.TB, url string) string {
	tb.Helper()
	option := "blog=test-" + model.NewID()
	switch {
	case blogOption.MatchString(url):
		return blogOption.ReplaceAllString(url, "${1}"+option)
	case strings.Contains(url, "?"):
		return url + "&" + option
	}
	return url + "?" + option
}

// Open returns a new blog on a server, and removes it after the test.
func Open(tb testing.TB, engine storage.Engine, url string) *storage.Store {
	tb.Helper()
	store, err := storage.Engines{engine}.Open(tb.Context(), "test", FreshBlog(tb, url), blog.Recover)
	Must(tb, err)
	tb.Cleanup(func() { Must(tb, errors.Join(store.Driver.Drop(context.Background()), store.Close())) })
	return store
}

// Run tests a driver on the server at url.
func Run(t *testing.T, engine storage.Engine, url string) {
	t.Run("looking for a blog creates none", func(t *testing.T) { lookingCreatesNothing(t, engine, url) })
	for _, group := range [][]promise{
		postPromises, listPromises, racePromises, cutPromises, editPromises,
		rowPromises, peoplePromises, withdrawalPromises, randomPromises,
	} {
		for _, p := range group {
			t.Run(p.name, func(t *testing.T) {
				f := &fixture{T: t, ctx: t.Context(), engine: engine, url: url, wire: &wire{}}
				f.store = Open(t, f.wire.tap(engine), url)
				f.blog = blog.New(f.store, "ann", nil)
				p.test(f)
			})
		}
	}
}

type promise struct {
	name string
	test func(*fixture)
}

// fixture is an empty blog, and the author ann.
type fixture struct {
	*testing.T
	ctx    context.Context //nolint:containedctx // the test's own
	engine storage.Engine
	url    string
	wire   *wire
	store  *storage.Store
	blog   *blog.Blog
}

// Must ends the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

var noon = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)

// Post returns a published post dated some hours before a fixed noon.
func Post(slug string, hoursAgo int, tags ...string) model.Post {
	post := model.NewPost()
	post.Slug, post.Title, post.Body, post.Tags = slug, "On "+slug, "Text of "+slug, tags
	post.Date, post.Status = noon.Add(-time.Duration(hoursAgo)*time.Hour), model.Published
	return post
}

func (f *fixture) must(err error) { f.Helper(); Must(f, err) }

func (f *fixture) fails(err, kind error) *storage.Error {
	f.Helper()
	failure, ok := errors.AsType[*storage.Error](err)
	if !ok || !errors.Is(err, kind) || failure.Store != "test" || failure.Next == "" {
		f.Fatalf("got %v, want %q with the store's name and a next step", err, kind)
	}
	return failure
}

func (f *fixture) save(post model.Post) model.Post {
	f.Helper()
	saved, err := f.blog.Save(f.ctx, post)
	f.must(err)
	return saved
}

func (f *fixture) addAll(posts []model.Post) {
	f.Helper()
	results, err := f.blog.AddAll(f.ctx, posts)
	f.must(err)
	for _, result := range results {
		f.must(result.Err)
	}
}

func (f *fixture) get(slug string) model.Post {
	f.Helper()
	post, err := f.blog.Get(f.ctx, slug)
	f.must(err)
	return post
}

// heads pages through a whole list.
func (f *fixture) heads(filter blog.Filter, pageSize int) (all []model.Head) {
	f.Helper()
	for heads, err := range f.blog.Pages(f.ctx, filter, pageSize) {
		f.must(err)
		all = append(all, heads...)
	}
	return all
}

func (f *fixture) lists(filter blog.Filter, want ...string) {
	f.Helper()
	if got := model.Slugs(f.heads(filter, 3)); !slices.Equal(got, want) {
		f.Fatalf("%+v lists %q, want %q", filter, got, want)
	}
}

// counts checks the tag list, written as in "go:2 tea:1".
func (f *fixture) counts(want string) {
	f.Helper()
	tags, err := f.blog.Tags(f.ctx)
	f.must(err)
	var got []string
	for _, tag := range tags {
		got = append(got, fmt.Sprintf("%s:%d", tag.Name, tag.Count))
	}
	equal(f, strings.Join(got, " "), want)
}

func equal[T comparable](f *fixture, got, want T) {
	f.Helper()
	if got != want {
		f.Fatalf("got %.300v, want %.300v", got, want)
	}
}

func tagged(tags ...string) blog.Filter { return blog.Filter{Tags: tags} }

var (
	published = blog.Filter{}
	drafts    = blog.Filter{Drafts: true}
)

// Sized returns full under make faults, and otherwise short.
func Sized[T any](short, full T) T {
	if os.Getenv("BILLET_FAULTS") != "" {
		return full
	}
	return short
}
