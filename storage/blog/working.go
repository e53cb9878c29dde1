package blog

import (
	"context"
	"encoding/json"

	"billet/model"
	"billet/storage"
)

// packWorking returns an edit as a working copy. That is stored as a draft under
// model.WorkingSlug, so it may be as large, and is as safe, as a post. Its Extra
// holds the Edit without the body.
func packWorking(e Edit, rev model.Revision) (model.Post, error) {
	working := model.Post{
		Head: model.Head{
			ID:     e.Post.ID,
			Slug:   model.WorkingSlug(e.Post.ID),
			Title:  e.Post.Title,
			Owner:  e.Post.Owner,
			Date:   e.Post.Date,
			Status: model.Draft,
			Rev:    rev,
		},
		Body: e.Post.Body,
	}
	e.Post.Body = ""
	e.Working = ""
	packed, err := json.Marshal(e)
	working.Extra = string(packed)
	return working, err
}

func unpackWorking(working model.Post) (Edit, error) {
	var e Edit
	err := json.Unmarshal([]byte(working.Extra), &e)
	e.Post.Body = working.Body
	e.Post.Date = working.Date
	e.Working = working.Rev
	return e, err
}

// getWorking returns a post's working copy, which has no revision if there is none.
func (s *blogStore) getWorking(ctx context.Context, postID string) (model.Post, error) {
	return s.getRaw(ctx, model.WorkingSlug(postID))
}

// saveAsWorking stores the text in the post's working copy, and leaves the post alone.
func (b *Blog) saveAsWorking(ctx context.Context, e Edit) (Edit, error) {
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

	post, found, err := b.store.getByID(ctx, next.ID, e.Slug)
	b.recordSave(post, next) // even if the store has just failed
	switch {
	case err != nil:
		return e, err
	case !found:
		_, err := b.explainRefusal(ctx, e.Slug, e.Post, next)
		return e, err
	case !b.Owns(post.Head):
		return e, b.notOwnerError(post.Head)
	}

	for {
		old, err := b.store.getRaw(ctx, working.Slug)
		if err != nil {
			return e, err
		}
		write := storage.PostWrite{New: &working}
		if old.Rev != "" {
			if err := b.checkWorkingSeen(saved.Post, e.Working, old); err != nil {
				return e, err
			}
			b.recordWorking(old)
			write.Old = &old.Head
		}
		applied, err := storage.PutPost(ctx, b.driver, write)
		if err != nil {
			return e, err
		}
		if applied {
			return saved, nil
		}
	}
}

// checkWorkingSeen refuses to replace a working copy that the author hasn't seen.
func (b *Blog) checkWorkingSeen(mine model.Post, seen model.Revision, working model.Post) error {
	theirs, err := unpackWorking(working)
	if err != nil || working.Rev == seen || theirs.Post.SameText(mine) {
		return err
	}
	failure := b.store.Fail(storage.ErrConflict, "compare the two versions",
		"other changes to %q were saved meanwhile", theirs.Slug)
	failure.Theirs = &theirs.Post
	return failure
}

// DropWorking removes the working copy that e was read from. Its text stays in the history.
func (b *Blog) DropWorking(ctx context.Context, e Edit) error {
	if e.Working == "" {
		return nil
	}
	working, err := b.store.getWorking(ctx, e.Post.ID)
	if err != nil || working.Rev != e.Working || !b.Owns(working.Head) {
		return err
	}
	b.recordWorking(working)
	_, err = storage.PutPost(ctx, b.driver, storage.PostWrite{Old: &working.Head})
	return err
}

// recordWorking keeps a working copy that is about to go. It may have been saved on another machine.
func (b *Blog) recordWorking(working model.Post) {
	if e, err := unpackWorking(working); err == nil {
		e.Post.Rev = working.Rev
		_ = b.addToHistory(Found, e.Post) // the history reports its own failures
	}
}

// rebaseWorking moves a working copy from one revision of its post to the next, after a write
// that left the text alone. Publishing the copy then neither undoes that write nor conflicts with it.
func (s *blogStore) rebaseWorking(ctx context.Context, working model.Post, from, to model.Revision) error {
	e, err := unpackWorking(working)
	if err != nil || e.Post.Rev != from {
		return err
	}
	e.Post.Rev = to
	next, err := packWorking(e, model.NewRevision())
	if err != nil {
		return err
	}
	_, err = storage.PutPost(ctx, s.Driver, storage.PostWrite{Old: &working.Head, New: &next})
	return err
}

// WithWorkingCopies returns the ids of the author's posts that have a working copy.
func (b *Blog) WithWorkingCopies(ctx context.Context) (map[string]bool, error) {
	ids := map[string]bool{}
	lists := []model.List{model.WorkingCopiesOf(b.me)}
	err := b.store.walkLists(ctx, lists, func(head model.Head) { ids[head.ID] = true })
	return ids, err
}
