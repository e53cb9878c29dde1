package web

import (
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// planner plans the page that a visitor asks for, by querying the store. Which
// posts a page shows or leads to is read afresh, so none of them is withdrawn.
// Only what takes long to read, and so may lag, is cached.
type planner struct {
	guest   *blog.Blog
	authors cached[profiles]
	tags    cached[tagCounts]
	pagings memo[pagingKey, *cached[paging]]
	// These spare reading and rendering the same version of a post for each visitor.
	excerpts memo[version, string]
	rows     memo[rowKey, *entry]
	// catalog is for what no query can answer.
	catalog cached[*catalog]
}

// version names a post as it was at one time.
type version struct {
	id  string
	rev model.Revision
}

func versionOf(head model.Head) version { return version{head.ID, head.Rev} }

func newPlanner(s *site, store *storage.Store) *planner {
	p := &planner{guest: asGuest(store)}
	p.authors.read = func(ctx context.Context) (profiles, error) { return readProfiles(ctx, p.guest) }
	p.tags.read = p.readTags
	p.catalog.read = func(ctx context.Context) (*catalog, error) {
		var known map[string]details
		if last := p.catalog.last.Load(); last != nil {
			known = last.value.detailsByID()
		}
		return s.readCatalog(ctx, store, known)
	}
	return p
}

// planned is a page with all that it needs to be rendered. Its page is nil if there is none.
type planned struct {
	page    *page
	authors profiles
	// posts has the bodies, if the page needs them, by slug.
	posts map[string]model.Post
}

// plan returns the page that a build would write to a file.
func (p *planner) plan(ctx context.Context, file string) (planned, error) {
	found, err := p.query(ctx, file)
	if err != nil || found.page != nil {
		return found, err
	}
	return p.fromCatalog(ctx, file)
}

func (p *planner) query(ctx context.Context, file string) (planned, error) {
	if slug, ok := slugAt(file); ok {
		return p.post(ctx, slug)
	}
	switch file {
	case styleFile:
		return planned{page: stylePage()}, nil
	case fileAt(tagsPath):
		return p.tagIndex(ctx)
	}
	listPath, number := listAt(file)
	l, found, err := p.findList(ctx, listPath)
	switch {
	case err != nil || !found:
		return planned{}, err
	case file == fileAt(pagePath(l.path, number)):
		return p.listPage(ctx, l, number)
	case file == l.path+feedFile && l.hasFeed:
		return p.feed(ctx, l)
	}
	return planned{}, nil
}

func (p *planner) post(ctx context.Context, slug string) (planned, error) {
	posts, err := p.guest.GetAll(ctx, []string{slug})
	post, found := posts[slug]
	if err != nil || !found {
		return planned{}, err
	}
	heads := []model.Head{post.Head}
	authors, err := p.authorsOf(ctx, heads)
	if err != nil {
		return planned{}, err
	}
	origins, err := p.guest.Origins().Provenance(ctx, heads)
	if err != nil {
		return planned{}, err
	}
	others, err := p.related(ctx, post.Head, origins[0])
	if err != nil {
		return planned{}, err
	}
	e := p.newEntry(post)
	e.Address = origins[0].Address // where its relative links start from
	return planned{postPage(e, others), authors, posts}, nil
}

func (p *planner) related(ctx context.Context, post model.Head, origin blog.Provenance) (related, error) {
	newer, err := p.guest.PageBefore(ctx, blog.Filter{}, post.Cursor(), 1)
	if err != nil {
		return related{}, err
	}
	older, err := p.guest.Page(ctx, blog.Filter{}, post.Cursor(), 1)
	if err != nil {
		return related{}, err
	}
	translations, err := p.guest.Origins().Translations(ctx, origin)
	if err != nil {
		return related{}, err
	}
	var others related
	if len(newer) > 0 {
		others.newer = &entry{Head: newer[0]}
	}
	if len(older) > 0 {
		others.older = &entry{Head: older[0]}
	}
	for _, head := range translations {
		if head.ID != post.ID {
			others.translations = append(others.translations, &entry{Head: head})
		}
	}
	return others, nil
}

func (p *planner) newEntry(post model.Post) *entry {
	e := &entry{Head: post.Head}
	e.Excerpt = p.excerpts.getOrMake(versionOf(post.Head), func() string { return excerpt(post) })
	return e
}

// authorsOf returns all the profiles, among them those of some posts' owners.
func (p *planner) authorsOf(ctx context.Context, heads []model.Head) (profiles, error) {
	return p.authors.get(ctx, func(known profiles) bool {
		isUnknown := func(head model.Head) bool { return known[head.Owner].Handle == "" }
		return !slices.ContainsFunc(heads, isUnknown)
	})
}

// newest returns the revision of a list's first post, or "". Most changes to a blog change
// that, so it is a cheap way to learn that something cached is out of date.
func (p *planner) newest(ctx context.Context, filter blog.Filter) (model.Revision, error) {
	heads, err := p.guest.Page(ctx, filter, model.Cursor{}, 1)
	if len(heads) == 0 {
		return "", err
	}
	return heads[0].Rev, err
}
