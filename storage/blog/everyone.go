package blog

import (
	"context"
	"maps"
	"slices"

	"billet/model"
	"billet/storage"
)

// What follows reads the posts of all authors, drafts too, from their lists.

func (s *blogStore) draftLists(ctx context.Context) ([]model.List, error) {
	sizes, err := s.Driver.Sizes(ctx, model.DraftLists)
	return slices.Sorted(maps.Keys(sizes)), err
}

func (s *blogStore) walkLists(ctx context.Context, lists []model.List, visit func(model.Head)) error {
	for _, list := range lists {
		r := storage.Range{Lists: []model.List{list}, Limit: storage.ScanSize}
		for more := true; more; {
			heads, err := s.Driver.Page(ctx, r)
			if err != nil {
				return err
			}
			for _, head := range heads {
				visit(head)
				r.From = head.Cursor()
			}
			more = len(heads) == r.Limit
		}
	}
	return nil
}

// walkHeads visits every post and draft.
func (s *blogStore) walkHeads(ctx context.Context, visit func(model.Head)) error {
	drafts, err := s.draftLists(ctx)
	if err != nil {
		return err
	}
	return s.walkLists(ctx, append(drafts, model.All), visit)
}

// CountPosts returns the number of posts and drafts.
func (ad Admin) CountPosts(ctx context.Context) (n int, _ error) {
	for _, prefix := range []string{string(model.All), model.DraftLists} {
		sizes, err := ad.store.Driver.Sizes(ctx, prefix)
		if err != nil {
			return 0, err
		}
		for _, size := range sizes {
			n += size
		}
	}
	return n, nil
}

// slugsByID tells where every post is.
func (s *blogStore) slugsByID(ctx context.Context) (map[string]string, error) {
	slugs := map[string]string{}
	err := s.walkHeads(ctx, func(head model.Head) { slugs[head.ID] = head.Slug })
	return slugs, err
}
