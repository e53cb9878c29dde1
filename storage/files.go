package storage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"billet/model"
	"billet/model/picture"
)

const (
	// chunks holds a file's bytes. Owner: the file's id. Key: the chunk's number.
	chunks Family = "chunk"
	// attachments are a post's images. Owner: the post's id. Key: the sum of the Ref.
	attachments = Table[model.Attachment]("attachment")
)

// filing is a change to the one row that names a file. Chunks that it doesn't
// name afterwards are removed.
type filing struct {
	Row RowKey `json:"row"`
	// Old is the revision that the change replaces.
	Old   model.Revision `json:"old_revision"`
	Files []model.File   `json:"files"`
}

// Sum returns the SHA-256 of some bytes, in hex.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (s *Store) newFile(data []byte) (model.File, error) {
	kind, err := picture.Check(data)
	if err != nil {
		return model.File{}, s.invalid(err)
	}
	return model.File{ID: model.NewID(), Size: len(data), Type: kind, Sum: Sum(data)}, nil
}

func chunkKeys(file model.File) []RowKey {
	keys := make([]RowKey, (min(file.Size, model.MaxFileBytes)+MaxRowValueBytes-1)/MaxRowValueBytes)
	for i := range keys {
		keys[i] = RowKey{chunks, file.ID, fmt.Sprintf("%03d", i)}
	}
	return keys
}

// refile makes a write to a row that named the file old, and now names next,
// which holds data. Either may be the zero File. The chunks go first, so a file
// that is named is whole.
func (s *Store) refile(ctx context.Context, w RowWrite, old, next model.File, data []byte) (applied bool, err error) {
	f := filing{w.RowKey, w.Old, []model.File{old, next}}
	err = intend(ctx, s.Driver, intent{File: &f}, func() error {
		var writes []RowWrite
		for i, key := range chunkKeys(next) {
			// A chunk never changes, so its file's id will do as its revision.
			writes = append(writes, RowWrite{Row: Row{key, model.Revision(next.ID), data[i*MaxRowValueBytes : min(len(data), (i+1)*MaxRowValueBytes)]}})
		}
		if _, err := s.Driver.PutRows(ctx, writes); err != nil {
			return err
		}
		if applied, err = putRow(ctx, s.Driver, w); err != nil {
			return err
		}
		return s.finishFiling(ctx, f, true)
	})
	return applied, err
}

// finishFiling removes the chunks that nothing names. While the row is as it was
// and its writer may be alive, new ones may yet be named.
func (s *Store) finishFiling(ctx context.Context, f filing, writerDone bool) error {
	rows, err := s.Driver.GetRows(ctx, []RowKey{f.Row})
	if err != nil {
		return err
	}
	if rows[f.Row].Rev == f.Old && !writerDone {
		return errNotYet
	}
	var writes []RowWrite
	for _, file := range f.Files {
		if !bytes.Contains(rows[f.Row].Value, []byte(`"`+file.ID+`"`)) {
			for _, key := range chunkKeys(file) {
				writes = append(writes, RowWrite{Row: Row{RowKey: key}, Old: model.Revision(file.ID)})
			}
		}
	}
	_, err = s.Driver.PutRows(ctx, writes)
	return err
}

func (s *Store) readFile(ctx context.Context, file model.File) ([]byte, error) {
	keys := chunkKeys(file)
	data := make([]byte, 0, len(keys)*min(file.Size, MaxRowValueBytes))
	for batch := range slices.Chunk(keys, 16) {
		rows, err := s.Driver.GetRows(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, key := range batch {
			data = append(data, rows[key].Value...)
		}
	}
	if Sum(data) != file.Sum {
		return nil, s.fail(ErrNotFound, "load the list again", "the image has just been removed, or is damaged")
	}
	return data, nil
}

// Attach stores an image for a post of the author's, which needn't be saved
// yet, in place of any with the same Ref. A copy that was exported without its
// location doesn't replace the image that it was made of.
func (b *Blog) Attach(ctx context.Context, post model.Head, a model.Attachment, data []byte) error {
	if err := b.mayAttach(ctx, post); err != nil {
		return err
	}
	for {
		item, err := attachments.Get(ctx, b.d, post.ID, Sum([]byte(a.Ref)))
		if err != nil || item.Value.File.Sum == Sum(data) {
			return err
		}
		if old := item.Value; old.File.ID != "" && (a.From == "" || a.From != old.From) {
			if same, err := b.IsCopy(ctx, old, data); same || err != nil {
				return err
			}
		}
		if a.File, err = b.store.newFile(data); err != nil {
			return err
		}
		a.Path, a.PrivateSum = cmp.Or(a.Path, item.Value.Path), Sum(picture.Private(data))
		write := item.Put(a)
		if item.Exists() {
			bin := b.newBin("change of an image in " + post.Slug)
			if err := b.store.keepRow(ctx, bin, item.RowKey, write.Rev); err != nil {
				return err
			}
		}
		if applied, err := b.store.refile(ctx, write, item.Value.File, a.File, data); applied || err != nil {
			return err
		}
	}
}

// IsCopy reports whether data is a stored image, with its location or without.
func (b *Blog) IsCopy(ctx context.Context, a model.Attachment, data []byte) (bool, error) {
	sum := Sum(data)
	if sum == a.File.Sum || a.PrivateSum != "" {
		return sum == a.File.Sum || sum == a.PrivateSum, nil
	}
	stored, err := b.store.readFile(ctx, a.File)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil && bytes.Equal(picture.Private(stored), data), err
}

// Detach removes the images with some Refs from a post of the author's.
func (b *Blog) Detach(ctx context.Context, post model.Head, refs []string) error {
	if err := b.mayAttach(ctx, post); err != nil {
		return err
	}
	for _, ref := range refs {
		item, err := attachments.Get(ctx, b.d, post.ID, Sum([]byte(ref)))
		if err == nil && item.Value.File.ID != "" {
			_, err = b.store.refile(ctx, item.Delete(), item.Value.File, model.File{}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Blog) mayAttach(ctx context.Context, post model.Head) error {
	stored, found, err := b.store.locate(ctx, post.ID, post.Slug)
	if found && !b.Owns(stored.Head) {
		return b.notMine(stored.Head)
	}
	return errors.Join(err, b.signedIn())
}

// Attachments returns the images stored for a post that Get has returned.
func (b *Blog) Attachments(ctx context.Context, post model.Head) ([]model.Attachment, error) {
	items, err := attachments.All(ctx, b.d, post.ID)
	return values(items), err
}

// Attachment returns an image's bytes. Others get it only while the published
// text names it, and without its location.
func (b *Blog) Attachment(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	if !b.Owns(post.Head) && (post.Draft() || !post.Mentions(a.Ref)) {
		return nil, b.store.fail(ErrNotFound, "read the post again", "the post %q has no such image", post.Slug)
	}
	data, err := b.store.readFile(ctx, a.File)
	if err == nil && !b.Owns(post.Head) {
		data = picture.Private(data)
	}
	return data, err
}

// PrivateAttachment is Attachment without the location, also for the owner.
func (b *Blog) PrivateAttachment(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	data, err := b.Attachment(ctx, post, a)
	return picture.Private(data), err
}

// Bulky reports whether a family's rows tend to be as large as a row can be.
func (f Family) Bulky() bool { return f == chunks }
