package storagetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

var randomPromises = []promise{{"random operations agree with a plain map", func(f *fixture) {
	random := rand.New(rand.NewPCG(2, 7))
	slugs, tags := []string{"a", "a-b", "b", "c", "d", "é", "題"}, []string{"x", "X", "y", "z", "é"}
	posts := map[string]model.Post{}

	for step := range 150 {
		slug := slugs[random.IntN(len(slugs))]
		old, exists := posts[slug]
		post := Post(slug, random.IntN(3), tags[random.IntN(len(tags))], tags[random.IntN(len(tags))])
		post.Body = fmt.Sprint("step ", step)
		if random.IntN(4) == 0 {
			post.Status = model.Draft
		}
		var want error
		switch action := random.IntN(10); {
		case !exists:
		case action < 2:
			f.must(f.blog.Delete(f.ctx, old.Head))
			delete(posts, slug)
			continue
		case action == 2:
			want = storage.ErrExists
		case action == 3:
			post.ID, post.Rev, want = old.ID, model.NewRevision(), storage.ErrConflict
		case action < 7:
			post.ID, post.Rev, post.Slug = old.ID, old.Rev, slugs[random.IntN(len(slugs))]
			if _, taken := posts[post.Slug]; taken && post.Slug != slug {
				want = storage.ErrExists
			}
		default:
			post.ID, post.Rev = old.ID, old.Rev
		}
		saved, err := f.blog.Replace(f.ctx, slug, post)
		if want != nil {
			f.fails(err, want)
		} else {
			f.must(err)
			delete(posts, slug)
			posts[saved.Slug] = saved
			equal(f, f.get(saved.Slug).Body, post.Body)
		}

		filter := []blog.Filter{published, drafts, tagged("x"), tagged("é"), tagged("x", "y")}[step%5]
		var chosen []model.Head
		for post := range maps.Values(posts) {
			lacksTag := slices.ContainsFunc(filter.Tags, func(tag string) bool { return !post.HasTag(tag) })
			if post.Draft() == filter.Drafts && !lacksTag {
				chosen = append(chosen, post.Head)
			}
		}
		slices.SortFunc(chosen, func(a, b model.Head) int { return a.Cursor().Compare(b.Cursor()) })
		f.lists(filter, model.Slugs(chosen)...)
	}
	equal(f, len(scan(f, f.store.Driver.ScanPosts)), len(posts))
	f.agrees()
}}}
