package web

import (
	"context"
	"errors"
	"slices"

	"billet/storage"
	"billet/storage/blog"
)

// fromCatalog returns a page that only the whole blog can tell: the sitemap, an
// old address, or a byline's list, for which stores keep no index.
func (p *planner) fromCatalog(ctx context.Context, file string) (planned, error) {
	renamed, err := p.renamedFrom(ctx, file)
	if err != nil {
		return planned{}, err
	}
	c, err := p.catalogWith(ctx, renamed)
	if err != nil || c.pages[file] == nil {
		return planned{}, err
	}
	found, current, err := p.check(ctx, c, file)
	if err != nil || current {
		return found, err
	}
	neverGoodEnough := func(*catalog) bool { return false }
	c, err = p.catalog.get(ctx, neverGoodEnough)
	if err != nil || c.pages[file] == nil {
		return planned{}, err
	}
	found, _, err = p.check(ctx, c, file) // this catalog is younger than the request
	return found, err
}

// renamedFrom returns the post, if any, whose page was at a file before its slug changed.
func (p *planner) renamedFrom(ctx context.Context, file string) ([]*entry, error) {
	slug, ok := slugAt(file)
	if !ok {
		return nil, nil
	}
	post, err := p.guest.Get(ctx, slug)
	if errors.Is(err, storage.ErrNotFound) {
		return nil, nil
	}
	return []*entry{{Head: post.Head}}, err
}

// catalogWith returns a catalog that has the blog's newest post, and these versions of some others.
func (p *planner) catalogWith(ctx context.Context, entries []*entry) (*catalog, error) {
	newest, err := p.newest(ctx, blog.Filter{})
	if err != nil {
		return nil, err
	}
	return p.catalog.get(ctx, func(c *catalog) bool { return c.newest() == newest && c.has(entries) })
}

// check reads the posts on one of the catalog's pages, and reports whether they are still as it has them.
func (p *planner) check(ctx context.Context, c *catalog, file string) (found planned, current bool, err error) {
	found = planned{page: c.pages[file], authors: c.authors}
	if file == sitemapFile { // it names every post, so they are counted instead
		count, _, err := p.guest.Count(ctx, blog.Filter{})
		return found, count == len(c.entries), err
	}
	found.posts, err = readPosts(ctx, p.guest, found.page.shows)
	changed := func(e *entry) bool { return found.posts[e.Slug].Rev != e.Rev }
	return found, !slices.ContainsFunc(found.page.shows, changed), err
}
