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

// TrashEntry are what one piece of work destroyed of one post, or of no post.
type TrashEntry struct {
	PostID string
	// Things has chunks without their bytes, which Chunk reads.
	Things []change.Trashed
	Chunk  func(storage.RowKey) ([]byte, error)
}

func (r TrashEntry) post(working bool) (change.Trashed, bool) {
	for _, thing := range slices.Backward(r.Things) {
		if thing.Post != nil && model.IsWorkingSlug(thing.Post.Slug) == working {
			return thing, true
		}
	}
	return change.Trashed{}, false
}

// Version returns the post among the remains, or else the text of its working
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
	e.Post.ID, e.Post.Owner, e.Post.Slug = thing.Post.ID, thing.Post.Owner, cmp.Or(e.Slug, e.Post.DefaultSlug())
	return e.Post, true, true
}

// Restorer brings remains back into a store. What they replace goes to the trash.
type Restorer struct {
	// Undo leaves alone a post that has changed since.
	Undo bool
	// Private brings every post back as a draft.
	Private bool

	store *core
	bin   change.Bin
	slugs map[string]string
}

// Restored is how some remains came back.
type Restored struct {
	// Post is zero if the remains had none.
	Post model.Head
	// Notes say what isn't as it was.
	Notes []string
	// Partly says that something was left in the trash.
	Partly bool
	// Changed says that Undo has left the post alone, as it has changed since.
	Changed bool
	// Replaced says that another version was there, which is in the trash now.
	Replaced bool
}

func (r *Restored) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Restorer returns one that knows where every post is now.
// It checks no rights: an author is only given remains that they removed themselves.
func (b *Blog) Restorer(ctx context.Context) (*Restorer, error) {
	if err := b.signedIn(); err != nil {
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
	return &Restorer{store: s, bin: b.newBin("restore"), slugs: slugs}, err
}

// Restore brings back a post's images and comments first, so that it is never seen without them.
func (r *Restorer) Restore(ctx context.Context, remains TrashEntry) (result Restored, err error) {
	var current model.Post
	if remains.PostID != "" {
		if current, _, err = r.store.locate(ctx, remains.PostID, r.slugs[remains.PostID]); err != nil {
			return result, err
		}
	}
	thing, hasPost := remains.post(false)
	if hasPost && r.Undo && !slices.Contains([]model.Revision{"", thing.By, thing.Post.Rev}, current.Rev) {
		result.Post, result.Partly, result.Changed = current.Head, true, true
		result.note("it has changed since, and stays as it is")
		return result, nil
	}
	if err := r.rows(ctx, remains, &result); err != nil {
		return result, err
	}
	version, _, hasVersion := remains.Version()
	if !hasVersion {
		return result, nil
	}
	if !hasPost && current.Rev == "" { // a working copy whose post is gone becomes one
		version.Status, version.Rev = model.Draft, model.NewRevision()
		return result, r.post(ctx, change.TrashedPost(version, ""), current, &result)
	}
	result.Post = current.Head
	if hasPost {
		if err := r.post(ctx, thing, current, &result); err != nil {
			return result, err
		}
	}
	return result, r.working(ctx, remains, version.Rev, &result)
}

// post puts a version back in place of current, which has no revision if the post is gone.
func (r *Restorer) post(ctx context.Context, thing change.Trashed, current model.Post, result *Restored) error {
	next, err := r.fit(ctx, thing, current, result)
	if err != nil {
		return err
	}
	var old *model.Head
	if current.Rev != "" {
		if current.Status == next.Status && current.SameText(next) {
			result.Post = current.Head
			return nil
		}
		old, result.Replaced = &current.Head, true
		if err := change.Keep(r.store.Store, r.bin, []change.Trashed{change.TrashedPost(current, next.Rev)}); err != nil {
			return err
		}
	}
	applied, err := r.store.put(ctx, old, next)
	if err != nil {
		return err
	}
	if !applied {
		return r.store.Fail(storage.ErrConflict, "try again", "%q was changed elsewhere meanwhile", next.Slug)
	}
	result.Post, r.slugs[next.ID] = next.Head, next.Slug
	return r.store.admin().RecordSlugs(ctx, []SlugChange{{ID: next.ID, Slug: next.Slug}})
}

// fit returns a version as it can be stored now: under a free slug, and public
// only if nothing has withdrawn the post since.
func (r *Restorer) fit(ctx context.Context, thing change.Trashed, current model.Post, result *Restored) (model.Post, error) {
	next := *thing.Post
	untouched := current.Rev == thing.By
	withdrawn := !untouched && current.Draft()
	if (withdrawn || r.Private) && (next.Status == model.Published || next.Status == model.Scheduled) {
		next.Unpublish()
		result.note("it is a draft now; billet publish makes it public")
	}
	if !untouched && current.Rev != "" {
		next.Slug = current.Slug
	}
	if next.Slug != current.Slug {
		_, taken, err := r.store.at(ctx, next.Slug)
		if taken && current.Rev != "" {
			next.Slug = current.Slug
		} else if taken {
			next.Slug, err = New(r.store.Store, "", nil).FreeSlug(ctx, next.Slug)
		}
		if err != nil {
			return next, err
		}
		if taken {
			result.note("another post has the slug %s now", thing.Post.Slug)
		}
	}
	// The very same version keeps its revision, and so agrees with a backup again.
	if next.Slug != thing.Post.Slug || next.Status != thing.Post.Status {
		next.Rev = model.NewRevision()
	}
	return next, nil
}

// working puts back the working copy, which built on the revision base.
func (r *Restorer) working(ctx context.Context, remains TrashEntry, base model.Revision, result *Restored) error {
	thing, found := remains.post(true)
	if !found {
		return nil
	}
	current, err := r.store.stored(ctx, thing.Post.Slug)
	if err != nil || current.Rev == thing.Post.Rev {
		return err
	}
	if r.Undo && current.Rev != thing.By {
		result.Partly, result.Changed = true, true
		result.note("its waiting changes are others now, and stay")
		return nil
	}
	write := storage.PostWrite{New: thing.Post}
	if current.Rev != "" {
		write.Old = &current.Head
		if err := change.Keep(r.store.Store, r.bin, []change.Trashed{change.TrashedPost(current, thing.Post.Rev)}); err != nil {
			return err
		}
	}
	if _, err := storage.PutPost(ctx, r.store.Driver, write); err != nil {
		return err
	}
	if _, withPost := remains.post(false); !withPost || result.Post.Rev == base {
		return nil
	}
	return r.store.carryWorking(ctx, *thing.Post, base, result.Post.Rev)
}

// rows puts back those that nothing else has changed since.
func (r *Restorer) rows(ctx context.Context, remains TrashEntry, result *Restored) error {
	var things []change.Trashed
	var keys, pieces []storage.RowKey
	for _, thing := range remains.Things {
		switch {
		case thing.Row == nil:
		case FileIDOf(thing.Row.RowKey) != "":
			pieces = append(pieces, thing.Row.RowKey)
		default:
			things, keys = append(things, thing), append(keys, thing.Row.RowKey)
		}
	}
	stored, err := r.store.Driver.GetRows(ctx, keys)
	if err != nil {
		return err
	}
	var writes []storage.RowWrite
	var replaced []storage.Row
	var left change.Tally
	unwanted := map[string]bool{}
	for _, thing := range things {
		current := stored[thing.Row.RowKey]
		switch {
		case current.Rev == thing.Row.Rev:
		case current.Rev == thing.By:
			writes = append(writes, storage.RowWrite{Row: *thing.Row, Old: current.Rev})
			if current.Rev != "" {
				replaced = append(replaced, current)
			}
			stored[thing.Row.RowKey] = *thing.Row
		case KindOf(thing) != "":
			left.Add(KindOf(thing))
			unwanted[FileOf(*thing.Row).ID] = true
		}
	}
	if left != nil {
		result.Partly = true
		result.note("changed since, and left so: %s", left)
	}
	pieces = slices.DeleteFunc(pieces, func(key storage.RowKey) bool { return unwanted[FileIDOf(key)] })
	if err := r.chunks(ctx, remains, pieces); err != nil {
		return err
	}
	return r.replaceRows(ctx, remains.PostID, writes, replaced)
}

func (r *Restorer) chunks(ctx context.Context, remains TrashEntry, keys []storage.RowKey) error {
	for _, key := range keys {
		data, err := remains.Chunk(key)
		if err != nil {
			return err
		}
		if _, err := storage.PutRow(ctx, r.store.Driver, storage.RowWrite{Row: storage.Row{RowKey: key, Rev: model.Revision(FileIDOf(key)), Value: data}}); err != nil {
			return err
		}
	}
	return nil
}

// replaceRows makes writes, and removes the files that only the replaced rows named.
func (r *Restorer) replaceRows(ctx context.Context, postID string, writes []storage.RowWrite, replaced []storage.Row) error {
	by := map[storage.RowKey]model.Revision{}
	for _, w := range writes {
		by[w.RowKey] = w.Rev
	}
	var things []change.Trashed
	for _, row := range replaced {
		things = append(things, change.Trashed{PostID: postID, Row: &row, By: by[row.RowKey]})
		if err := r.store.keepChunks(ctx, r.bin, postID, chunkKeys(FileOf(row))); err != nil {
			return err
		}
	}
	if err := change.Keep(r.store.Store, r.bin, things); err != nil {
		return err
	}
	if _, err := r.store.Driver.PutRows(ctx, writes); err != nil {
		return err
	}
	for _, row := range replaced {
		if file := FileOf(row); file.ID != "" {
			if err := r.store.finishFiling(ctx, filing{Row: row.RowKey, Files: []model.File{file}}, true); err != nil {
				return err
			}
		}
	}
	return nil
}
