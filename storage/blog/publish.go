package blog

import (
	"context"
	"time"

	"billet/model"
)

// PublishEdit makes the text public, or schedules it if its date lies ahead.
// After an error it returns e as it was given.
func (b *Blog) PublishEdit(ctx context.Context, e Edit) (Edit, error) {
	working, err := b.workingToDrop(ctx, e)
	if err != nil {
		b.recordFailedSave(e.Post)
		return e, err
	}
	public := e
	public.Working = working
	if e.Post.Status == model.Undated {
		public.Post.Date = time.Time{} // nextVersion dates it now
		public.Post.Status = model.Published
	} else {
		public.Post.Publish(time.Now())
	}
	published, err := b.saveAsPost(ctx, public)
	if err != nil {
		return e, err
	}
	return published, nil
}

// workingToDrop returns the revision of the working copy that publishing e makes
// obsolete. It fails if that copy has changes that the author hasn't seen.
func (b *Blog) workingToDrop(ctx context.Context, e Edit) (model.Revision, error) {
	if e.Post.Rev == "" {
		return e.Working, nil
	}
	working, err := b.store.getWorking(ctx, e.Post.ID)
	if err != nil {
		return "", err
	}
	if working.Rev == "" || !b.Owns(working.Head) {
		return e.Working, nil
	}
	return working.Rev, b.checkWorkingSeen(e.Post, e.Working, working)
}

// Publish makes a post public, with the changes in its working copy.
func (b *Blog) Publish(ctx context.Context, slug string) (model.Post, error) {
	e, err := b.Edit(ctx, slug)
	if err != nil {
		return e.Post, err
	}
	if !e.Post.Draft() && e.Working == "" { // it is public as it is
		return e.Post, nil
	}
	e, err = b.PublishEdit(ctx, e)
	return e.Post, err
}

// Due returns every author's scheduled posts whose time has come.
func (ad Admin) Due(ctx context.Context) (due []model.Head, _ error) {
	lists, err := ad.store.draftLists(ctx)
	if err != nil {
		return nil, err
	}
	err = ad.store.walkLists(ctx, lists, func(head model.Head) {
		if head.Status == model.Scheduled && !head.Date.After(time.Now()) {
			due = append(due, head)
		}
	})
	return due, err
}

// PublishDue publishes a post that Due has returned, unless its author has held it back since.
func (b *Blog) PublishDue(ctx context.Context, head model.Head) (model.Post, error) {
	post, found, err := b.GetByID(ctx, head.ID, head.Slug)
	if !found || post.Status != model.Scheduled || post.Date.After(time.Now()) {
		return post, err
	}
	return b.changeStatus(ctx, post, model.Published)
}

// Unpublish makes a post a draft again.
func (b *Blog) Unpublish(ctx context.Context, slug string) (model.Post, error) {
	post, err := b.getOwn(ctx, slug)
	if err != nil {
		return post, err
	}
	if post.Draft() && post.Status != model.Scheduled {
		return post, nil
	}
	draft := post
	draft.Unpublish()
	return b.changeStatus(ctx, post, draft.Status)
}

// changeStatus saves a post with another status. Its working copy stays unpublished.
func (b *Blog) changeStatus(ctx context.Context, post model.Post, status model.Status) (model.Post, error) {
	next := post
	next.Status = status
	next, err := b.Save(ctx, next)
	if err != nil {
		return post, err
	}
	working, err := b.store.getWorking(ctx, post.ID)
	if err != nil || working.Rev == "" {
		return next, err
	}
	return next, b.store.rebaseWorking(ctx, working, post.Rev, next.Rev)
}
