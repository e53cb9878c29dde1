package web

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"billet/internal/postfile"
	"billet/internal/web/markup"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// batch is how many posts are read, and held, at a time.
const batch = 50

// workers is enough to keep the cores busy while some wait for the store.
func workers() int { return runtime.GOMAXPROCS(0) + 2 }

// catalog is what was public at one moment, without the posts' texts.
type catalog struct {
	*site
	blog *blog.Blog
	// entries are newest first.
	entries      []*entry
	byID, bySlug map[string]*entry
	authors      map[string]model.Author
	// leftSlugs gives the id of the post that once had a slug.
	leftSlugs map[string]string

	// pages are by file.
	pages map[string]*page
	// addresses changes when a link might lead elsewhere.
	addresses stamp
	// directory is where links are looked up. Only for a sketch is it another catalog.
	directory *catalog
}

// entry is a published post.
type entry struct {
	model.Head
	digest
	commented bool
	// row is how lists show it, once one has.
	row     string
	rowErr  error
	rowOnce sync.Once
}

// digest is what other pages need of a post beyond its head. It is kept from
// one catalog to the next, so that only the posts that changed are read.
type digest struct {
	Stamp   stamp
	Excerpt string
	// Address and Aliases are where it was on its old site.
	Address string
	Aliases []string
	// Translations are ids alone, as some may be drafts.
	Translations []string
}

func (s *site) emptyCatalog(b *blog.Blog) *catalog {
	c := &catalog{
		site: s, blog: b, authors: map[string]model.Author{},
		byID: map[string]*entry{}, bySlug: map[string]*entry{}, pages: map[string]*page{},
	}
	c.directory = c
	return c
}

// readCatalog reads a store. known has the digests of an earlier catalog, by id.
func (s *site) readCatalog(ctx context.Context, store *storage.Store, known map[string]digest) (*catalog, error) {
	c := s.emptyCatalog(blog.New(store, "", nil))
	var outlines map[string]blog.Fingerprint
	var reads errgroup.Group
	reads.Go(func() error { return c.readHeads(ctx) })
	reads.Go(func() (err error) {
		if outlines, err = blog.NewAdmin(store).Fingerprints(ctx); err != nil {
			return err
		}
		if c.leftSlugs, err = blog.NewAdmin(store).Redirects(ctx); err != nil {
			return err
		}
		return c.readAuthors(ctx)
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}

	var changed []*entry
	for _, e := range c.entries {
		e.Stamp, e.commented = stamp(outlines[e.ID].Hash).with(string(e.Rev)), outlines[e.ID].Commented
		if old := known[e.ID]; old.Stamp == e.Stamp {
			e.digest = old
		} else {
			changed = append(changed, e)
		}
	}
	if err := inBatches(ctx, changed, c.readDigests); err != nil {
		return nil, err
	}
	c.plan()
	return c, nil
}

func (c *catalog) readHeads(ctx context.Context) error {
	for heads, err := range c.blog.Pages(ctx, blog.Filter{}, 1000) {
		if err != nil {
			return err
		}
		c.enter(heads)
	}
	return nil
}

func (c *catalog) enter(heads []model.Head) {
	for _, head := range heads {
		if c.byID[head.ID] == nil { // one whose date changes meanwhile can come twice
			e := &entry{Head: head}
			c.entries, c.byID[e.ID], c.bySlug[e.Slug] = append(c.entries, e), e, e
		}
	}
}

func (c *catalog) readAuthors(ctx context.Context) error {
	profiles, err := c.blog.People().List(ctx)
	for _, p := range profiles {
		c.authors[p.Handle] = model.Author{Handle: p.Handle, Name: p.Name, Bio: p.Bio}
	}
	return err
}

func (c *catalog) readDigests(ctx context.Context, entries []*entry) error {
	heads := make([]model.Head, len(entries))
	for i, e := range entries {
		heads[i] = e.Head
	}
	posts, err := c.blog.GetAll(ctx, model.Slugs(heads))
	if err != nil {
		return err
	}
	pasts, err := c.blog.Origins().Provenance(ctx, heads)
	for i, e := range entries {
		post := posts[e.Slug]
		e.Excerpt, e.Address = excerpt(post), pasts[i].Address
		for _, t := range pasts[i].Translations {
			e.Translations = append(e.Translations, t.ID)
		}
		e.Aliases = postfile.Extra(post, "aliases", "redirect_from", "url", "permalink")
	}
	return err
}

func excerpt(post model.Post) string { return markup.Excerpt(cmp.Or(post.Summary, post.Body)) }

// read returns those of the posts that are still published, by slug.
func (c *catalog) read(ctx context.Context, entries []*entry) (map[string]model.Post, error) {
	slugs := make([]string, len(entries))
	for i, e := range entries {
		slugs[i] = e.Slug
	}
	slices.Sort(slugs)
	return c.blog.GetAll(ctx, slices.Compact(slugs))
}

func (c *catalog) digests() map[string]digest {
	digests := make(map[string]digest, len(c.entries))
	for _, e := range c.entries {
		digests[e.ID] = e.digest
	}
	return digests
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

// inBatches shares out work, and stops at the first error.
func inBatches[T any](ctx context.Context, items []T, work func(context.Context, []T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers())
	for some := range slices.Chunk(items, min(batch, len(items)/workers()+1)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, some)
		})
	}
	return group.Wait()
}
