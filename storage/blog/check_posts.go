package blog

import (
	"cmp"
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// postSeen is as much of a post as the check keeps in memory.
type postSeen struct {
	slug  string
	rev   model.Revision
	draft bool
}

// checkPosts finds twins, which share an id, and renamed posts that aren't where currentSlugs says.
func (ck *checker) checkPosts(ctx context.Context, renamed []string) error {
	ids := slices.Clone(renamed)
	for id, posts := range ck.posts {
		if len(posts) > 1 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	var rows []storage.Item[string]
	for _, id := range slices.Compact(ids) {
		rows = append(rows, currentSlugs.At(id, storage.OnlyKey))
	}
	if err := currentSlugs.Load(ctx, ck.Driver, rows); err != nil {
		return err
	}
	for _, row := range rows {
		ck.checkPost(row.Owner, row.Value)
	}
	return nil
}

func (ck *checker) checkPost(id, currentSlug string) {
	posts := ck.posts[id]
	if len(posts) == 0 || slices.ContainsFunc(posts, func(p postSeen) bool { return p.rev.InTransit() }) {
		return
	}
	slices.SortFunc(posts, func(a, b postSeen) int {
		return cmp.Or(twinRank(a, currentSlug)-twinRank(b, currentSlug), cmp.Compare(a.slug, b.slug))
	})
	post := model.Head{ID: id, Slug: posts[0].slug}
	for _, twin := range posts[1:] {
		step := change.Step{Action: change.Remove, Kind: change.PostKind, Key: twin.slug}
		const format = "%s is a twin of %s: the two have one id"
		ck.addProblem(step, ck.removeTwin(twin, post), format, twin.slug, post.Slug)
	}
	if len(posts) == 1 && currentSlug != "" && currentSlug != post.Slug {
		step := change.Step{Action: change.Replace, Kind: "redirect", Key: currentSlug}
		const format = "the old addresses of %s lead to %s, where it isn't"
		ck.addProblem(step, ck.redirectTo(post, currentSlug), format, post.Slug, currentSlug)
	}
}

// twinRank is lowest for the twin that stays: the one that was last renamed, or else a draft.
func twinRank(twin postSeen, currentSlug string) int {
	switch {
	case twin.slug == currentSlug:
		return 0
	case twin.draft:
		return 1
	}
	return 2
}

// removeTwin leaves the comments and images, which are those of the post that stays.
func (ck *checker) removeTwin(twin postSeen, post model.Head) repair {
	return func(ctx context.Context, bin change.Bin) error {
		now, err := ck.Driver.GetPosts(ctx, []string{twin.slug, post.Slug})
		if err != nil {
			return err
		}
		if now[twin.slug].Rev != twin.rev || now[post.Slug].ID != post.ID {
			return ck.Fail(storage.ErrConflict, "run this again",
				"%q or %q was changed meanwhile", twin.slug, post.Slug)
		}
		if err := ck.keepPost(bin, now[twin.slug], ""); err != nil {
			return err
		}
		if _, err := storage.PutPost(ctx, ck.Driver, storage.PostWrite{Old: new(now[twin.slug].Head)}); err != nil {
			return err
		}
		return ck.redirectTo(post, twin.slug)(ctx, bin)
	}
}

// redirectTo makes the slug from, and the post's other old slugs, lead to the post.
func (ck *checker) redirectTo(post model.Head, from string) repair {
	return func(ctx context.Context, _ change.Bin) error {
		now, err := ck.getRaw(ctx, post.Slug)
		if err != nil || now.ID != post.ID {
			return err
		}
		return ck.admin().RecordSlugs(ctx, []SlugChange{{ID: post.ID, Slug: post.Slug, From: from}})
	}
}
