package blog

import (
	"context"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// deleting is the removal of a post and of all that belongs to it.
type deleting struct {
	ID   string         `json:"id"`
	Slug string         `json:"slug"`
	Rev  model.Revision `json:"revision"`
}

// PlanDelete is Delete as a plan, which lists what goes with the post.
func (b *Blog) PlanDelete(ctx context.Context, head model.Head) (plan change.Plan[model.Head], _ error) {
	if !b.Owns(head) {
		return plan, b.notOwnerError(head)
	}
	if err := b.refuseTwin(ctx, head); err != nil {
		return plan, err
	}
	parts, err := b.store.partsOf(ctx, head.ID)
	if err != nil {
		return plan, err
	}
	plan.Changes = change.Changes{Store: b.store.Store, Cause: deleteCause}
	plan.Steps = []change.Step{{Action: change.Remove, Kind: change.PostKind, Key: head.Slug}}
	if parts.working.Rev != "" {
		kind := KindOf(change.TrashedPost(parts.working, ""))
		plan.Steps = append(plan.Steps, change.Step{Action: change.Remove, Kind: kind, Key: head.Slug})
	}
	for _, row := range parts.rows {
		step := change.Step{Action: change.Remove, Kind: rowKinds[row.Family], Key: row.Key}
		image, err := attachments.Decode(row)
		if err == nil && image.Value.Ref != "" {
			step.Key = image.Value.Ref
		}
		plan.Steps = append(plan.Steps, step)
	}
	plan.Work = func(ctx context.Context, bin change.Bin, _ storage.Report) (model.Head, error) {
		return head, b.DeleteInto(ctx, bin, head)
	}
	return plan, nil
}

const deleteCause = "rm"

// Delete removes the version of a post that head names, to the trash. Repeating it is safe.
func (b *Blog) Delete(ctx context.Context, head model.Head) error {
	return b.DeleteInto(ctx, b.newBin(deleteCause), head)
}

// DeleteInto is Delete as a part of some larger work.
func (b *Blog) DeleteInto(ctx context.Context, bin change.Bin, head model.Head) error {
	post, found, err := b.store.getByID(ctx, head.ID, head.Slug)
	switch {
	case err != nil:
		return err
	case !found:
		return b.store.Recover(ctx)
	case !b.Owns(post.Head):
		return b.notOwnerError(post.Head)
	case post.Rev != head.Rev:
		return b.changedMeanwhile(post.Head)
	}
	if err := b.refuseTwin(ctx, post.Head); err != nil {
		return err
	}
	// Wait first, or a store that takes no writes would leave the post both there and in the trash.
	if err := b.store.AwaitWrites(ctx); err != nil {
		return err
	}
	if err := b.keepDeleted(ctx, bin, post); err != nil {
		return err
	}
	gone := false
	d := deleting{post.ID, post.Slug, post.Rev}
	err = withIntent(ctx, b.driver, intent{Delete: &d}, func() (err error) {
		gone, err = b.store.finishDelete(ctx, d)
		return err
	})
	if err != nil {
		return err
	}
	if !gone {
		return b.changedMeanwhile(post.Head)
	}
	_ = b.Inbox().ClearReplies(ctx, post.ID) // they lead nowhere now
	if !post.Draft() {
		b.Inbox().retract(ctx, model.NewPosts, post.ID)
	}
	return nil
}

// refuseTwin refuses to delete a post that has a twin: another post with its id, whose comments
// would go too. Only a post that was renamed can have one, under a slug that it has had.
func (b *Blog) refuseTwin(ctx context.Context, post model.Head) error {
	currentSlug, err := currentSlugs.Get(ctx, b.driver, post.ID, storage.OnlyKey)
	if err != nil || !currentSlug.Exists() {
		return err
	}
	all, err := redirects.All(ctx, b.driver, "")
	if err != nil {
		return err
	}
	slugs := []string{currentSlug.Value}
	for _, redirect := range all {
		if redirect.Value == post.ID && redirect.Key != currentSlug.Value {
			slugs = append(slugs, redirect.Key)
		}
	}
	others, err := b.driver.GetPosts(ctx, slugs)
	for slug, other := range others {
		if other.ID == post.ID && other.Rev != post.Rev && slug != post.Slug && !other.Rev.InTransit() {
			return b.refuseWhileTwins(ctx, post, slug)
		}
	}
	return err
}

// refuseWhileTwins looks again, since the post may just have been renamed.
func (b *Blog) refuseWhileTwins(ctx context.Context, post model.Head, twin string) error {
	now, err := b.store.getRaw(ctx, post.Slug)
	if err != nil {
		return err
	}
	if now.Rev != post.Rev {
		return b.changedMeanwhile(post)
	}
	const reason = "%q is a twin of %q, and the two share their comments and images"
	return b.store.Fail(storage.ErrInvalid, "run billet check --repair first", reason, post.Slug, twin)
}

func (b *Blog) changedMeanwhile(post model.Head) error {
	return b.store.Fail(storage.ErrConflict, "read it again before you delete it",
		"%q was changed elsewhere meanwhile", post.Slug)
}

// parts are what goes when a post does. Its redirects and origins stay.
type parts struct {
	// working has no revision if there is none.
	working model.Post
	rows    []storage.Row
}

func (s *blogStore) partsOf(ctx context.Context, postID string) (p parts, err error) {
	p.working, err = s.getWorking(ctx, postID)
	if err != nil {
		return p, err
	}
	for _, family := range []storage.Family{storage.Family(comments), storage.Family(attachments)} {
		rows, err := s.rowsOf(ctx, family, postID)
		if err != nil {
			return p, err
		}
		p.rows = append(p.rows, rows...)
	}
	return p, nil
}

func (s *blogStore) keepParts(ctx context.Context, bin change.Bin, postID string) error {
	p, err := s.partsOf(ctx, postID)
	if err != nil {
		return err
	}
	if err := s.keepRows(ctx, bin, postID, p.rows); err != nil {
		return err
	}
	if p.working.Rev == "" {
		return nil
	}
	return s.keepPost(bin, p.working, "")
}

func (s *blogStore) purgeInto(ctx context.Context, bin change.Bin, postID string) error {
	if err := s.keepParts(ctx, bin, postID); err != nil {
		return err
	}
	return s.purge(ctx, postID)
}

func (s *blogStore) finishDelete(ctx context.Context, d deleting) (gone bool, err error) {
	post, err := s.getRaw(ctx, d.Slug)
	if err != nil {
		return false, err
	}
	if post.Rev == d.Rev {
		if _, err := storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &post.Head}); err != nil {
			return false, err
		}
	}
	// If a save or a rename came first, the post stays with all that it has.
	_, found, err := s.getByID(ctx, d.ID, d.Slug)
	if found || err != nil {
		return false, err
	}
	return true, s.purge(ctx, d.ID)
}

// purge removes what belonged to a deleted post.
func (s *blogStore) purge(ctx context.Context, postID string) error {
	working, err := s.getWorking(ctx, postID)
	if err != nil {
		return err
	}
	if working.Rev != "" {
		if _, err := storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &working.Head}); err != nil {
			return err
		}
	}
	if err := s.deleteComments(ctx, postID); err != nil {
		return err
	}
	return removeFiles(ctx, s, attachments, postID, func(a model.Attachment) model.File { return a.File })
}

func (s *blogStore) deleteComments(ctx context.Context, postID string) error {
	for {
		notes, err := comments.Slice(ctx, s.Driver, storage.RowRange{Owner: postID, Limit: 100})
		if err != nil {
			return err
		}
		writes := make([]storage.RowWrite, len(notes))
		for i, note := range notes {
			writes[i] = note.Delete()
		}
		_, err = s.Driver.PutRows(ctx, writes)
		if err != nil || len(notes) == 0 {
			return err
		}
	}
}

// keepDeleted puts a post that is about to be deleted in the history, and with its parts in the bin.
func (b *Blog) keepDeleted(ctx context.Context, bin change.Bin, post model.Post) error {
	if err := b.addToHistory(Deleted, post); err != nil {
		return b.store.Fail(storage.ErrDenied, "mend that, so that the post can be restored later",
			"%q stays, because %v", post.Slug, err)
	}
	if err := b.store.keepParts(ctx, bin, post.ID); err != nil {
		return err
	}
	return b.store.keepPost(bin, post, "")
}
