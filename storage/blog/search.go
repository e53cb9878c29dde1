package blog

import (
	"context"
	"slices"

	"billet/model"
	"billet/storage"
)

// Hit is a post that a search found.
type Hit struct {
	model.Head
	// Passage shows the match.
	Passage string
}

// Searcher searches the published posts. Where the store has no index it reads
// them, newest first and only as far as it must, and remembers them for the
// next query. So it serves one sitting: later changes need a new one.
type Searcher struct {
	blog *Blog
	// turn lets one query at a time use the rest.
	turn     chan struct{}
	remember bool
	read     []searched
	readAll  bool
}

type searched struct {
	post model.Post
	text string
}

// Searcher returns a Searcher for queries that follow each other as someone types.
func (b *Blog) Searcher() *Searcher {
	return &Searcher{blog: b, turn: make(chan struct{}, 1), remember: true}
}

// Search runs one query, and remembers nothing.
func (b *Blog) Search(ctx context.Context, q model.Query, after model.Cursor, limit int, found func(Hit)) error {
	s := b.Searcher()
	s.remember = false
	return s.Search(ctx, q, after, limit, found)
}

// Search calls found for up to limit matches after a place, newest first, as it finds them.
func (s *Searcher) Search(ctx context.Context, q model.Query, after model.Cursor, limit int, found func(Hit)) error {
	if q.IsEmpty() {
		return nil
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	index, indexed, err := s.blog.store.Index(ctx)
	if err != nil {
		return err
	}
	for more := true; more && limit > 0; {
		var posts []searched
		if indexed {
			posts, more, err = s.lookUp(ctx, index, q, after, min(limit, 200))
		} else {
			posts, more, err = s.scan(ctx, after)
		}
		if err != nil {
			return err
		}
		for _, p := range posts {
			if ctx.Err() != nil || limit == 0 {
				return ctx.Err()
			}
			// An index only proposes, so that results are the same on every store.
			if after = p.post.Cursor(); q.Matches(p.text) {
				found(Hit{p.post.Head, q.Passage(p.post.Body)})
				limit--
			}
		}
	}
	return nil
}

func (s *Searcher) lookUp(ctx context.Context, index storage.Indexer, q model.Query, after model.Cursor, limit int) ([]searched, bool, error) {
	slugs, err := index.Candidates(ctx, q.Prefixes(), after, limit)
	if err != nil {
		return nil, false, err
	}
	posts, err := s.load(ctx, slugs)
	return posts, len(slugs) == limit, err
}

// scan returns some of the posts after a place, from memory if it has them.
func (s *Searcher) scan(ctx context.Context, after model.Cursor) ([]searched, bool, error) {
	const step = 200
	next := 0
	if !after.IsZero() {
		var at bool
		next, at = slices.BinarySearchFunc(s.read, after, func(p searched, c model.Cursor) int { return p.post.Cursor().Compare(c) })
		if at {
			next++
		}
	}
	if next < len(s.read) || s.readAll {
		return s.read[next:], !s.readAll, nil
	}
	heads, err := s.blog.Page(ctx, Filter{}, after, step)
	if err != nil {
		return nil, false, err
	}
	posts, err := s.load(ctx, model.Slugs(heads))
	if err != nil {
		return nil, false, err
	}
	// A post whose date has changed since it was listed belongs to another page.
	posts = slices.DeleteFunc(posts, func(p searched) bool {
		return !slices.ContainsFunc(heads, func(h model.Head) bool { return h.Cursor() == p.post.Cursor() })
	})
	more := len(heads) == step && len(posts) > 0
	if s.remember && (after.IsZero() || next > 0 && s.read[next-1].post.Cursor() == after) {
		s.read, s.readAll = append(s.read, posts...), !more
	}
	return posts, more, nil
}

func (s *Searcher) load(ctx context.Context, slugs []string) ([]searched, error) {
	stored, err := s.blog.GetAll(ctx, slugs)
	var posts []searched
	for _, slug := range slugs {
		if post, ok := stored[slug]; ok && !post.Draft() {
			posts = append(posts, searched{post, post.SearchText()})
		}
	}
	return posts, err
}
