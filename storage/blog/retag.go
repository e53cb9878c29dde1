package blog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// retagging renames a tag.
type retagging struct {
	*blogStore
	from, to string
}

// PlanRenameTag plans to rename a tag on every post, draft and working copy,
// whoever owns it. If to is in use, the two merge. The result is how many posts
// changed; after an interruption, a new plan changes the rest.
func (ad Admin) PlanRenameTag(ctx context.Context, from, to string) (plan change.Plan[int], _ error) {
	if model.TagKey(to) == "" {
		return plan, ad.store.Invalid(errors.New("a tag needs a name"))
	}
	if err := model.CheckName("a tag", to, model.MaxTagChars); err != nil {
		return plan, ad.store.Invalid(err)
	}
	r := retagging{ad.store, from, to}
	heads, err := r.affected(ctx)
	if err != nil {
		return plan, err
	}
	if len(heads) == 0 {
		return plan, ad.store.Fail(storage.ErrNotFound, "see the tag list", "no post has a tag %q to rename", from)
	}
	plan.Changes = change.Changes{Store: ad.store.Store, Cause: fmt.Sprintf("rename of #%s to #%s", from, to)}
	for _, head := range heads {
		plan.Steps = append(plan.Steps, change.Step{Action: change.Replace, Kind: change.PostKind, Key: head.Slug})
	}
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) (int, error) {
		return r.run(ctx, bin, heads, report)
	}
	return plan, nil
}

func (r retagging) changes(tags []string) bool {
	return !slices.Equal(model.ReplaceTag(tags, r.from, r.to), tags)
}

// affected returns the posts that have the tag, or whose working copies do.
func (r retagging) affected(ctx context.Context) (heads []model.Head, _ error) {
	inWorkingCopy, err := r.taggedWorkingCopies(ctx)
	if err != nil {
		return nil, err
	}
	err = r.walkHeads(ctx, func(head model.Head) {
		if r.changes(head.Tags) || inWorkingCopy[head.ID] {
			heads = append(heads, head)
		}
	})
	return heads, err
}

// taggedWorkingCopies returns the ids of the posts whose working copies have the tag. No list shows that.
func (r retagging) taggedWorkingCopies(ctx context.Context) (map[string]bool, error) {
	ids := map[string]bool{}
	err := storage.Walk(ctx, r.Driver.ScanPosts, func(versions []storage.Version[string]) error {
		isPost := func(slug string) bool { return !model.IsWorkingSlug(slug) }
		slugs := slices.DeleteFunc(storage.Keys(versions), isPost)
		copies, err := r.Driver.GetPosts(ctx, slugs)
		for _, working := range copies {
			e, _ := unpackWorking(working) // a damaged one has no tags
			ids[working.ID] = r.changes(e.Post.Tags)
		}
		return err
	})
	return ids, err
}

func (r retagging) run(
	ctx context.Context, bin change.Bin, heads []model.Head, report storage.Report,
) (done int, err error) {
	for batch := range slices.Chunk(heads, 100) {
		report.At("Renaming", done, len(heads))
		for settled := false; !settled; {
			settled, err = r.try(ctx, bin, batch)
			if err != nil {
				return done, err
			}
		}
		done += len(batch)
	}
	return done, nil
}

// try changes some posts and their working copies, and reports whether nobody got in between.
func (r retagging) try(ctx context.Context, bin change.Bin, heads []model.Head) (settled bool, _ error) {
	slugs := model.Slugs(heads)
	for _, head := range heads {
		slugs = append(slugs, model.WorkingSlug(head.ID))
	}
	stored, err := r.Driver.GetPosts(ctx, slugs)
	if err != nil {
		return false, err
	}
	var writes []storage.PostWrite
	var old []change.Trashed
	replace := func(post, next model.Post) {
		writes = append(writes, storage.PostWrite{Old: &post.Head, New: &next})
		old = append(old, change.TrashedPost(post, next.Rev))
	}
	for _, head := range heads {
		post := stored[head.Slug]
		if post.ID != head.ID || post.Rev.InTransit() { // it has been renamed, or deleted
			post, _, err = r.getByID(ctx, head.ID, head.Slug)
			if err != nil {
				return false, err
			}
		}
		next := post
		if r.changes(post.Tags) {
			next.Tags = model.ReplaceTag(post.Tags, r.from, r.to)
			next.Rev = model.NewRevision()
			replace(post, next)
		}
		working := stored[model.WorkingSlug(head.ID)]
		retagged, changed := r.retagWorking(working, post.Rev, next.Rev)
		if changed {
			replace(working, retagged)
		}
	}
	if err := change.Keep(r.Store, bin, old); err != nil {
		return false, err
	}
	applied, err := r.Driver.PutPosts(ctx, writes)
	return !slices.Contains(applied, false), err
}

// retagWorking returns a working copy with the new tag, which builds on its post's new revision.
func (r retagging) retagWorking(working model.Post, oldRev, newRev model.Revision) (_ model.Post, changed bool) {
	e, err := unpackWorking(working)
	follows := e.Post.Rev == oldRev && oldRev != newRev
	if err != nil || (!follows && !r.changes(e.Post.Tags)) {
		return working, false
	}
	e.Post.Tags = model.ReplaceTag(e.Post.Tags, r.from, r.to)
	if follows {
		e.Post.Rev = newRev
	}
	next, err := packWorking(e, model.NewRevision())
	return next, err == nil
}
