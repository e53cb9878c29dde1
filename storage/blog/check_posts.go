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

// checkPosts finds twins, which share an id, and posts that aren't where their home row says.
func (in *inspection) checkPosts(ctx context.Context) error {
	ids := slices.Sorted(maps.Keys(in.posts))
	rows := make([]storage.Item[string], len(ids))
	for i, id := range ids {
		rows[i] = homes.At(id, storage.OnlyKey)
	}
	if err := homes.Load(ctx, in.Driver, rows); err != nil {
		return err
	}
	for i, id := range ids {
		heads, home := in.posts[id], rows[i].Value
		if slices.ContainsFunc(heads, func(h model.Head) bool { return h.Rev.InTransit() }) {
			continue
		}
		slices.SortFunc(heads, func(a, b model.Head) int {
			return cmp.Or(twinRank(a, home)-twinRank(b, home), cmp.Compare(a.Slug, b.Slug))
		})
		post := heads[0]
		for _, twin := range heads[1:] {
			step := change.Step{Action: change.Remove, Kind: change.PostKind, Key: twin.Slug}
			in.found(step, in.removeTwin(twin, post), "%s is a twin of %s: the two have one id", twin.Slug, post.Slug)
		}
		if len(heads) == 1 && home != "" && home != post.Slug {
			step := change.Step{Action: change.Replace, Kind: "redirect", Key: home}
			in.found(step, in.noteSlug(post, home), "the old addresses of %s lead to %s, where it isn't", post.Slug, home)
		}
	}
	return nil
}

// twinRank is lowest for the twin that stays: the one that was last renamed, or else a draft.
func twinRank(twin model.Head, home string) int {
	switch {
	case twin.Slug == home:
		return 0
	case twin.Draft():
		return 1
	}
	return 2
}

// removeTwin leaves the comments and images, which are those of the post that stays.
func (in *inspection) removeTwin(twin, post model.Head) repair {
	return func(ctx context.Context, bin change.Bin) error {
		now, err := in.Driver.GetPosts(ctx, []string{twin.Slug, post.Slug})
		if err != nil {
			return err
		}
		if now[twin.Slug].Rev != twin.Rev || now[post.Slug].ID != post.ID {
			return in.Fail(storage.ErrConflict, "run this again", "%q or %q was changed meanwhile", twin.Slug, post.Slug)
		}
		if err := change.Keep(in.Store, bin, []change.Trashed{change.TrashedPost(now[twin.Slug], "")}); err != nil {
			return err
		}
		if _, err := storage.PutPost(ctx, in.Driver, storage.PostWrite{Old: &twin}); err != nil {
			return err
		}
		return in.noteSlug(post, twin.Slug)(ctx, bin)
	}
}

// noteSlug makes a post's old addresses, from among them, lead to it.
func (in *inspection) noteSlug(post model.Head, from string) repair {
	return func(ctx context.Context, _ change.Bin) error {
		now, err := in.stored(ctx, post.Slug)
		if err != nil || now.ID != post.ID {
			return err
		}
		return in.admin().RecordSlugs(ctx, []SlugChange{{ID: post.ID, Slug: post.Slug, From: from}})
	}
}
