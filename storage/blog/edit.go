package blog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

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

// SameAs reports whether a stored version is this very text. One whose save
// failed may have arrived all the same. A date that was only "now" doesn't count.
func (e Edit) SameAs(stored model.Post) bool {
	text := e.Post
	if text.Date.IsZero() {
		text.Date = stored.Date
	}
	text.Slug, text.Date, text.Tags = cmp.Or(text.Slug, stored.Slug), model.StoredDate(text.Date), model.CleanTags(text.Tags)
	return text.SameText(stored)
}

// A working copy is stored as a draft under model.WorkingSlug, so it is as
// large and as safe as a post. Its Extra holds the Edit, less the body.

func packWorking(e Edit, rev model.Revision) (model.Post, error) {
	post := e.Post
	e.Post.Body, e.Working = "", ""
	packed, err := json.Marshal(e)
	head := model.Head{ID: post.ID, Slug: model.WorkingSlug(post.ID), Title: post.Title, Owner: post.Owner, Date: post.Date, Status: model.Draft, Rev: rev}
	return model.Post{Head: head, Body: post.Body, Extra: string(packed)}, err
}

func unpackWorking(working model.Post) (Edit, error) {
	var e Edit
	err := json.Unmarshal([]byte(working.Extra), &e)
	e.Post.Body, e.Post.Date, e.Working = working.Body, working.Date, working.Rev
	return e, err
}

// Edit returns a post to go on writing: its working copy, if it has one.
func (b *Blog) Edit(ctx context.Context, slug string) (Edit, error) {
	post, err := b.mine(ctx, slug)
	if err != nil {
		return Edit{}, err
	}
	working, err := b.store.stored(ctx, model.WorkingSlug(post.ID))
	if err != nil || working.Rev == "" {
		return Edit{Post: post, Slug: post.Slug}, err
	}
	e, err := unpackWorking(working)
	// Publishing may have been cut off before it dropped the copy.
	if e.Post.SameText(post) {
		e.Post = post
	}
	e.Slug, e.Post.Status = post.Slug, post.Status
	return e, err
}

// SaveEdit stores the text without making it public: a draft is replaced, and
// changes to a published post wait in its working copy.
func (b *Blog) SaveEdit(ctx context.Context, e Edit) (Edit, error) {
	if e.Post.Draft() || e.Post.Rev == "" {
		if !e.Post.Draft() {
			e.Post.Unpublish()
		}
		return b.commit(ctx, e)
	}
	next, err := b.nextVersion(e.Post)
	if err != nil {
		return e, err
	}
	saved := Edit{Post: next, Slug: e.Slug, Working: next.Rev}
	saved.Post.Rev = e.Post.Rev
	working, err := packWorking(saved, next.Rev)
	if err != nil {
		return e, err
	}
	post, found, err := b.store.locate(ctx, next.ID, e.Slug)
	if found && b.Owns(post.Head) {
		_ = b.keep(Found, post)
	}
	_ = b.keep(Saved, next)
	switch {
	case err != nil:
		return e, err
	case !found:
		_, err := b.refused(ctx, e.Slug, e.Post, next)
		return e, err
	case !b.Owns(post.Head):
		return e, b.notMine(post.Head)
	}
	for {
		old, err := b.store.stored(ctx, working.Slug)
		if err != nil {
			return e, err
		}
		write := storage.PostWrite{New: &working}
		if old.Rev != "" {
			if err := b.workingConflict(saved.Post, e.Working, old); err != nil {
				return e, err
			}
			write.Old = &old.Head
		}
		if applied, err := storage.PutPost(ctx, b.d, write); err != nil {
			return e, err
		} else if applied {
			return saved, nil
		}
	}
}

// workingConflict refuses to replace a working copy that the author hasn't seen.
func (b *Blog) workingConflict(mine model.Post, seen model.Revision, working model.Post) error {
	theirs, err := unpackWorking(working)
	if err != nil || working.Rev == seen || theirs.Post.SameText(mine) {
		return err
	}
	failure := b.store.Fail(storage.ErrConflict, "compare the two versions", "other changes to %q were saved meanwhile", theirs.Slug)
	failure.Theirs = &theirs.Post
	return failure
}

// PublishEdit makes the text public, or schedules it if its date lies ahead.
func (b *Blog) PublishEdit(ctx context.Context, e Edit) (Edit, error) {
	if e.Post.Rev != "" {
		working, err := b.store.stored(ctx, model.WorkingSlug(e.Post.ID))
		if err == nil && working.Rev != "" && b.Owns(working.Head) {
			err = b.workingConflict(e.Post, e.Working, working)
			e.Working = working.Rev
		}
		if err != nil {
			if next, invalid := b.nextVersion(e.Post); invalid == nil {
				_ = b.keep(Saved, next)
			}
			return e, err
		}
	}
	published := e
	if e.Post.Status == model.Undated {
		published.Post.Date, published.Post.Status = time.Time{}, model.Published
	} else {
		published.Post.Publish(time.Now())
	}
	published, err := b.commit(ctx, published)
	if err != nil {
		return e, err
	}
	return published, nil
}

// Publish makes a post public, with the changes in its working copy.
func (b *Blog) Publish(ctx context.Context, slug string) (model.Post, error) {
	e, err := b.Edit(ctx, slug)
	if err == nil && (e.Post.Draft() || e.Working != "") {
		e, err = b.PublishEdit(ctx, e)
	}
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

// commit stores the text as the post itself, and drops the working copy.
func (b *Blog) commit(ctx context.Context, e Edit) (Edit, error) {
	post, err := b.Replace(ctx, e.Slug, e.Post)
	if err != nil {
		return e, err
	}
	// The text is stored. A copy that stays is found to be the same later.
	_ = b.DropWorking(ctx, e)
	return Edit{Post: post, Slug: post.Slug}, nil
}

// DropWorking removes the working copy that e was read from. Its text stays in the history.
func (b *Blog) DropWorking(ctx context.Context, e Edit) error {
	if e.Working == "" {
		return nil
	}
	working, err := b.store.stored(ctx, model.WorkingSlug(e.Post.ID))
	if err != nil || working.Rev != e.Working || !b.Owns(working.Head) {
		return err
	}
	if dropped, err := unpackWorking(working); err == nil {
		dropped.Post.Rev = working.Rev
		_ = b.keep(Found, dropped.Post)
	}
	_, err = storage.PutPost(ctx, b.d, storage.PostWrite{Old: &working.Head})
	return err
}

// carryWorking makes a working copy follow a write that left its post's text
// alone, so that publishing it neither undoes that write nor conflicts with it.
func (s *core) carryWorking(ctx context.Context, working model.Post, from, to model.Revision) error {
	e, err := unpackWorking(working)
	if err != nil || e.Post.Rev != from {
		return err
	}
	e.Post.Rev = to
	next, err := packWorking(e, model.NewRevision())
	if err == nil {
		_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &working.Head, New: &next})
	}
	return err
}

// Rebase returns e as an edit of what is stored now, so that saving it replaces
// that. It is how an author keeps their own version after a conflict.
func (b *Blog) Rebase(ctx context.Context, e Edit) (Edit, error) {
	post, found, err := b.store.find(ctx, e.Post.ID, e.Slug, e.Post.Slug)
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
		return e, b.notMine(post.Head)
	}
	if e.Post.Slug == e.Slug || e.Post.Slug == "" {
		e.Post.Slug = post.Slug
	}
	e.Post.Rev, e.Post.Status = post.Rev, post.Status
	return Edit{Post: e.Post, Slug: post.Slug, Working: stored.Working}, err
}

// WithWorkingCopies returns the ids of the author's posts that have a working copy.
func (b *Blog) WithWorkingCopies(ctx context.Context) (map[string]bool, error) {
	changed := map[string]bool{}
	for r := (storage.Range{Lists: []model.List{model.WorkingCopiesOf(b.me)}, Limit: storage.ScanSize}); ; {
		heads, err := b.d.Page(ctx, r)
		for _, head := range heads {
			changed[head.ID], r.From = true, head.Cursor()
		}
		if err != nil || len(heads) < r.Limit {
			return changed, err
		}
	}
}
