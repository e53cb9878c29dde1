package couchdb

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-kivik/kivik/v4"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

type post struct {
	envelope
	document.Post
}

func postID(slug string) string { return "post:" + slug }

func (d *driver) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	ids := make([]string, len(slugs))
	for i, slug := range slugs {
		ids[i] = postID(slug)
	}
	found, err := documents[document.Post](ctx, d.posts, query{"keys": ids})
	posts, damage := document.Posts(found)
	return posts, cmp.Or(err, damage)
}

func (d *driver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	changes := make([]change, len(writes))
	for i, w := range writes {
		changes[i] = change{id: postID(w.Slug()), old: w.OldRev()}
		if w.New != nil {
			changes[i].next = func(e envelope) any { return post{e, document.FromPost(*w.New)} }
		}
	}
	applied, err := d.swap(ctx, d.posts, changes)
	if slices.Contains(applied, true) {
		// Views catch up when they are read. After an import that would take the
		// first reader past its deadline, so each writer does its share.
		_ = d.posts.Query(ctx, designID, "revisions", kivik.Param("limit", 0)).Close()
	}
	return applied, err
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	end := kit.PrefixEnd("")
	if r.Newer {
		end = ""
	}
	return kit.PageEach(ctx, r, func(ctx context.Context, list model.List) ([]model.Head, error) {
		results := d.posts.Query(ctx, designID, "lists", kivik.Params(query{
			"startkey":   []string{string(list), kit.StartSortKey(r)},
			"endkey":     []string{string(list), end},
			"descending": r.Newer,
			"limit":      r.Limit + 1, // a view's range includes its start
		}))
		found, err := collect(results, func(head *document.Head) error { return results.ScanValue(head) })
		heads, damage := document.Heads(found)
		heads = slices.DeleteFunc(heads, func(head model.Head) bool { return head.Cursor() == r.From })
		return heads, cmp.Or(err, damage)
	})
}

func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	params := kivik.Params(query{"startkey": prefix, "endkey": kit.PrefixEnd(prefix), "group": true})
	results := d.posts.Query(ctx, designID, "sizes", params)
	sizes, err := collect(results, func(s *document.Size) error { return scanPair(results, &s.List, &s.Size) })
	return document.Sizes(sizes), err
}

func (d *driver) ScanPosts(ctx context.Context, token string) ([]storage.Version[string], string, error) {
	return scan(ctx, d.posts, token, document.Slug)
}
