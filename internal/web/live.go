package web

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// catalogs keeps a server's catalog up with the store.
type catalogs struct {
	site    *site
	store   *storage.Store
	latest  atomic.Pointer[dated]
	reading singleflight.Group
}

type dated struct {
	*catalog
	at   time.Time
	life time.Duration
}

// current returns a catalog that is right about a file, and the posts which
// that shows. In a hurry it may be a sketch.
func (cs *catalogs) current(ctx context.Context, file string, hurry bool) (*catalog, map[string]model.Post, error) {
	recent := cs.site.emptyCatalog(nil)
	if d := cs.latest.Load(); d != nil && time.Since(d.at) < 2*d.life {
		if recent = d.catalog; time.Since(d.at) > d.life {
			cs.refreshSoon(ctx)
		}
		if posts, right, err := d.verify(ctx, file); right || err != nil {
			return d.catalog, posts, err
		}
	}
	if hurry {
		cs.refreshSoon(ctx)
		c, err := cs.site.sketch(ctx, blog.New(cs.store, "", nil), file)
		if err != nil {
			return nil, nil, err
		}
		c.directory = recent
		if posts, right, err := c.shown(ctx, file); right || err != nil || file == fileAt(searchPath) {
			return c, posts, err
		}
	}
	// The first reading may have begun before the change; the second can't have.
	for tries := 1; ; tries++ {
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case result := <-cs.refresh(ctx):
			if result.Err != nil {
				return nil, nil, result.Err
			}
		}
		d := cs.latest.Load()
		if posts, right, err := d.verify(ctx, file); right || err != nil || tries == 2 {
			return d.catalog, posts, err
		}
	}
}

// refreshSoon reads the catalog for those who come next. That takes every
// core, so it lets the visitor at hand be served first.
func (cs *catalogs) refreshSoon(ctx context.Context) {
	stale := cs.latest.Load()
	time.AfterFunc(50*time.Millisecond, func() {
		if cs.latest.Load() == stale {
			cs.refresh(ctx)
		}
	})
}

// refresh reads the catalog again, unless that is under way. It outlasts the request that began it.
func (cs *catalogs) refresh(ctx context.Context) <-chan singleflight.Result {
	return cs.reading.DoChan("", func() (any, error) {
		var known map[string]digest
		if d := cs.latest.Load(); d != nil {
			known = d.digests()
		}
		start := time.Now()
		c, err := cs.site.readCatalog(context.WithoutCancel(ctx), cs.store, known)
		if err == nil {
			// A large blog or a slow store is read less often, so that most time goes to visitors.
			cs.latest.Store(&dated{c, time.Now(), min(max(time.Second, 10*time.Since(start)), 30*time.Second)})
		}
		return c, err
	})
}

// verify asks the store whether the newest post, and those that a file shows, are as the catalog has them.
func (c *catalog) verify(ctx context.Context, file string) (posts map[string]model.Post, right bool, err error) {
	newest, err := c.blog.Page(ctx, blog.Filter{}, model.Cursor{}, 1)
	if err != nil {
		return nil, false, err
	}
	right = slices.EqualFunc(newest, c.entries[:min(1, len(c.entries))], func(h model.Head, e *entry) bool { return h.Rev == e.Rev })
	if c.pages[file] != nil {
		posts, unchanged, err := c.shown(ctx, file)
		return posts, right && unchanged, err
	}
	if slug, ok := slugAt(file); ok { // no post may have that slug, or have left it
		if _, err := c.blog.Get(ctx, slug); !errors.Is(err, storage.ErrNotFound) {
			return nil, false, err
		}
	}
	return nil, right, nil
}

// shown reads the posts that a file shows, and tells whether they are as the catalog has them.
func (c *catalog) shown(ctx context.Context, file string) (posts map[string]model.Post, right bool, err error) {
	p := c.pages[file]
	if p == nil {
		return nil, false, nil
	}
	posts, err = c.read(ctx, p.shows)
	return posts, !slices.ContainsFunc(p.shows, func(e *entry) bool { return posts[e.Slug].Rev != e.Rev }), err
}
