package blog

import (
	"cmp"
	"context"
	"errors"

	"billet/model"
	"billet/storage"
)

// Edit is an author's text, and the stored versions that it builds on.
type Edit struct {
	// Post is the text. Its Rev is the revision of the post that it will replace.
	Post model.Post `json:"post"`
	// Slug is where that post is stored; "" if it is new.
	Slug string `json:"slug"`
	// Working is the revision of the working copy that it will replace, if any.
	Working model.Revision `json:"working"`
}

// SameAs reports whether a stored version has this text, as it may after a save
// that seemed to fail. A date or slug that the author left open matches any.
func (e Edit) SameAs(stored model.Post) bool {
	text := e.Post
	if text.Date.IsZero() {
		text.Date = stored.Date
	}
	text.Slug = cmp.Or(text.Slug, stored.Slug)
	text.Date = model.StoredDate(text.Date)
	text.Tags = model.CleanTags(text.Tags)
	return text.SameText(stored)
}

// Edit returns a post to go on writing: its working copy, if it has one.
func (b *Blog) Edit(ctx context.Context, slug string) (Edit, error) {
	post, err := b.getOwn(ctx, slug)
	if err != nil {
		return Edit{}, err
	}
	working, err := b.store.getWorking(ctx, post.ID)
	if err != nil || working.Rev == "" {
		return Edit{Post: post, Slug: post.Slug}, err
	}
	e, err := unpackWorking(working)
	// Publishing may have been cut off before it dropped the copy.
	if e.Post.SameText(post) {
		e.Post = post
	}
	e.Slug = post.Slug
	e.Post.Status = post.Status
	return e, err
}

// SaveEdit stores the text without making it public: a draft is replaced, and
// changes to a published post wait in its working copy.
func (b *Blog) SaveEdit(ctx context.Context, e Edit) (Edit, error) {
	if e.Post.Draft() {
		return b.saveAsPost(ctx, e)
	}
	if e.Post.Rev == "" { // a new post starts as a draft
		e.Post.Unpublish()
		return b.saveAsPost(ctx, e)
	}
	return b.saveAsWorking(ctx, e)
}

// saveAsPost stores the text as the post itself, and drops the working copy.
func (b *Blog) saveAsPost(ctx context.Context, e Edit) (Edit, error) {
	post, err := b.Replace(ctx, e.Slug, e.Post)
	if err != nil {
		return e, err
	}
	// A copy that stayed would pass for later changes. Saving again finds the text stored, and drops it.
	if err := b.DropWorking(ctx, e); err != nil {
		return e, err
	}
	return Edit{Post: post, Slug: post.Slug}, nil
}

// Rebase returns e as an edit of what is stored now, so that saving it replaces
// that. It is how an author keeps their own version after a conflict.
func (b *Blog) Rebase(ctx context.Context, e Edit) (Edit, error) {
	post, found, err := b.store.searchByID(ctx, e.Post.ID, e.Slug, e.Post.Slug)
	if err != nil {
		return e, err
	}
	if !found {
		e.Post.Rev = ""
		e.Post.Unpublish()
		return Edit{Post: e.Post}, nil
	}
	stored, err := b.Edit(ctx, post.Slug)
	if errors.Is(err, storage.ErrNotFound) {
		return e, b.notOwnerError(post.Head)
	}
	if e.Post.Slug == e.Slug || e.Post.Slug == "" {
		e.Post.Slug = post.Slug
	}
	e.Post.Rev = post.Rev
	e.Post.Status = post.Status
	return Edit{Post: e.Post, Slug: post.Slug, Working: stored.Working}, err
}
