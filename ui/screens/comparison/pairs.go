package comparison

import (
	"context"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/text"
	"billet/ui/widgets/list"
)

// pair is a post or a tag, as each of two stores has it.
type pair struct {
	// cells are empty where a store lacks it.
	cells   [2]string
	differs bool
	tag     string
	head    model.Head
}

// askBoth asks each store in turn, so that neither's time includes the other's.
func askBoth[T any](blogs [2]*blog.Blog, ask func(*blog.Blog) (T, error)) (answers [2]T, err error) {
	for side, b := range blogs {
		answers[side], err = ask(b)
		if err != nil {
			return answers, err
		}
	}
	return answers, nil
}

// fetchTags returns all tags as one page.
func fetchTags(blogs [2]*blog.Blog) list.Fetch[pair] {
	return func(ctx context.Context, _ list.PageRequest[pair]) ([]pair, error) {
		tags, err := askBoth(blogs, func(b *blog.Blog) ([]model.Tag, error) { return b.Tags(ctx) })
		if err != nil {
			return nil, err
		}
		return pairTags(tags), nil
	}
}

func pairTags(tags [2][]model.Tag) (pairs []pair) {
	indexOf := map[string]int{}
	for side := range tags {
		for _, tag := range tags[side] {
			if _, ok := indexOf[tag.Name]; !ok {
				indexOf[tag.Name] = len(pairs)
				pairs = append(pairs, pair{tag: tag.Name})
			}
			p := &pairs[indexOf[tag.Name]]
			p.cells[side] = "#" + tag.Name + "  " + text.Number(tag.Count)
			p.differs = p.cells[0] != p.cells[1]
		}
	}
	return pairs
}

func fetchPosts(blogs [2]*blog.Blog, filter blog.Filter) list.Fetch[pair] {
	return func(ctx context.Context, page list.PageRequest[pair]) ([]pair, error) {
		var after model.Cursor
		if page.After != nil {
			after = page.After.head.Cursor()
		}
		read := func(b *blog.Blog) ([]model.Head, error) { return b.Page(ctx, filter, after, page.Limit) }
		heads, err := askBoth(blogs, read)
		if err != nil {
			return nil, err
		}
		pairs := pairPosts(heads[0], heads[1], page.Limit)
		return pairs, fillInRedated(ctx, blogs, pairs)
	}
}

// pairPosts merges two pages, up to a limit that neither page falls short of unless it is the last.
func pairPosts(left, right []model.Head, limit int) (pairs []pair) {
	for len(left)+len(right) > 0 && len(pairs) < limit {
		var p pair
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].Cursor().Compare(right[0].Cursor()) < 0:
			p = pair{head: left[0], cells: [2]string{postCell(left[0]), ""}, differs: true}
			left = left[1:]
		case len(left) == 0 || left[0].Cursor().Compare(right[0].Cursor()) > 0:
			p = pair{head: right[0], cells: [2]string{"", postCell(right[0])}, differs: true}
			right = right[1:]
		default:
			p = pair{head: right[0], cells: [2]string{postCell(left[0]), postCell(right[0])}}
			p.differs = left[0].Rev != right[0].Rev || left[0].Title != right[0].Title
			left, right = left[1:], right[1:]
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func postCell(head model.Head) string { return head.Date.Format("2006-01-02  ") + head.Name() }

// fillInRedated tells a post that a store lacks from one that it has under another date.
func fillInRedated(ctx context.Context, blogs [2]*blog.Blog, pairs []pair) error {
	for side, b := range blogs {
		var slugs []string
		for _, p := range pairs {
			if p.cells[side] == "" {
				slugs = append(slugs, p.head.Slug)
			}
		}
		posts, err := b.GetAll(ctx, slugs)
		if err != nil {
			return err
		}
		for i, p := range pairs {
			if post, ok := posts[p.head.Slug]; ok && p.cells[side] == "" {
				pairs[i].cells[side] = postCell(post.Head)
			}
		}
	}
	return nil
}
