package blog

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/change"
)

// TrashEntry is what one piece of work destroyed of one post, or what belonged to no post.
type TrashEntry struct {
	PostID string
	// Things has chunks without their bytes, which Chunk reads.
	Things []change.Trashed
	Chunk  func(storage.RowKey) ([]byte, error)
}

// post returns the entry's last version of the post, or of its working copy.
func (r TrashEntry) post(working bool) (change.Trashed, bool) {
	for _, thing := range slices.Backward(r.Things) {
		if thing.Post != nil && model.IsWorkingSlug(thing.Post.Slug) == working {
			return thing, true
		}
	}
	return change.Trashed{}, false
}

// Version returns the entry's post, or else the text of its working
// copy, and whether another version took its place.
func (r TrashEntry) Version() (post model.Post, overwritten, found bool) {
	if thing, found := r.post(false); found {
		return *thing.Post, thing.By != "", true
	}
	thing, found := r.post(true)
	if !found {
		return post, false, false
	}
	e, _ := unpackWorking(*thing.Post) // a damaged one still has its body
	e.Post.Slug = cmp.Or(e.Slug, e.Post.DefaultSlug())
	e.Post.ID = thing.Post.ID
	e.Post.Owner = thing.Post.Owner
	return e.Post, true, true
}

// Restorer brings trash entries back into a store. What they replace goes to the trash.
type Restorer struct {
	// Undo leaves alone a post that has changed since.
	Undo bool
	// Private brings every post back as a draft.
	Private bool

	blog  *Blog
	store *blogStore
	bin   change.Bin
	slugs map[string]string
}

// Restored is how an entry came back.
type Restored struct {
	// Post is zero if the entry had none.
	Post model.Head
	// Notes say what isn't as it was.
	Notes []string
	// Incomplete says that something was left in the trash.
	Incomplete bool
	// Changed says that Undo has left the post alone, as it has changed since.
	Changed bool
	// Replaced says that another version was there, which is in the trash now.
	Replaced bool
}

func (r *Restored) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Restorer returns one that knows where every post is now.
// It checks no rights: an author is only given entries that they removed themselves.
func (b *Blog) Restorer(ctx context.Context) (*Restorer, error) {
	if err := b.requireSignIn(); err != nil {
		return nil, err
	}
	s := b.store
	// A delete that was cut off would take the post away again.
	if err := s.Recover(ctx); err != nil {
		return nil, err
	}
	if err := s.AwaitWrites(ctx); err != nil {
		return nil, err
	}
	slugs, err := s.slugsByID(ctx)
	return &Restorer{blog: b, store: s, bin: b.newBin("restore"), slugs: slugs}, err
}

// Restore brings back a post's images and comments first, so that it is never seen without them.
func (r *Restorer) Restore(ctx context.Context, entry TrashEntry) (Restored, error) {
	result, err := r.restore(ctx, entry)
	slug, stored := r.slugs[entry.PostID]
	if err != nil || !stored {
		return result, err
	}
	// The rows that came back may name a slug that the post didn't get.
	return result, r.store.admin().RecordSlugs(ctx, []SlugChange{{ID: entry.PostID, Slug: slug}})
}

func (r *Restorer) restore(ctx context.Context, entry TrashEntry) (result Restored, err error) {
	var current model.Post
	if entry.PostID != "" {
		current, _, err = r.store.getByID(ctx, entry.PostID, r.slugs[entry.PostID])
		if err != nil {
			return result, err
		}
	}
	thing, hasPost := entry.post(false)
	changedSince := hasPost && current.Rev != "" && current.Rev != thing.By && current.Rev != thing.Post.Rev
	if r.Undo && changedSince {
		result.Post = current.Head
		result.Incomplete, result.Changed = true, true
		result.note("it has changed since, and stays as it is")
		return result, nil
	}
	if err := r.restoreRows(ctx, entry, &result); err != nil {
		return result, err
	}
	version, _, hasVersion := entry.Version()
	if !hasVersion {
		return result, nil
	}
	if !hasPost && current.Rev == "" { // a working copy whose post is gone becomes one
		version.Status = model.Draft
		version.Rev = model.NewRevision()
		err = r.restorePost(ctx, change.TrashedPost(version, ""), current, &result)
		return result, err
	}
	result.Post = current.Head
	if hasPost {
		if err := r.restorePost(ctx, thing, current, &result); err != nil {
			return result, err
		}
	}
	err = r.restoreWorking(ctx, entry, version.Rev, &result)
	return result, err
}

// restorePost puts a version back in place of current, which has no revision if the post is gone.
func (r *Restorer) restorePost(ctx context.Context, thing change.Trashed, current model.Post, result *Restored) error {
	next, err := r.adapt(ctx, thing, current, result)
	if err != nil {
		return err
	}
	var old *model.Head
	if current.Rev != "" {
		if current.Status == next.Status && current.SameText(next) {
			result.Post = current.Head
			return nil
		}
		old = &current.Head
		result.Replaced = true
		if err := r.store.keepPost(r.bin, current, next.Rev); err != nil {
			return err
		}
	}
	applied, err := r.store.putPost(ctx, old, next)
	if err != nil {
		return err
	}
	if !applied {
		return r.store.Fail(storage.ErrConflict, "try again", "%q was changed elsewhere meanwhile", next.Slug)
	}
	result.Post = next.Head
	r.slugs[next.ID] = next.Slug
	if old == nil && r.blog.Owns(next.Head) {
		_ = r.blog.addToHistory(BroughtBack, next) // the history reports its own failures
	}
	return nil
}

// adapt returns a version as it can be stored now: under a free slug, and public
// only if nothing has withdrawn the post since.
func (r *Restorer) adapt(
	ctx context.Context, thing change.Trashed, current model.Post, result *Restored,
) (model.Post, error) {
	next := *thing.Post
	changedSince := current.Rev != thing.By
	withdrawn := changedSince && current.Draft()
	public := next.Status == model.Published || next.Status == model.Scheduled
	if public && (withdrawn || r.Private) {
		next.Unpublish()
		result.note("it is a draft now; billet publish makes it public")
	}
	if changedSince && current.Rev != "" {
		next.Slug = current.Slug
	}
	if next.Slug != current.Slug {
		slug, err := r.availableSlug(ctx, next.Slug, current, result)
		if err != nil {
			return next, err
		}
		next.Slug = slug
	}
	// The very same version keeps its revision, and so agrees with a backup again.
	if next.Slug != thing.Post.Slug || next.Status != thing.Post.Status {
		next.Rev = model.NewRevision()
	}
	return next, nil
}

// availableSlug returns wanted if that is free, or else the post's current slug, or else a numbered one.
func (r *Restorer) availableSlug(
	ctx context.Context, wanted string, current model.Post, result *Restored,
) (string, error) {
	_, taken, err := r.store.getBySlug(ctx, wanted)
	if err != nil || !taken {
		return wanted, err
	}
	slug := current.Slug
	if current.Rev == "" {
		slug, err = New(r.store.Store, "", nil).FreeSlug(ctx, wanted)
		if err != nil {
			return "", err
		}
	}
	result.note("another post has the slug %s now", wanted)
	return slug, nil
}

// restoreWorking puts back the working copy, which built on the revision base.
func (r *Restorer) restoreWorking(ctx context.Context, entry TrashEntry, base model.Revision, result *Restored) error {
	thing, found := entry.post(true)
	if !found {
		return nil
	}
	current, err := r.store.getRaw(ctx, thing.Post.Slug)
	if err != nil || current.Rev == thing.Post.Rev {
		return err
	}
	if r.Undo && current.Rev != thing.By {
		result.Incomplete, result.Changed = true, true
		result.note("its waiting changes are others now, and stay")
		return nil
	}
	write := storage.PostWrite{New: thing.Post}
	if current.Rev != "" {
		write.Old = &current.Head
		if err := r.store.keepPost(r.bin, current, thing.Post.Rev); err != nil {
			return err
		}
	}
	if _, err := storage.PutPost(ctx, r.store.Driver, write); err != nil {
		return err
	}
	_, hasPost := entry.post(false)
	if !hasPost || result.Post.Rev == base {
		return nil
	}
	return r.store.rebaseWorking(ctx, *thing.Post, base, result.Post.Rev)
}
