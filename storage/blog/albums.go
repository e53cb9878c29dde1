package blog

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/model/picture"
	"billet/storage"
)

// Albums are the photo albums of the author and their friends.
type Albums struct{ blog *Blog }

// Albums returns that part of the blog.
func (b *Blog) Albums() Albums { return Albums{b} }

const (
	// albums are an author's. Owner: the handle. Key: the name, in lower case.
	albums = storage.Table[model.Album]("album")
	// photos are read oldest first. Owner: the album's id. Key: the photo's id.
	photos = storage.Table[model.Photo]("photo")
)

// List returns an author's albums, by name.
func (al Albums) List(ctx context.Context, owner string) ([]model.Album, error) {
	if err := al.blog.People().requireFriend(ctx, owner, "albums"); err != nil {
		return nil, err
	}
	items, err := albums.All(ctx, al.blog.driver, owner)
	return values(items), err
}

// OfFriends returns the albums of all the author's friends, the last changed first.
func (al Albums) OfFriends(ctx context.Context) ([]model.Album, error) {
	friends, err := al.blog.People().Friends(ctx, al.blog.me)
	if err != nil {
		return nil, err
	}
	each, err := storage.Each(ctx, friends, al.List)
	all := slices.Concat(each...)
	slices.SortFunc(all, func(a, b model.Album) int { return b.Updated.Compare(a.Updated) })
	return all, err
}

// Get returns an author's album by its name.
func (al Albums) Get(ctx context.Context, owner, name string) (model.Album, error) {
	item, err := al.album(ctx, owner, name)
	return item.Value, err
}

func (al Albums) album(ctx context.Context, owner, name string) (item storage.Item[model.Album], err error) {
	if err := al.blog.People().requireFriend(ctx, owner, "albums"); err != nil {
		return item, err
	}
	if checkAlbumName(name) == nil {
		item, err = albums.Get(ctx, al.blog.driver, owner, model.TagKey(name))
		if err != nil || item.Exists() {
			return item, err
		}
	}
	return item, al.blog.store.Fail(storage.ErrNotFound, "see billet album list", "%s has no album %q", owner, name)
}

func checkAlbumName(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("an album needs a name")
	}
	return model.CheckName("the name", name, model.MaxNameChars)
}

// Create returns the author's album of a name, which it makes if there is none.
func (al Albums) Create(ctx context.Context, name string) (model.Album, error) {
	return al.touchAlbum(ctx, name, false)
}

// touchAlbum returns the author's album of a name, and makes it if there is none.
// If updated is set, it dates the album's last change now.
func (al Albums) touchAlbum(ctx context.Context, name string, updated bool) (album model.Album, err error) {
	if err := al.blog.requireSignIn(); err != nil {
		return album, err
	}
	if err := checkAlbumName(name); err != nil {
		return album, al.blog.store.Invalid(err)
	}
	touch := func(item *storage.Item[model.Album]) error {
		if item.Exists() && !updated {
			album = item.Value
			return storage.ErrUnchanged
		}
		if !item.Exists() {
			item.Value = model.Album{ID: model.NewID(), Owner: al.blog.me, Name: strings.TrimSpace(name)}
		}
		item.Value.Updated = model.StoredDate(time.Now())
		album = item.Value
		return nil
	}
	err = albums.Update(ctx, al.blog.driver, al.blog.me, model.TagKey(name), touch)
	return album, err
}

// AddPhoto stores a picture, without its location, in an album of the author's,
// which it makes if there is none.
func (al Albums) AddPhoto(ctx context.Context, albumName, caption string, data []byte) (photo model.Photo, err error) {
	if err := errors.Join(checkPhoto(data), checkCaption(caption)); err != nil {
		return photo, al.blog.store.Invalid(err)
	}
	now := time.Now()
	data = picture.Private(data)
	photo = model.Photo{ID: model.TimeID(now, model.NewID()[:8]), Caption: caption, At: model.StoredDate(now)}
	photo.File, err = al.blog.store.newFile(data)
	if err != nil {
		return photo, err
	}
	album, err := al.touchAlbum(ctx, albumName, true)
	if err != nil {
		return photo, err
	}
	write := photos.At(album.ID, photo.ID).Put(photo)
	if _, err := al.blog.store.putFileRow(ctx, write, model.File{}, photo.File, data); err != nil {
		return photo, err
	}
	al.blog.Inbox().announceToFriends(ctx, model.NewPhotos, photo.ID)
	return photo, nil
}

func checkPhoto(data []byte) error {
	kind, err := picture.Check(data)
	if kind == picture.SVG {
		return errors.New("an album takes JPEG, PNG, GIF and WebP, but no SVG")
	}
	return err
}

func checkCaption(caption string) error {
	return model.CheckChars("the caption", caption, model.MaxBioChars)
}

// Photos returns an album's photos, oldest first.
func (al Albums) Photos(ctx context.Context, album model.Album) ([]model.Photo, error) {
	album, err := al.Get(ctx, album.Owner, album.Name)
	if err != nil {
		return nil, err
	}
	items, err := photos.All(ctx, al.blog.driver, album.ID)
	return values(items), err
}

func (al Albums) photo(ctx context.Context, album model.Album, id string) (item storage.Item[model.Photo], err error) {
	album, err = al.Get(ctx, album.Owner, album.Name)
	if err != nil {
		return item, err
	}
	if id != "" {
		item, err = photos.Get(ctx, al.blog.driver, album.ID, id)
		if err != nil || item.Exists() {
			return item, err
		}
	}
	return item, al.blog.store.Fail(storage.ErrNotFound, "see billet album show", "the album has no photo %q", id)
}

// Photo returns a photo and its bytes.
func (al Albums) Photo(ctx context.Context, album model.Album, id string) (model.Photo, []byte, error) {
	item, err := al.photo(ctx, album, id)
	if err != nil {
		return item.Value, nil, err
	}
	data, err := al.blog.store.readFile(ctx, item.Value.File)
	return item.Value, data, err
}

// SetCaption changes the caption of a photo in an album of the author's.
func (al Albums) SetCaption(ctx context.Context, albumName, id, caption string) error {
	if err := checkCaption(caption); err != nil {
		return al.blog.store.Invalid(err)
	}
	for {
		item, err := al.photo(ctx, model.Album{Owner: al.blog.me, Name: albumName}, id)
		if err != nil {
			return err
		}
		item.Value.Caption = caption
		applied, err := storage.PutRow(ctx, al.blog.driver, item.Put(item.Value))
		if applied || err != nil {
			return err
		}
	}
}

// DeletePhoto removes a photo from an album of the author's, to the trash.
func (al Albums) DeletePhoto(ctx context.Context, albumName, id string) error {
	bin := al.blog.newBin("deletion of a photo from " + albumName)
	for {
		item, err := al.photo(ctx, model.Album{Owner: al.blog.me, Name: albumName}, id)
		if err != nil {
			return err
		}
		if err := al.blog.store.keepRow(ctx, bin, item.RowKey, ""); err != nil {
			return err
		}
		deleted, err := al.blog.store.deleteFileRow(ctx, item.Delete(), item.Value.File)
		if err != nil {
			return err
		}
		if deleted {
			al.blog.Inbox().retract(ctx, model.NewPhotos, id)
			return nil
		}
	}
}

// Delete removes an album of the author's with its photos, to the trash.
func (al Albums) Delete(ctx context.Context, name string) error {
	item, err := al.album(ctx, al.blog.me, name)
	if err != nil {
		return err
	}
	rows, err := al.blog.store.rowsOf(ctx, storage.Family(photos), item.Value.ID)
	if err != nil {
		return err
	}
	bin := al.blog.newBin("deletion of the album " + item.Value.Name)
	if err := al.blog.store.keepRow(ctx, bin, item.RowKey, ""); err != nil {
		return err
	}
	if err := al.blog.store.keepRows(ctx, bin, "", rows); err != nil {
		return err
	}
	err = withIntent(ctx, al.blog.driver, intent{DeleteAlbum: &item.Value}, func() error {
		return al.blog.store.finishDeleteAlbum(ctx, item.Value)
	})
	if err != nil {
		return err
	}
	for _, row := range rows {
		al.blog.Inbox().retract(ctx, model.NewPhotos, row.Key)
	}
	return nil
}

func (s *blogStore) finishDeleteAlbum(ctx context.Context, album model.Album) error {
	for {
		item, err := albums.Get(ctx, s.Driver, album.Owner, model.TagKey(album.Name))
		if err != nil {
			return err
		}
		if item.Value.ID != album.ID { // it is gone, though a new album may have its name
			return s.deletePhotos(ctx, album.ID)
		}
		if _, err := storage.PutRow(ctx, s.Driver, item.Delete()); err != nil {
			return err
		}
	}
}

func (s *blogStore) deletePhotos(ctx context.Context, albumID string) error {
	return removeFiles(ctx, s, photos, albumID, func(p model.Photo) model.File { return p.File })
}

// CopyToPost copies a photo of the author's to a post, and returns the address by
// which the text can show it. The copy is as public as that text.
func (al Albums) CopyToPost(ctx context.Context, post model.Head, albumName, id string) (ref string, err error) {
	photo, data, err := al.Photo(ctx, model.Album{Owner: al.blog.me, Name: albumName}, id)
	if err != nil {
		return "", err
	}
	ref = "photo-" + photo.File.SHA256[:10] + "." + photo.File.Type
	return ref, al.blog.Images().Attach(ctx, post, model.Attachment{Ref: ref}, data)
}
