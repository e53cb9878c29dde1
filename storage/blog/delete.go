package blog

import (
	"cmp"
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
		return plan, b.notMine(head)
	}
	if err := b.refuseTwin(ctx, head); err != nil {
		return plan, err
	}
	parts, err := b.store.partsOf(ctx, head.ID)
	if err != nil {
		return plan, err
	}
	plan.Changes = change.Changes{Store: b.store.Store, Cause: deleteCause, Steps: []change.Step{{Action: change.Remove, Kind: change.PostKind, Key: head.Slug, Note: ""}}}
	if parts.working.Rev != "" {
		plan.Steps = append(plan.Steps, change.Step{Action: change.Remove, Kind: KindOf(change.TrashedPost(parts.working, "")), Key: head.Slug, Note: ""})
	}
	for _, row := range parts.rows {
		step := change.Step{Action: change.Remove, Kind: rowKinds[row.Family], Key: row.Key}
		if image, err := attachments.Decode(row); err == nil && image.Value.Ref != "" {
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
	post, found, err := b.store.locate(ctx, head.ID, head.Slug)
	switch {
	case err != nil:
		return err
	case !found:
		return b.store.Recover(ctx)
	case !b.Owns(post.Head):
		return b.notMine(post.Head)
	case post.Rev != head.Rev:
		return b.changedMeanwhile(post.Head)
	}
	if err := b.refuseTwin(ctx, post.Head); err != nil {
		return err
	}
	// The trash is to hold nothing that a store which takes no writes still has.
	if err := b.store.AwaitWrites(ctx); err != nil {
		return err
	}
	if err := b.keep(Deleted, post); err != nil {
		return b.store.Fail(storage.ErrDenied, "mend that, so that the post can be restored later", "%q stays, because %v", post.Slug, err)
	}
	if err := b.store.keepParts(ctx, bin, post.ID); err != nil {
		return err
	}
	if err := change.Keep(b.store.Store, bin, []change.Trashed{change.TrashedPost(post, "")}); err != nil {
		return err
	}
	gone := false
	d := deleting{post.ID, post.Slug, post.Rev}
	err = intend(ctx, b.d, intent{Delete: &d}, func() (err error) {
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

// refuseTwin keeps a post from taking along the comments of another with its id.
// Only a post that was renamed can have one, under a slug that it has had.
func (b *Blog) refuseTwin(ctx context.Context, post model.Head) error {
	home, err := homes.Get(ctx, b.d, post.ID, storage.OnlyKey)
	if err != nil || !home.Exists() {
		return err
	}
	all, err := redirects.All(ctx, b.d, "")
	if err != nil {
		return err
	}
	slugs := []string{home.Value}
	for _, redirect := range all {
		if redirect.Value == post.ID && redirect.Key != home.Value {
			slugs = append(slugs, redirect.Key)
		}
	}
	others, err := b.d.GetPosts(ctx, slugs)
	for slug, other := range others {
		if other.ID == post.ID && other.Rev != post.Rev && slug != post.Slug && !other.Rev.InTransit() {
			return b.refuseWhileTwins(ctx, post, slug)
		}
	}
	return err
}

// refuseWhileTwins looks again, since the post may just have been renamed.
func (b *Blog) refuseWhileTwins(ctx context.Context, post model.Head, twin string) error {
	now, err := b.store.stored(ctx, post.Slug)
	if err != nil || now.Rev != post.Rev {
		return cmp.Or[error](err, b.changedMeanwhile(post))
	}
	const reason = "%q is a twin of %q, and the two share their comments and images"
	return b.store.Fail(storage.ErrInvalid, "run billet check --repair first", reason, post.Slug, twin)
}

func (b *Blog) changedMeanwhile(post model.Head) error {
	return b.store.Fail(storage.ErrConflict, "read it again before you delete it", "%q was changed elsewhere meanwhile", post.Slug)
}

// Discard removes the images of a post that was never saved, to the trash.
func (im Images) Discard(ctx context.Context, post model.Head) error {
	if err := im.blog.signedIn(); err != nil {
		return err
	}
	images, err := im.List(ctx, post)
	if err != nil || len(images) == 0 {
		return err
	}
	// A save that got no answer may have arrived after all.
	if _, stored, err := im.blog.store.find(ctx, post.ID, post.Slug); stored || err != nil {
		return err
	}
	return im.blog.store.purgeInto(ctx, im.blog.newBin("discard of “"+post.Name()+"”"), post.ID)
}

// parts are what goes when a post does. Its redirects and origins stay.
type parts struct {
	// working has no revision if there is none.
	working model.Post
	rows    []storage.Row
}

func (s *core) partsOf(ctx context.Context, postID string) (p parts, err error) {
	if p.working, err = s.stored(ctx, model.WorkingSlug(postID)); err != nil {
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

func (s *core) keepParts(ctx context.Context, bin change.Bin, postID string) error {
	p, err := s.partsOf(ctx, postID)
	if err != nil {
		return err
	}
	if err := s.keepRows(ctx, bin, postID, p.rows); err != nil || p.working.Rev == "" {
		return err
	}
	return change.Keep(s.Store, bin, []change.Trashed{change.TrashedPost(p.working, "")})
}

func (s *core) purgeInto(ctx context.Context, bin change.Bin, postID string) error {
	if err := s.keepParts(ctx, bin, postID); err != nil {
		return err
	}
	return s.purge(ctx, postID)
}

func (s *core) finishDelete(ctx context.Context, d deleting) (gone bool, err error) {
	post, err := s.stored(ctx, d.Slug)
	if err == nil && post.Rev == d.Rev {
		_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &post.Head})
	}
	if err != nil {
		return false, err
	}
	if _, alive, err := s.locate(ctx, d.ID, d.Slug); alive || err != nil {
		return false, err
	}
	return true, s.purge(ctx, d.ID)
}

// purge removes what belonged to a deleted post.
func (s *core) purge(ctx context.Context, postID string) error {
	working, err := s.stored(ctx, model.WorkingSlug(postID))
	if err == nil && working.Rev != "" {
		_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &working.Head})
	}
	for more := true; more && err == nil; {
		var notes []storage.Item[model.Note]
		if notes, err = comments.Slice(ctx, s.Driver, storage.RowRange{Owner: postID, Limit: 100}); err == nil {
			writes := make([]storage.RowWrite, len(notes))
			for i, note := range notes {
				writes[i] = note.Delete()
			}
			_, err = s.Driver.PutRows(ctx, writes)
		}
		more = len(notes) > 0
	}
	if err != nil {
		return err
	}
	return removeFiles(ctx, s, attachments, postID, func(a model.Attachment) model.File { return a.File })
}
