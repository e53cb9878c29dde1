package list

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// Pager loads a long list a page at a time. What it has stays until there is something new.
type Pager[T any] struct {
	Items []T
	// More says that the last page was full.
	More bool
	// Err is why the last page couldn't be read.
	Err error

	fetch Fetch[T]
	task  screen.Task
}

// Fetch reads one page, off the loop.
type Fetch[T any] func(context.Context, PageRequest[T]) ([]T, error)

// PageRequest says which page is wanted.
type PageRequest[T any] struct {
	// After is the item before the page, or nil for the first page.
	After *T
	Limit int
	// Show may be given the part of the page that has been found so far.
	Show func([]T)
}

// PageLoaded is a Pager's reply, which its screen passes to Apply.
type PageLoaded[T any] struct {
	Items []T
	Err   error
	// First says that the page starts the list, and Partial that the rest of it is still to come.
	First, Partial bool

	before []T
	limit  int
}

// Load starts the list again.
func (p *Pager[T]) Load(fetch Fetch[T], limit int) screen.Cmd {
	p.fetch = fetch
	return p.read(screen.Awaited, nil, limit)
}

// Refresh is Load for when nobody waits for it.
func (p *Pager[T]) Refresh(fetch Fetch[T], limit int) screen.Cmd {
	p.fetch = fetch
	return p.read(screen.Background, nil, limit)
}

// LoadMore asks for the next page, unless there is none or it is on its way.
func (p *Pager[T]) LoadMore(limit int) screen.Cmd {
	if !p.More || p.Err != nil || p.Busy() {
		return nil
	}
	return p.read(screen.Awaited, p.Items, limit)
}

func (p *Pager[T]) read(kind screen.ReadKind, before []T, limit int) screen.Cmd {
	fetch := p.fetch
	request := PageRequest[T]{Limit: limit}
	if len(before) > 0 {
		request.After = new(before[len(before)-1])
	}
	return p.task.Stream(kind, func(ctx context.Context, report func(tea.Msg)) tea.Msg {
		page := PageLoaded[T]{First: len(before) == 0, before: before, limit: limit}
		request.Show = func(items []T) {
			part := page
			part.Items = items
			part.Partial = true
			report(part)
		}
		page.Items, page.Err = fetch(ctx, request)
		return page
	})
}

// Apply takes a page in. One that failed altogether leaves the items as they were.
func (p *Pager[T]) Apply(page PageLoaded[T]) {
	p.Err = page.Err
	if page.Err != nil && len(page.Items) == 0 {
		return
	}
	p.Items = slices.Concat(page.before, page.Items)
	if !page.Partial {
		p.More = len(page.Items) >= page.limit
	}
}

// Busy reports whether a page is on its way.
func (p *Pager[T]) Busy() bool { return p.task.Busy() }

// Cancel drops the page that is on its way.
func (p *Pager[T]) Cancel() { p.task.Cancel() }

// Clear empties the list, and nothing more is loaded until the next Load.
func (p *Pager[T]) Clear() {
	p.Cancel()
	*p = Pager[T]{}
}
