package web

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"billet/internal/postfile"
	"billet/internal/web/markup"
	"billet/model"
	"billet/storage/blog"
)

const pageSize = 20

// page says what one file of the site shows, and how to render it. A build
// plans every page from the catalog; the server plans one at a time, by query.
type page struct {
	path string
	// shows are the posts on it, and needsBodies says that it has them in full.
	shows       []*entry
	needsBodies bool
	// movedTo is set if it is only a redirect.
	movedTo *entry
	render  func(*job) ([]byte, error)
	// fingerprint is set only by the catalog.
	fingerprint fingerprint
}

// entry is a published post, without its body.
type entry struct {
	model.Head
	details
	commented bool
	// row is its HTML in a list, which is rendered once.
	row     string
	rowErr  error
	rowOnce sync.Once
}

// details is what pages need of a post beyond its head. The catalog keeps them
// from one reading to the next, so that only the posts that changed are read.
type details struct {
	// Stamp is the post's fingerprint, under the name that it has in a ledger.
	Stamp   fingerprint
	Excerpt string
	// Address and Aliases are where it was on its old site.
	Address string
	Aliases []string
	// Translations are ids alone, as some may be drafts.
	Translations []string
}

func excerpt(post model.Post) string { return markup.Excerpt(cmp.Or(post.Summary, post.Body)) }

func aliases(post model.Post) []string {
	return postfile.Extra(post, "aliases", "redirect_from", "url", "permalink")
}

func headsOf(entries []*entry) []model.Head {
	heads := make([]model.Head, len(entries))
	for i, e := range entries {
		heads[i] = e.Head
	}
	return heads
}

// readPosts returns those of the posts that are still published, by slug.
func readPosts(ctx context.Context, guest *blog.Blog, entries []*entry) (map[string]model.Post, error) {
	slugs := model.Slugs(headsOf(entries))
	slices.Sort(slugs)
	return guest.GetAll(ctx, slices.Compact(slugs))
}

// profiles has what is public of each author, by handle.
type profiles map[string]model.Author

func readProfiles(ctx context.Context, guest *blog.Blog) (profiles, error) {
	people, err := guest.People().List(ctx)
	public := make(profiles, len(people))
	for _, person := range people {
		public[person.Handle] = model.Author{Handle: person.Handle, Name: person.Name, Bio: person.Bio}
	}
	return public, err
}

func (p profiles) name(owner string) string { return cmp.Or(p[owner].Name, owner) }

// list is the posts of the whole blog, or of one tag, author or byline.
type list struct {
	path, heading, about string
	hasFeed              bool
}

func mainList() list { return list{hasFeed: true} }

func tagList(tag string) list {
	return list{path: tagPath(tag), heading: model.TagKey(tag), hasFeed: true}
}

func authorList(owner string, authors profiles) list {
	return list{path: authorPath(owner), heading: authors.name(owner), about: authors[owner].Bio}
}

func bylineList(name string) list { return list{path: bylinePath(name), heading: name} }

func pagesFor(posts int) int { return max(1, (posts+pageSize-1)/pageSize) }

// listPage is one of a list's pages, which are numbered from 1.
func listPage(l list, number, pages int, shows []*entry) *page {
	render := func(j *job) ([]byte, error) { return j.list(l, number, pages) }
	return &page{path: pagePath(l.path, number), shows: shows, render: render}
}

// feedPage has posts in full for the main list, and as summaries for a tag.
func feedPage(l list, shows []*entry) *page {
	render := func(j *job) ([]byte, error) { return j.feed(l) }
	return &page{path: l.path + feedFile, shows: shows, needsBodies: l == mainList(), render: render}
}

// related are the posts that a post's page leads to. A neighbour is nil at the end of the blog.
type related struct {
	newer, older *entry
	translations []*entry
}

func postPage(e *entry, others related) *page {
	render := func(j *job) ([]byte, error) { return j.post(e, others) }
	return &page{path: postPath(e.Slug), shows: []*entry{e}, needsBodies: true, render: render}
}

func tagsPage(tags []model.Tag) *page {
	return &page{path: tagsPath, render: func(j *job) ([]byte, error) { return j.tags(tags) }}
}

func stylePage() *page {
	return &page{path: styleFile, render: func(j *job) ([]byte, error) { return []byte(j.css), nil }}
}
