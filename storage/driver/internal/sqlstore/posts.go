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
	insertPost  = "INSERT INTO posts (" + postColumns + ", blog) VALUES (" + marks(len(kit.PostColumns)+1) + ")"
)

// GetPosts implements storage.Driver.
func (s *Store) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	args := append(padded(slugs), s.Blog)
	posts := make(map[string]model.Post, len(slugs))
	fields := make(kit.Fields, len(kit.PostColumns))
	query := "SELECT " + postColumns + " FROM posts WHERE slug IN (" + marks(len(args)-1) + ") AND blog = ?"
	return posts, s.Read(ctx, query, args, fields.Targets(), func() error {
		post, err := fields.Post()
		posts[post.Slug] = post
		return err
	})
}

// PutPosts implements storage.Driver.
func (s *Store) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	index, _ := storage.Each(ctx, writes, func(_ context.Context, w storage.PostWrite) (func(*Tx, int64) error, error) {
		if s.Index == nil || w.New == nil {
			return func(*Tx, int64) error { return nil }, nil
		}
		return s.Index(w.New), nil
	})
	applied := make([]bool, len(writes))
	return applied, s.Write(ctx, func(tx *Tx) (err error) {
		growth := map[model.List]int{}
		for i, w := range writes {
			if applied[i] = true; w.Old != nil {
				applied[i], err = s.remove(tx, *w.Old, growth)
			}
			if applied[i] && w.New != nil && err == nil {
				applied[i], err = s.insert(tx, *w.New, index[i], growth)
			}
			if err != nil {
				return err
			}
		}
		// In one order, so that two transactions can't each wait for the other.
		for _, list := range slices.Sorted(maps.Keys(growth)) {
			if growth[list] != 0 && err == nil {
				_, err = tx.Exec("INSERT INTO lists (blog, list, size) VALUES (?, ?, ?) "+s.AddOnConflict("size"), s.Blog, string(list), growth[list])
			}
		}
		return err
	})
}

func (s *Store) remove(tx *Tx, old model.Head, growth map[model.List]int) (bool, error) {
	if found, err := tx.Changes("DELETE FROM posts WHERE blog = ? AND slug = ? AND rev = ?", s.Blog, old.Slug, string(old.Rev)); !found {
		return false, err
	}
	for _, list := range old.Lists() {
		listed, err := tx.Changes("DELETE FROM listings WHERE blog = ? AND list = ? AND place = ?", s.Blog, string(list), kit.SortKey(old.Cursor()))
		if err != nil {
			return false, err
		}
		if listed {
			growth[list]--
		}
	}
	return true, nil
}

func (s *Store) insert(tx *Tx, post model.Post, index func(*Tx, int64) error, growth map[model.List]int) (bool, error) {
	result, err := tx.Exec(insertPost, append(kit.PostFields(post).Values(), s.Blog)...)
	if s.IsDuplicate(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	row, err := result.LastInsertId()
	if err != nil {
		return false, err
	}
	place := kit.SortKey(post.Cursor())
	for _, list := range post.Lists() {
		if _, err := tx.Exec("REPLACE INTO listings (blog, list, place, post) VALUES (?, ?, ?, ?)", s.Blog, string(list), place, row); err != nil {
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
		if page = kit.Merge(r, append(page, heads...)); err != nil || len(heads) < r.Limit || len(page) == r.Limit {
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
	query := "SELECT " + headColumns + " FROM (SELECT post FROM listings WHERE list IN (" + marks(len(lists)) +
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
func (s *Store) ScanPosts(ctx context.Context, token string) (versions []storage.Version[string], next string, err error) {
	var v storage.Version[string]
	const query = "SELECT slug, rev FROM posts WHERE blog = ? AND slug > ? ORDER BY slug LIMIT ?"
	err = s.Read(ctx, query, []any{s.Blog, token, storage.ScanSize}, []any{&v.Key, &v.Rev}, func() error {
		if versions = append(versions, v); len(versions) == storage.ScanSize {
			next = v.Key
		}
		return nil
	})
	return versions, next, err
}
