package blog

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"billet/model"
	"billet/model/picture"
	"billet/storage"
)

// Images are the images stored with posts.
type Images struct{ blog *Blog }

// Images returns that part of the blog.
func (b *Blog) Images() Images { return Images{b} }

// attachments are a post's images. Owner: the post's id. Key: the SHA-256 of the Ref.
const attachments = storage.Table[model.Attachment]("attachment")

// Attach stores an image for a post of the author's, which needn't be saved
// yet, in place of any with the same Ref. A copy that was exported without its
// location doesn't replace the image that it was made of.
func (im Images) Attach(ctx context.Context, post model.Head, a model.Attachment, data []byte) error {
	if err := im.checkMayAttach(ctx, post); err != nil {
		return err
	}
	for {
		item, err := attachments.Get(ctx, im.blog.driver, post.ID, model.SHA256([]byte(a.Ref)))
		if err != nil || item.Value.File.SHA256 == model.SHA256(data) {
			return err
		}
		old := item.Value
		sameSource := a.From != "" && a.From == old.From
		if old.File.ID != "" && !sameSource {
			isCopy, err := im.IsCopy(ctx, old, data)
			if isCopy || err != nil {
				return err
			}
		}
		a.File, err = im.blog.store.newFile(data)
		if err != nil {
			return err
		}
		a.Path = cmp.Or(a.Path, old.Path)
		a.PrivateSHA256 = model.SHA256(picture.Private(data))
		write := item.Put(a)
		if item.Exists() {
			bin := im.blog.newBin("change of an image in " + post.Slug)
			if err := im.blog.store.keepRow(ctx, bin, item.RowKey, write.Rev); err != nil {
				return err
			}
		}
		applied, err := im.blog.store.putFileRow(ctx, write, old.File, a.File, data)
		if applied || err != nil {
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
	if err := im.checkMayAttach(ctx, post); err != nil {
		return err
	}
	for _, ref := range refs {
		item, err := attachments.Get(ctx, im.blog.driver, post.ID, model.SHA256([]byte(ref)))
		if err != nil {
			return err
		}
		if item.Value.File.ID == "" {
			continue
		}
		if _, err := im.blog.store.deleteFileRow(ctx, item.Delete(), item.Value.File); err != nil {
			return err
		}
	}
	return nil
}

func (im Images) checkMayAttach(ctx context.Context, post model.Head) error {
	stored, found, err := im.blog.store.getByID(ctx, post.ID, post.Slug)
	if found && !im.blog.Owns(stored.Head) {
		return im.blog.notOwnerError(stored.Head)
	}
	return errors.Join(err, im.blog.requireSignIn())
}

// List returns the images stored for a post that Get has returned.
func (im Images) List(ctx context.Context, post model.Head) ([]model.Attachment, error) {
	items, err := attachments.All(ctx, im.blog.driver, post.ID)
	return values(items), err
}

// Read returns an image's bytes. Others get it only while the published
// text names it, and without its location.
func (im Images) Read(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	if !im.blog.Owns(post.Head) && (post.Draft() || !post.Mentions(a.Ref)) {
		return nil, im.blog.store.Fail(storage.ErrNotFound, "read the post again",
			"the post %q has no such image", post.Slug)
	}
	data, err := im.blog.store.readFile(ctx, a.File)
	if err == nil && !im.blog.Owns(post.Head) {
		data = picture.Private(data)
	}
	return data, err
}

// ReadPrivate is Read without the location, also for the owner.
func (im Images) ReadPrivate(ctx context.Context, post model.Post, a model.Attachment) ([]byte, error) {
	data, err := im.Read(ctx, post, a)
	return picture.Private(data), err
}

// Discard removes the images of a post that was never saved, to the trash.
func (im Images) Discard(ctx context.Context, post model.Head) error {
	if err := im.blog.requireSignIn(); err != nil {
		return err
	}
	images, err := im.List(ctx, post)
	if err != nil || len(images) == 0 {
		return err
	}
	// A save that got no answer may have arrived after all.
	_, stored, err := im.blog.store.searchByID(ctx, post.ID, post.Slug)
	if stored || err != nil {
		return err
	}
	return im.blog.store.purgeInto(ctx, im.blog.newBin("discard of “"+post.Name()+"”"), post.ID)
}
