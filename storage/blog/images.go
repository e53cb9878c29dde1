package blog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"billet/model"
	"billet/model/picture"
	"billet/storage"
)

// Images are the images stored with posts.
type Images struct{ blog *Blog }

// Images returns that part of the blog.
func (b *Blog) Images() Images { return Images{b} }

const (
	// chunks holds a file's bytes. Owner: the file's id. Key: the chunk's number.
	chunks storage.Family = "chunk"
	// attachments are a post's images. Owner: the post's id. Key: the sum of the Ref.
	attachments = storage.Table[model.Attachment]("attachment")
)

// filing is a change to the one row that names a file. Chunks that it doesn't
// name afterwards are removed.
type filing struct {
	Row storage.RowKey `json:"row"`
	// Old is the revision that the change replaces.
	Old   model.Revision `json:"old_revision"`
	Files []model.File   `json:"files"`
}

func (s *core) newFile(data []byte) (model.File, error) {
	kind, err := picture.Check(data)
	if err != nil {
		return model.File{}, s.Invalid(err)
	}
	return model.File{ID: model.NewID(), Size: len(data), Type: kind, SHA256: model.SHA256(data)}, nil
}

func chunkKeys(file model.File) []storage.RowKey {
	keys := make([]storage.RowKey, (min(file.Size, model.MaxFileBytes)+storage.MaxRowValueBytes-1)/storage.MaxRowValueBytes)
	for i := range keys {
		keys[i] = storage.RowKey{Family: chunks, Owner: file.ID, Key: fmt.Sprintf("%03d", i)}
	}
	return keys
}

// refile makes a write to a row that named the file old, and now names next,
// which holds data. Either may be the zero File. The chunks go first, so a file
// that is named is whole.
func (s *core) refile(ctx context.Context, w storage.RowWrite, old, next model.File, data []byte) (applied bool, err error) {
	f := filing{w.RowKey, w.Old, []model.File{old, next}}
	err = intend(ctx, s.Driver, intent{File: &f}, func() error {
		var writes []storage.RowWrite
		for i, key := range chunkKeys(next) {
			// A chunk never changes, so its file's id will do as its revision.
			writes = append(writes, storage.RowWrite{Row: storage.Row{RowKey: key, Rev: model.Revision(next.ID), Value: data[i*storage.MaxRowValueBytes : min(len(data), (i+1)*storage.MaxRowValueBytes)]}})
		}
		if _, err := s.Driver.PutRows(ctx, writes); err != nil {
			return err
		}
		if applied, err = storage.PutRow(ctx, s.Driver, w); err != nil {
			return err
		}
		return s.finishFiling(ctx, f, true)
	})
	return applied, err
}

// finishFiling removes the chunks that nothing names. While the row is as it was
// and its writer may be alive, new ones may yet be named.
func (s *core) finishFiling(ctx context.Context, f filing, writerDone bool) error {
	rows, err := s.Driver.GetRows(ctx, []storage.RowKey{f.Row})
	if err != nil {
		return err
	}
	if rows[f.Row].Rev == f.Old && !writerDone {
		return errNotYet
	}
	var writes []storage.RowWrite
	for _, file := range f.Files {
		if !bytes.Contains(rows[f.Row].Value, []byte(`"`+file.ID+`"`)) {
			for _, key := range chunkKeys(file) {
				writes = append(writes, storage.RowWrite{Row: storage.Row{RowKey: key}, Old: model.Revision(file.ID)})
			}
		}
	}
	_, err = s.Driver.PutRows(ctx, writes)
	return err
}

func (s *core) readFile(ctx context.Context, file model.File) ([]byte, error) {
	keys := chunkKeys(file)
	data := make([]byte, 0, len(keys)*min(file.Size, storage.MaxRowValueBytes))
	for batch := range slices.Chunk(keys, 16) {
		rows, err := s.Driver.GetRows(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, key := range batch {
			data = append(data, rows[key].Value...)
		}
	}
	if model.SHA256(data) != file.SHA256 {
		return nil, s.Fail(storage.ErrNotFound, "load the list again", "the image has just been removed, or is damaged")
	}
	return data, nil
}

// Attach stores an image for a post of the author's, which needn't be saved
// yet, in place of any with the same Ref. A copy that was exported without its
// location doesn't replace the image that it was made of.
func (im Images) Attach(ctx context.Context, post model.Head, a model.Attachment, data []byte) error {
	if err := im.mayAttach(ctx, post); err != nil {
		return err
	}
	for {
		item, err := attachments.Get(ctx, im.blog.d, post.ID, model.SHA256([]byte(a.Ref)))
		if err != nil || item.Value.File.SHA256 == model.SHA256(data) {
			return err
		}
		if old := item.Value; old.File.ID != "" && (a.From == "" || a.From != old.From) {
			if same, err := im.IsCopy(ctx, old, data); same || err != nil {
				return err
			}
		}
		if a.File, err = im.blog.store.newFile(data); err != nil {
			return err
		}
		a.Path, a.PrivateSHA256 = cmp.Or(a.Path, item.Value.Path), model.SHA256(picture.Private(data))
		write := item.Put(a)
		if item.Exists() {
			bin := im.blog.newBin("change of an image in " + post.Slug)
			if err := im.blog.store.keepRow(ctx, bin, item.RowKey, write.Rev); err != nil {
				return err
			}
		}
		if applied, err := im.blog.store.refile(ctx, write, item.Value.File, a.File, data); applied || err != nil {
			return err
		}
	}
}

// IsCopy reports whether data is a stored image, with its location or without.
func (im Images) IsCopy(ctx context.Context, a model.Attachment, data []byte) (bool, error) {
	sum := model.SHA256(data)
	if sum == a.File.SHA256 || a.PrivateSHA256 != "" {
		return sum == a.File.SHA256 || sum == a.PrivateSHA256, nil
	}
	stored, err := im.blog.store.readFile(ctx, a.File)
	if errors.Is(err, storage.ErrNotFound) {
		return false, nil
	}
	return err == nil && bytes.Equal(picture.Private(stored), data), err
}

// Detach removes the images with some Refs from a post of the author's.
func (im Images) Detach(ctx context.Context, post model.Head, refs []string) error {
	if err := im.mayAttach(ctx, post); err != nil {
		return err
	}
	for _, ref := range refs {
		item, err := attachments.Get(ctx, im.blog.d, post.ID, model.SHA256([]byte(ref)))
		if err == nil && item.Value.File.ID != "" {
			_, err = im.blog.store.refile(ctx, item.Delete(), item.Value.File, model.File{}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (im Images) mayAttach(ctx context.Context, post model.Head) error {
	stored, found, err := im.blog.store.locate(ctx, post.ID, post.Slug)
	if found && !im.blog.Owns(stored.Head) {
		return im.blog.notMine(stored.Head)
	}
	return errors.Join(err, im.blog.signedIn())
}

// List returns the images stored for a post that Get has returned.
func (im Images) List(ctx context.Context, post model.Head) ([]model.Attachment, error) {
	items, err := attachments.All(ctx, im.blog.d, post.ID)
	return values(items), err
}

// Read returns an image's bytes. Others get it only while the published
// text names it, and without its location.
func (im Images) Read(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	if !im.blog.Owns(post.Head) && (post.Draft() || !post.Mentions(a.Ref)) {
		return nil, im.blog.store.Fail(storage.ErrNotFound, "read the post again", "the post %q has no such image", post.Slug)
	}
	data, err := im.blog.store.readFile(ctx, a.File)
	if err == nil && !im.blog.Owns(post.Head) {
		data = picture.Private(data)
	}
	return data, err
}

// ReadPrivate is Attachment without the location, also for the owner.
func (im Images) ReadPrivate(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	data, err := im.Read(ctx, post, a)
	return picture.Private(data), err
}

// IsBulky reports whether a family's rows tend to be as large as a row can be.
func IsBulky(f storage.Family) bool { return f == chunks }
