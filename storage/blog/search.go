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
// next query. It doesn't see later changes to those posts; a new Searcher does.
type Searcher struct {
	blog *Blog
	// turn lets one query at a time use the fields below.
	turn     chan struct{}
	remember bool
	read     []searchedPost
	readAll  bool
}

type searchedPost struct {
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

// Search calls found for up to limit matches after a cursor, newest first, as it finds them.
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
		var posts []searchedPost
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
			after = p.post.Cursor()
			// An index only names candidates. Each is matched here, so that results are the same on every store.
			if q.Matches(p.text) {
				found(Hit{p.post.Head, q.Passage(p.post.Body)})
				limit--
			}
		}
	}
	return nil
}

func (s *Searcher) lookUp(
	ctx context.Context, index storage.Indexer, q model.Query, after model.Cursor, limit int,
) ([]searchedPost, bool, error) {
	slugs, err := index.Candidates(ctx, q.Prefixes(), after, limit)
	if err != nil {
		return nil, false, err
	}
	posts, err := s.load(ctx, slugs)
	return posts, len(slugs) == limit, err
}

// scan returns some of the posts after a cursor, from memory if it has them, and whether there may be more.
func (s *Searcher) scan(ctx context.Context, after model.Cursor) ([]searchedPost, bool, error) {
	const step = 200
	next := s.indexAfter(after)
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
	posts = slices.DeleteFunc(posts, func(p searchedPost) bool {
		return !slices.ContainsFunc(heads, func(h model.Head) bool { return h.Cursor() == p.post.Cursor() })
	})
	more := len(heads) == step && len(posts) > 0
	followsRead := after.IsZero() || (next > 0 && s.read[next-1].post.Cursor() == after)
	if s.remember && followsRead {
		s.read = append(s.read, posts...)
		s.readAll = !more
	}
	return posts, more, nil
}

// indexAfter returns the index of the first remembered post after a cursor.
func (s *Searcher) indexAfter(after model.Cursor) int {
	if after.IsZero() {
		return 0
	}
	compare := func(p searchedPost, c model.Cursor) int { return p.post.Cursor().Compare(c) }
	i, found := slices.BinarySearchFunc(s.read, after, compare)
	if found {
		return i + 1
	}
	return i
}

func (s *Searcher) load(ctx context.Context, slugs []string) ([]searchedPost, error) {
	stored, err := s.blog.GetAll(ctx, slugs)
	var posts []searchedPost
	for _, slug := range slugs {
		if post, ok := stored[slug]; ok && !post.Draft() {
			posts = append(posts, searchedPost{post, post.SearchText()})
		}
	}
	return posts, err
}
