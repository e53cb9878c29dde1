package blog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// checkPosts finds twins, which share an id, and posts that aren't where currentSlugs says.
func (ck *checker) checkPosts(ctx context.Context) error {
	ids := slices.Sorted(maps.Keys(ck.posts))
	rows := make([]storage.Item[string], len(ids))
	for i, id := range ids {
		rows[i] = currentSlugs.At(id, storage.OnlyKey)
	}
	if err := currentSlugs.Load(ctx, ck.Driver, rows); err != nil {
		return err
	}
	for i, id := range ids {
		heads := ck.posts[id]
		currentSlug := rows[i].Value
		if slices.ContainsFunc(heads, func(h model.Head) bool { return h.Rev.InTransit() }) {
			continue
		}
		slices.SortFunc(heads, func(a, b model.Head) int {
			return cmp.Or(twinRank(a, currentSlug)-twinRank(b, currentSlug), cmp.Compare(a.Slug, b.Slug))
		})
		post := heads[0]
		for _, twin := range heads[1:] {
			step := change.Step{Action: change.Remove, Kind: change.PostKind, Key: twin.Slug}
			const format = "%s is a twin of %s: the two have one id"
			ck.addProblem(step, ck.removeTwin(twin, post), format, twin.Slug, post.Slug)
		}
		if len(heads) == 1 && currentSlug != "" && currentSlug != post.Slug {
			step := change.Step{Action: change.Replace, Kind: "redirect", Key: currentSlug}
			const format = "the old addresses of %s lead to %s, where it isn't"
			ck.addProblem(step, ck.redirectTo(post, currentSlug), format, post.Slug, currentSlug)
		}
	}
	return nil
}

// twinRank is lowest for the twin that stays: the one that was last renamed, or else a draft.
func twinRank(twin model.Head, currentSlug string) int {
	switch {
	case twin.Slug == currentSlug:
		return 0
	case twin.Draft():
		return 1
	}
	return 2
}

// removeTwin leaves the comments and images, which are those of the post that stays.
func (ck *checker) removeTwin(twin, post model.Head) repair {
	return func(ctx context.Context, bin change.Bin) error {
		now, err := ck.Driver.GetPosts(ctx, []string{twin.Slug, post.Slug})
		if err != nil {
			return err
		}
		if now[twin.Slug].Rev != twin.Rev || now[post.Slug].ID != post.ID {
			return ck.Fail(storage.ErrConflict, "run this again",
				"%q or %q was changed meanwhile", twin.Slug, post.Slug)
		}
		if err := ck.keepPost(bin, now[twin.Slug], ""); err != nil {
			return err
		}
		if _, err := storage.PutPost(ctx, ck.Driver, storage.PostWrite{Old: &twin}); err != nil {
			return err
		}
		return ck.redirectTo(post, twin.Slug)(ctx, bin)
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
