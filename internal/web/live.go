package web

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"billet/model"
	"billet/storage"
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

// current returns a catalog that is right about a file, and the posts which that shows.
func (cs *catalogs) current(ctx context.Context, file string) (*catalog, map[string]model.Post, error) {
	asked := time.Now()
	if d := cs.latest.Load(); d != nil && asked.Sub(d.at) < 2*d.life {
		if asked.Sub(d.at) > d.life {
			cs.refresh(ctx) // for those who come next
		}
		if posts, right, err := d.verify(ctx, file); right || err != nil {
			return d.catalog, posts, err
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
	newest, err := c.blog.Page(ctx, storage.Filter{}, model.Cursor{}, 1)
	if err != nil {
		return nil, false, err
	}
	right = slices.EqualFunc(newest, c.entries[:min(1, len(c.entries))], func(h model.Head, e *entry) bool { return h.Rev == e.Rev })
	if p := c.pages[file]; p != nil {
		posts, err = c.read(ctx, p.shows)
		return posts, right && !slices.ContainsFunc(p.shows, func(e *entry) bool { return posts[e.Slug].Rev != e.Rev }), err
	}
	if slug, ok := slugAt(file); ok {
		posts, err = c.blog.GetAll(ctx, []string{slug})
	}
	return posts, right && len(posts) == 0, err
}
