package web

import (
	"context"
	"math/bits"

	"billet/model"
	"billet/storage/blog"
)

// readPage returns the posts on a numbered page of a list, and how many pages the list has.
// A store pages by cursor, so the cursor for each page's number is cached.
func (p *planner) readPage(ctx context.Context, l source, number int) (_ []model.Head, pages int, _ error) {
	known, err := p.pagingUpTo(ctx, l, number)
	if err != nil || number > len(known.cursors) {
		return nil, 0, err
	}
	// One more post tells whether there is a next page, even if the count lags.
	heads, err := p.guest.Page(ctx, l.filter, known.cursors[number-1], pageSize+1)
	if len(heads) <= pageSize {
		return heads, number, err
	}
	return heads[:pageSize], max(known.pages, number+1), err
}

// paging is how a list divides into pages.
type paging struct {
	// newest is the revision of the list's first post when this was read.
	newest model.Revision
	pages  int
	// cursors has one for each of the first pages.
	cursors []model.Cursor
}

type pagingKey struct {
	listPath string
	depth    int
}

// pagingUpTo returns a list's paging, with a cursor for the numbered page if there is such a page.
func (p *planner) pagingUpTo(ctx context.Context, l source, number int) (paging, error) {
	newest, err := p.newest(ctx, l.filter)
	if err != nil || newest == "" {
		return paging{}, err
	}
	toDepth := func(depth int) (paging, error) {
		read := func(ctx context.Context) (paging, error) { return p.readPaging(ctx, l.filter, depth) }
		cache := p.pagings.getOrMake(pagingKey{l.path, depth}, func() *cached[paging] {
			return &cached[paging]{read: read}
		})
		return cache.get(ctx, func(known paging) bool { return known.newest == newest })
	}
	counted, err := toDepth(1)
	pastTheEnd := number > counted.pages+1 // the list may have grown a little since it was counted
	if err != nil || number == 1 || pastTheEnd {
		return counted, err
	}
	// Rounding up to a power of two lets those who page through a list share a few readings.
	return toDepth(1 << bits.Len(uint(number-1)))
}

func (p *planner) readPaging(ctx context.Context, filter blog.Filter, depth int) (paging, error) {
	newest, err := p.newest(ctx, filter)
	if err != nil {
		return paging{}, err
	}
	count, _, err := p.guest.Count(ctx, filter)
	if err != nil {
		return paging{}, err
	}
	cursors, err := p.readCursors(ctx, filter, depth)
	return paging{newest, pagesFor(count), cursors}, err
}

func (p *planner) readCursors(ctx context.Context, filter blog.Filter, depth int) ([]model.Cursor, error) {
	const pagesAtOnce = 50
	cursors := []model.Cursor{{}}
	for len(cursors) < depth {
		wanted := min(depth-len(cursors), pagesAtOnce) * pageSize
		heads, err := p.guest.Page(ctx, filter, cursors[len(cursors)-1], wanted)
		if err != nil {
			return nil, err
		}
		for last := pageSize - 1; last < len(heads); last += pageSize {
			cursors = append(cursors, heads[last].Cursor())
		}
		if len(heads) < wanted {
			break
		}
	}
	return cursors, nil
}
