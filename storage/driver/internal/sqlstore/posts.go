package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

var (
	headColumns = strings.Join(kit.HeadColumns, ", ")
	postColumns = strings.Join(kit.PostColumns, ", ")
	insertPost  = "INSERT INTO posts (" + postColumns + ", blog) VALUES (" + placeholders(len(kit.PostColumns)+1) + ")"
)

const (
	deletePost    = "DELETE FROM posts WHERE blog = ? AND slug = ? AND rev = ?"
	insertListing = "REPLACE INTO listings (blog, list, place, post) VALUES (?, ?, ?, ?)"
	deleteListing = "DELETE FROM listings WHERE blog = ? AND list = ? AND place = ?"
)

// indexer puts a post in the search index, given its row number.
type indexer func(tx *Tx, row int64) error

// GetPosts implements storage.Driver.
func (s *Store) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	args := append(padded(slugs), s.Blog)
	posts := make(map[string]model.Post, len(slugs))
	fields := make(kit.Fields, len(kit.PostColumns))
	query := "SELECT " + postColumns + " FROM posts WHERE slug IN (" + placeholders(len(args)-1) + ") AND blog = ?"
	return posts, s.Read(ctx, query, args, fields.Targets(), func() error {
		post, err := fields.Post()
		posts[post.Slug] = post
		return err
	})
}

// PutPosts implements storage.Driver.
func (s *Store) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	// Splitting the texts into words takes time, so it is done in parallel and before the transaction.
	indexers, _ := storage.Each(ctx, writes, func(_ context.Context, w storage.PostWrite) (indexer, error) {
		if s.Index == nil || w.New == nil {
			return func(*Tx, int64) error { return nil }, nil
		}
		return s.Index(w.New), nil
	})
	applied := make([]bool, len(writes))
	return applied, s.Write(ctx, func(tx *Tx) (err error) {
		growth := map[model.List]int{}
		for i, w := range writes {
			applied[i], err = s.putPost(tx, w, indexers[i], growth)
			if err != nil {
				return err
			}
		}
		return s.growLists(tx, growth)
	})
}

// putPost makes one write, and counts in growth how it changes the size of each list.
func (s *Store) putPost(tx *Tx, w storage.PostWrite, index indexer, growth map[model.List]int) (bool, error) {
	if w.Old != nil {
		removed, err := s.remove(tx, *w.Old, growth)
		if !removed || err != nil {
			return false, err
		}
	}
	if w.New == nil {
		return true, nil
	}
	return s.insert(tx, *w.New, index, growth)
}

func (s *Store) growLists(tx *Tx, growth map[model.List]int) error {
	query := "INSERT INTO lists (blog, list, size) VALUES (?, ?, ?) " + s.AddOnConflict("size")
	// In one order, so that two transactions can't each wait for the other.
	for _, list := range slices.Sorted(maps.Keys(growth)) {
		if growth[list] == 0 {
			continue
		}
		if _, err := tx.Exec(query, s.Blog, string(list), growth[list]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) remove(tx *Tx, old model.Head, growth map[model.List]int) (bool, error) {
	found, err := tx.Changes(deletePost, s.Blog, old.Slug, string(old.Rev))
	if !found {
		return false, err
	}
	for _, list := range old.Lists() {
		listed, err := tx.Changes(deleteListing, s.Blog, string(list), kit.SortKey(old.Cursor()))
		if err != nil {
			return false, err
		}
		if listed {
			growth[list]--
		}
	}
	return true, nil
}

func (s *Store) insert(tx *Tx, post model.Post, index indexer, growth map[model.List]int) (bool, error) {
	result, err := tx.Exec(insertPost, append(kit.PostFields(post).Values(), s.Blog)...)
	if s.IsDuplicate(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	row, err := result.LastInsertId()
	if err != nil {
		return false, err
	}
	sortKey := kit.SortKey(post.Cursor())
	for _, list := range post.Lists() {
		if _, err := tx.Exec(insertListing, s.Blog, string(list), sortKey, row); err != nil {
			return false, err
		}
		growth[list]++
	}
	return true, index(tx, row)
}

// Page implements storage.Driver.
func (s *Store) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	if len(r.Lists) > 1 && !s.StopsEarly {
		return kit.PageEach(ctx, r, func(ctx context.Context, list model.List) ([]model.Head, error) {
			return s.listed(ctx, storage.Range{Lists: []model.List{list}, From: r.From, Newer: r.Newer, Limit: r.Limit})
		})
	}
	// A post on several of the lists comes once from each, and leaves the page short.
	var page []model.Head
	for {
		heads, err := s.listed(ctx, r)
		page = kit.Merge(r, append(page, heads...))
		if err != nil || len(heads) < r.Limit || len(page) == r.Limit {
			return page, err
		}
		r.From = page[len(page)-1].Cursor()
	}
}

func (s *Store) listed(ctx context.Context, r storage.Range) ([]model.Head, error) {
	beyond, order := ">", " ORDER BY place"
	if r.Newer {
		beyond, order = "<", " ORDER BY place DESC"
	}
	lists := padded(r.Lists)
	query := "SELECT " + headColumns + " FROM (SELECT post FROM listings WHERE list IN (" + placeholders(len(lists)) +
		") AND blog = ? AND place " + beyond + " ?" + order + " LIMIT ?) AS page JOIN posts ON n = post"
	heads := make([]model.Head, 0, min(r.Limit, 100))
	fields := make(kit.Fields, len(kit.HeadColumns))
	err := s.Read(ctx, query, append(lists, s.Blog, kit.StartSortKey(r), r.Limit), fields.Targets(), func() error {
		head, err := fields.Head()
		heads = append(heads, head)
		return err
	})
	return heads, err
}

// Sizes implements storage.Driver.
func (s *Store) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	sizes := map[model.List]int{}
	var list string
	var size int
	const query = "SELECT list, size FROM lists WHERE blog = ? AND list >= ? AND list < ? AND size > 0"
	return sizes, s.Read(ctx, query, []any{s.Blog, prefix, kit.PrefixEnd(prefix)}, []any{&list, &size}, func() error {
		sizes[model.List(list)] = size
		return nil
	})
}

// ScanPosts implements storage.Driver.
func (s *Store) ScanPosts(
	ctx context.Context, token string,
) (versions []storage.Version[string], next string, err error) {
	var v storage.Version[string]
	const query = "SELECT slug, rev FROM posts WHERE blog = ? AND slug > ? ORDER BY slug LIMIT ?"
	err = s.Read(ctx, query, []any{s.Blog, token, storage.ScanSize}, []any{&v.Key, &v.Rev}, func() error {
		versions = append(versions, v)
		if len(versions) == storage.ScanSize {
			next = v.Key
		}
		return nil
	})
	return versions, next, err
}
