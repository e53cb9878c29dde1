package storage

import (
	"context"

	"billet/model"
)

// deleting is the removal of a post and of all that belongs to it.
type deleting struct {
	ID   string         `json:"id"`
	Slug string         `json:"slug"`
	Rev  model.Revision `json:"revision"`
}

// PlanDelete is Delete as a plan, which lists what goes with the post.
func (b *Blog) PlanDelete(ctx context.Context, head model.Head) (plan Plan[model.Head], _ error) {
	if !b.Owns(head) {
		return plan, b.notMine(head)
	}
	parts, err := b.store.partsOf(ctx, head.ID)
	if err != nil {
		return plan, err
	}
	plan.Changes = Changes{Store: b.store, Cause: deleteCause, Steps: []Step{{Remove, PostKind, head.Slug, ""}}}
	if parts.working.Rev != "" {
		plan.Steps = append(plan.Steps, Step{Remove, TrashedPost(parts.working, "").Kind(), head.Slug, ""})
	}
	for _, row := range parts.rows {
		step := Step{Action: Remove, Kind: rowKinds[row.Family], Key: row.Key}
		if image, err := attachments.Decode(row); err == nil && image.Value.Ref != "" {
			step.Key = image.Value.Ref
		}
		plan.Steps = append(plan.Steps, step)
	}
	plan.Work = func(ctx context.Context, bin Bin, _ Report) (model.Head, error) {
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
func (b *Blog) DeleteInto(ctx context.Context, bin Bin, head model.Head) error {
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
	// The trash is to hold nothing that a store which takes no writes still has.
	if _, err := b.store.admit(ctx, false); err != nil {
		return err
	}
	if err := b.keep(Deleted, post); err != nil {
		return b.store.fail(ErrDenied, "mend that, so that the post can be restored later", "%q stays, because %v", post.Slug, err)
	}
	if err := b.store.keepParts(ctx, bin, post.ID); err != nil {
		return err
	}
	if err := b.store.Keep(bin, []Trashed{TrashedPost(post, "")}); err != nil {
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
	_ = b.SeenReplies(ctx, post.ID) // they lead nowhere now
	if !post.Draft() {
		b.retract(ctx, model.NewPosts, post.ID)
	}
	return nil
}

func (b *Blog) changedMeanwhile(post model.Head) error {
	return b.store.fail(ErrConflict, "read it again before you delete it", "%q was changed elsewhere meanwhile", post.Slug)
}

// Abandon removes the images of a post that was never saved, to the trash.
func (b *Blog) Abandon(ctx context.Context, post model.Head) error {
	if err := b.signedIn(); err != nil {
		return err
	}
	images, err := b.Attachments(ctx, post)
	if err != nil || len(images) == 0 {
		return err
	}
	// A save that got no answer may have arrived after all.
	if _, stored, err := b.store.find(ctx, post.ID, post.Slug); stored || err != nil {
		return err
	}
	return b.store.purgeInto(ctx, b.newBin("discard of “"+post.Name()+"”"), post.ID)
}

// parts are what goes when a post does. Its redirects and origins stay.
type parts struct {
	// working has no revision if there is none.
	working model.Post
	rows    []Row
}

func (s *Store) partsOf(ctx context.Context, postID string) (p parts, err error) {
	if p.working, err = s.stored(ctx, model.WorkingSlug(postID)); err != nil {
		return p, err
	}
	for _, family := range []Family{Family(comments), Family(attachments)} {
		rows, err := s.rowsOf(ctx, family, postID)
		if err != nil {
			return p, err
		}
		p.rows = append(p.rows, rows...)
	}
	return p, nil
}

func (s *Store) keepParts(ctx context.Context, bin Bin, postID string) error {
	p, err := s.partsOf(ctx, postID)
	if err != nil {
		return err
	}
	if err := s.keepRows(ctx, bin, postID, p.rows); err != nil || p.working.Rev == "" {
		return err
	}
	return s.Keep(bin, []Trashed{TrashedPost(p.working, "")})
}

func (s *Store) purgeInto(ctx context.Context, bin Bin, postID string) error {
	if err := s.keepParts(ctx, bin, postID); err != nil {
		return err
	}
	return s.purge(ctx, postID)
}

func (s *Store) finishDelete(ctx context.Context, d deleting) (gone bool, err error) {
	post, err := s.stored(ctx, d.Slug)
	if err == nil && post.Rev == d.Rev {
		_, err = putPost(ctx, s.Driver, PostWrite{Old: &post.Head})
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
func (s *Store) purge(ctx context.Context, postID string) error {
	working, err := s.stored(ctx, model.WorkingSlug(postID))
	if err == nil && working.Rev != "" {
		_, err = putPost(ctx, s.Driver, PostWrite{Old: &working.Head})
	}
	for more := true; more && err == nil; {
		var notes []Item[model.Note]
		if notes, err = comments.Slice(ctx, s.Driver, RowRange{Owner: postID, Limit: 100}); err == nil {
			writes := make([]RowWrite, len(notes))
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
