package web

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// catalog is all that was public at one moment, without the posts' bodies, and the site's pages for that.
type catalog struct {
	// entries are newest first.
	entries      []*entry
	byID, bySlug map[string]*entry
	authors      profiles
	// formerSlugs gives the id of the post that once had a slug.
	formerSlugs map[string]string

	// pages are by file.
	pages map[string]*page
	// addresses changes when a link might lead elsewhere.
	addresses fingerprint
}

// readCatalog reads a store. known has the details from an earlier catalog, by id.
func (s *site) readCatalog(ctx context.Context, store *storage.Store, known map[string]details) (*catalog, error) {
	c := &catalog{byID: map[string]*entry{}, bySlug: map[string]*entry{}}
	guest := asGuest(store)
	admin := blog.NewAdmin(store)
	var fingerprints map[string]blog.Fingerprint
	var reads errgroup.Group
	reads.Go(func() error { return c.readHeads(ctx, guest) })
	reads.Go(func() (err error) {
		fingerprints, err = admin.Fingerprints(ctx)
		if err != nil {
			return err
		}
		c.formerSlugs, err = admin.Redirects(ctx)
		if err != nil {
			return err
		}
		c.authors, err = readProfiles(ctx, guest)
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}

	var changed []*entry
	for _, e := range c.entries {
		e.commented = fingerprints[e.ID].Commented
		e.Stamp = fingerprint(fingerprints[e.ID].Hash).with(string(e.Rev))
		if old := known[e.ID]; old.Stamp == e.Stamp {
			e.details = old
		} else {
			changed = append(changed, e)
		}
	}
	read := func(ctx context.Context, entries []*entry) error { return readDetails(ctx, guest, entries) }
	if err := inBatches(ctx, changed, read); err != nil {
		return nil, err
	}
	c.plan(s)
	return c, nil
}

func asGuest(store *storage.Store) *blog.Blog { return blog.New(store, "", nil) }

func (c *catalog) readHeads(ctx context.Context, guest *blog.Blog) error {
	for heads, err := range guest.Pages(ctx, blog.Filter{}, 1000) {
		if err != nil {
			return err
		}
		for _, head := range heads {
			if c.byID[head.ID] != nil { // one whose date changes meanwhile can come twice
				continue
			}
			e := &entry{Head: head}
			c.entries = append(c.entries, e)
			c.byID[e.ID] = e
			c.bySlug[e.Slug] = e
		}
	}
	return nil
}

func readDetails(ctx context.Context, guest *blog.Blog, entries []*entry) error {
	heads := headsOf(entries)
	posts, err := guest.GetAll(ctx, model.Slugs(heads))
	if err != nil {
		return err
	}
	origins, err := guest.Origins().Provenance(ctx, heads)
	if err != nil {
		return err
	}
	for i, e := range entries {
		e.Excerpt = excerpt(posts[e.Slug])
		e.Aliases = aliases(posts[e.Slug])
		e.Address = origins[i].Address
		for _, translation := range origins[i].Translations {
			e.Translations = append(e.Translations, translation.ID)
		}
	}
	return nil
}

func (c *catalog) detailsByID() map[string]details {
	byID := make(map[string]details, len(c.entries))
	for _, e := range c.entries {
		byID[e.ID] = e.details
	}
	return byID
}

// translations returns a post's other languages.
func (c *catalog) translations(e *entry) (others []*entry) {
	for _, id := range e.Translations {
		if other := c.byID[id]; other != nil && other != e {
			others = append(others, other)
		}
	}
	return others
}

// newest returns the revision of the newest post, or "" if there is none.
func (c *catalog) newest() model.Revision {
	if len(c.entries) == 0 {
		return ""
	}
	return c.entries[0].Rev
}

// has reports whether the catalog has these very versions of some posts.
func (c *catalog) has(entries []*entry) bool {
	for _, e := range entries {
		if own := c.byID[e.ID]; own == nil || own.Rev != e.Rev {
			return false
		}
	}
	return true
}

// inBatches shares out work, and stops at the first error.
func inBatches[T any](ctx context.Context, items []T, work func(context.Context, []T) error) error {
	const largestBatch = 50
	workers := runtime.GOMAXPROCS(0) + 2 // enough to keep the cores busy while some wait for the store
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for batch := range slices.Chunk(items, min(largestBatch, len(items)/workers+1)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, batch)
		})
	}
	return group.Wait()
}
