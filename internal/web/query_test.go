package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

var searchLink = regexp.MustCompile(` <a href="[./]+search/">Search</a>`)

// servesTheBuild checks that the server has each file of a fresh build, but for the link to its search.
func (v visitor) servesTheBuild() {
	v.Helper()
	v.build()
	for name, want := range v.files() {
		if name == ledgerFile || name == missingFile {
			continue
		}
		if strings.Contains(want, `http-equiv="refresh"`) {
			v.get("/"+escaped(name), http.StatusMovedPermanently)
		} else if got := searchLink.ReplaceAllString(v.page("/"+escaped(name)), ""); got != want {
			v.Fatalf("%s is served as\n%s\nand built as\n%s", name, got, want)
		}
	}
}

// drawBlog publishes posts whose slugs and titles have the word "item" and a number of three digits.
func drawBlog(r *rapid.T, f *fixture) []model.Post {
	f.site.BaseURL = "https://example.org/"
	posts := make([]model.Post, rapid.SampledFrom([]int{1, 3, pageSize, pageSize + 1, 2*pageSize + 1}).Draw(r, "posts"))
	for i := range posts {
		tag := rapid.SampledFrom([]string{"Go", "go", "F#", "two words"}).Draw(r, "tag")
		post := storagetest.Post(fmt.Sprintf("item%03d", i), rapid.IntRange(0, 9).Draw(r, "hours ago"), tag)
		post.Byline = rapid.SampledFrom([]string{"", "Jo Bloggs"}).Draw(r, "byline")
		post.Body = rapid.SampledFrom([]string{"Soup.", "[a](/tags/go/) [b](/nowhere/)"}).Draw(r, "body")
		post.Extra = fmt.Sprintf("aliases: [/old/%d/]\n", i)
		posts[i] = f.save(post)
	}
	other := posts[len(posts)-1]
	origin := blog.Origin{Translations: []blog.Translation{{ID: other.ID, Slug: other.Slug}}}
	f.must(f.blog.Origins().Put(f.Context(), []storage.RowWrite{f.blog.Origins().At(posts[0].ID, "").Put(origin)}))
	return posts
}

func TestAnyBlogIsServedAsItIsBuilt(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := newFixture(t)
		drawBlog(r, f)
		f.serve().servesTheBuild()
	})
}

func TestAWithdrawnPostIsAtOnceOnNoPage(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := newFixture(t)
		withdrawn := rapid.SampledFrom(drawBlog(r, f)).Draw(r, "withdrawn")
		v := f.serve()
		v.servesTheBuild() // which fills every cache
		f.unpublish(withdrawn.Slug)
		// In any order, as one page may bring a cache up to date for the next.
		for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(f.files()))).Draw(r, "order") {
			w := v.ask(httptest.NewRequest(http.MethodGet, "/"+escaped(name), nil))
			if strings.Contains(w.Header().Get("Location")+w.Body.String(), withdrawn.Slug) {
				r.Fatalf("%s gives away %s", name, withdrawn.Slug)
			}
		}
	})
}

func TestANewPostMovesEveryPageOnAtOnce(t *testing.T) {
	f := newFixture(t)
	f.site.BaseURL = "https://example.org/"
	for i := range 4 * pageSize {
		f.publish(fmt.Sprint("p", i), i+1, "Soup.", "go")
	}
	v := f.serve()
	v.servesTheBuild()
	f.publish("new", 0, "Tea.", "go", "F#")
	v.servesTheBuild()
}

func TestAnEmptyBlogHasAFrontPageAndAFeed(t *testing.T) {
	f := newFixture(t)
	f.site.BaseURL = "https://example.org/"
	f.serve().servesTheBuild()
}

func TestDeepPagesNeedNoCatalog(t *testing.T) {
	f := newFixture(t)
	const pages = 53 // more than one query reads the cursors of
	for i := range pages * pageSize {
		f.publish(fmt.Sprint("p", i), i, "Soup.")
	}
	hold := held{f.store.Driver, make(chan struct{})}
	defer close(hold.letGo)
	f.store.Driver = hold
	v := f.serve()
	for _, number := range []int{pages, 2, 51, 52} {
		first, last := (number-1)*pageSize, number*pageSize-1
		f.has(v.page("/"+pagePath("", number)),
			fmt.Sprintf(">On p%d<", first), fmt.Sprintf(">On p%d<", last), fmt.Sprint(number, " of ", pages))
	}
}
