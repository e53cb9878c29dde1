package blog

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
)

// Filter chooses posts. The zero Filter chooses all published ones.
type Filter struct {
	// Tags must all be on a post, or with AnyTag one of them.
	Tags   []string
	AnyTag bool
	Lang   string
	// Owners narrows the posts to theirs.
	Owners []string
	// Drafts chooses the author's own drafts instead.
	Drafts bool
}

// lists returns the lists that hold every chosen post, and whether they hold no others.
func (f Filter) lists(me string) (lists []model.List, exact bool) {
	conditions := len(f.Tags)
	if f.Lang != "" {
		conditions++
	}
	if len(f.Owners) > 0 {
		conditions++
	}
	switch {
	case f.Drafts:
		return []model.List{model.DraftsOf(me)}, conditions == 0
	case len(f.Tags) > 0 && !f.AnyTag:
		lists = append(lists, model.Tagged(f.Tags[0]))
	case len(f.Tags) > 0:
		for _, tag := range f.Tags {
			lists = append(lists, model.Tagged(tag))
		}
	case len(f.Owners) > 0:
		for _, owner := range f.Owners {
			lists = append(lists, model.PostsOf(owner))
		}
	case f.Lang != "":
		lists = append(lists, model.InLanguage(f.Lang))
	default:
		lists = append(lists, model.All)
	}
	return lists, conditions <= 1
}

func (f Filter) matches(h model.Head) bool {
	inLanguage := f.Lang == "" || strings.EqualFold(f.Lang, h.Lang)
	byOwner := len(f.Owners) == 0 || slices.Contains(f.Owners, h.Owner)
	return f.matchesTags(h) && inLanguage && byOwner
}

func (f Filter) matchesTags(h model.Head) bool {
	if f.AnyTag && len(f.Tags) > 0 {
		return slices.ContainsFunc(f.Tags, h.HasTag)
	}
	lacks := func(tag string) bool { return !h.HasTag(tag) }
	return !slices.ContainsFunc(f.Tags, lacks)
}

// Page returns up to limit posts after a cursor, newest first. Fewer means
// that there are no more.
func (b *Blog) Page(ctx context.Context, f Filter, after model.Cursor, limit int) ([]model.Head, error) {
	return b.page(ctx, f, storage.Range{From: after, Limit: limit})
}

// PageBefore returns up to limit posts before a cursor, the nearest first.
func (b *Blog) PageBefore(ctx context.Context, f Filter, before model.Cursor, limit int) ([]model.Head, error) {
	if before.IsZero() {
		return nil, nil
	}
	return b.page(ctx, f, storage.Range{From: before, Newer: true, Limit: limit})
}

func (b *Blog) page(ctx context.Context, f Filter, r storage.Range) ([]model.Head, error) {
	lists, exact := f.lists(b.me)
	r.Lists = lists
	if exact {
		return b.driver.Page(ctx, r)
	}
	limit := r.Limit
	var chosen []model.Head
	for {
		heads, err := b.driver.Page(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			r.From = head.Cursor()
			if f.matches(head) && len(chosen) < limit {
				chosen = append(chosen, head)
			}
		}
		if len(chosen) >= limit || len(heads) < r.Limit {
			return chosen, nil
		}
		r.Limit = max(limit, 200) // not every post matches, so read further at a time
	}
}

// Pages yields all chosen posts, newest first, a page at a time.
func (b *Blog) Pages(ctx context.Context, f Filter, size int) iter.Seq2[[]model.Head, error] {
	return func(yield func([]model.Head, error) bool) {
		var after model.Cursor
		for {
			heads, err := b.Page(ctx, f, after, size)
			if err != nil {
				yield(heads, err)
				return
			}
			if len(heads) == 0 {
				return
			}
			wanted := yield(heads, nil)
			if !wanted || len(heads) < size {
				return
			}
			after = heads[len(heads)-1].Cursor()
		}
	}
}

// Count returns the number of chosen posts, if a list's size tells it.
func (b *Blog) Count(ctx context.Context, f Filter) (n int, known bool, err error) {
	lists, exact := f.lists(b.me)
	if !exact || len(lists) > 1 {
		return 0, false, nil
	}
	sizes, err := b.driver.Sizes(ctx, string(lists[0]))
	return sizes[lists[0]], err == nil, err
}

// Tags returns every tag of a published post, the most used first.
func (b *Blog) Tags(ctx context.Context) ([]model.Tag, error) {
	return b.listSizes(ctx, model.TagLists)
}

// Languages returns the languages of the published posts, the most used first.
func (b *Blog) Languages(ctx context.Context) ([]model.Tag, error) {
	return b.listSizes(ctx, model.LangLists)
}

func (b *Blog) listSizes(ctx context.Context, prefix string) ([]model.Tag, error) {
	sizes, err := b.driver.Sizes(ctx, prefix)
	tags := make([]model.Tag, 0, len(sizes))
	for list, size := range sizes {
		tags = append(tags, model.Tag{Name: strings.TrimPrefix(string(list), prefix), Count: size})
	}
	slices.SortFunc(tags, func(a, b model.Tag) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return tags, err
}
