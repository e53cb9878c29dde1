package storage

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/model/picture"
)

const (
	// albums are an author's. Owner: the handle. Key: the name, in lower case.
	albums = Table[model.Album]("album")
	// photos are read oldest first. Owner: the album's id. Key: the photo's id.
	photos = Table[model.Photo]("photo")
)

// Albums returns an author's albums, by name.
func (b *Blog) Albums(ctx context.Context, owner string) ([]model.Album, error) {
	if err := b.mayVisit(ctx, owner, "albums"); err != nil {
		return nil, err
	}
	items, err := albums.All(ctx, b.d, owner)
	return values(items), err
}

// FriendsAlbums returns the albums of all the author's friends, the last changed first.
func (b *Blog) FriendsAlbums(ctx context.Context) ([]model.Album, error) {
	friends, err := b.Friends(ctx, b.me)
	if err != nil {
		return nil, err
	}
	each, err := Each(ctx, friends, b.Albums)
	all := slices.Concat(each...)
	slices.SortFunc(all, func(a, b model.Album) int { return b.Updated.Compare(a.Updated) })
	return all, err
}

// Album returns an author's album by its name.
func (b *Blog) Album(ctx context.Context, owner, name string) (model.Album, error) {
	item, err := b.album(ctx, owner, name)
	return item.Value, err
}

func (b *Blog) album(ctx context.Context, owner, name string) (item Item[model.Album], err error) {
	if err = b.mayVisit(ctx, owner, "albums"); err == nil && checkAlbumName(name) == nil {
		item, err = albums.Get(ctx, b.d, owner, model.TagKey(name))
	}
	if err == nil && !item.Exists() {
		err = b.store.fail(ErrNotFound, "see billet album list", "%s has no album %q", owner, name)
	}
	return item, err
}

func checkAlbumName(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("an album needs a name")
	}
	return model.CheckName("the name", name, model.MaxNameChars)
}

// MakeAlbum returns the author's album of a name, which it makes if there is none.
func (b *Blog) MakeAlbum(ctx context.Context, name string) (model.Album, error) {
	return b.touchAlbum(ctx, name, false)
}

func (b *Blog) touchAlbum(ctx context.Context, name string, updated bool) (album model.Album, err error) {
	if err := b.signedIn(); err != nil {
		return album, err
	}
	if err := checkAlbumName(name); err != nil {
		return album, b.store.invalid(err)
	}
	err = albums.update(ctx, b.d, b.me, model.TagKey(name), func(item *Item[model.Album]) error {
		if !item.Exists() {
			item.Value = model.Album{ID: model.NewID(), Owner: b.me, Name: strings.TrimSpace(name)}
		} else if album = item.Value; !updated {
			return errUnchanged
		}
		item.Value.Updated = model.StoredDate(time.Now())
		album = item.Value
		return nil
	})
	return album, err
}

// AddPhoto stores a picture, without its location, in an album of the author's,
// which it makes if there is none.
func (b *Blog) AddPhoto(ctx context.Context, albumName, caption string, data []byte) (photo model.Photo, err error) {
	kind, err := picture.Check(data)
	if kind == picture.SVG {
		err = errors.New("an album takes JPEG, PNG, GIF and WebP, but no SVG")
	}
	if err = errors.Join(err, model.CheckChars("the caption", caption, model.MaxBioChars)); err != nil {
		return photo, b.store.invalid(err)
	}
	now, data := time.Now(), picture.Private(data)
	photo = model.Photo{ID: model.TimeID(now, model.NewID()[:8]), Caption: caption, At: model.StoredDate(now)}
	if photo.File, err = b.store.newFile(data); err != nil {
		return photo, err
	}
	album, err := b.touchAlbum(ctx, albumName, true)
	if err != nil {
		return photo, err
	}
	if _, err = b.store.refile(ctx, photos.At(album.ID, photo.ID).Put(photo), model.File{}, photo.File, data); err == nil {
		b.announceToFriends(ctx, model.NewPhotos, photo.ID)
	}
	return photo, err
}

// Photos returns an album's photos, oldest first.
func (b *Blog) Photos(ctx context.Context, album model.Album) ([]model.Photo, error) {
	album, err := b.Album(ctx, album.Owner, album.Name)
	if err != nil {
		return nil, err
	}
	items, err := photos.All(ctx, b.d, album.ID)
	return values(items), err
}

func (b *Blog) photo(ctx context.Context, album model.Album, id string) (item Item[model.Photo], err error) {
	if album, err = b.Album(ctx, album.Owner, album.Name); err == nil && id != "" {
		item, err = photos.Get(ctx, b.d, album.ID, id)
	}
	if err == nil && !item.Exists() {
		err = b.store.fail(ErrNotFound, "see billet album show", "the album has no photo %q", id)
	}
	return item, err
}

// Photo returns a photo and its bytes.
func (b *Blog) Photo(ctx context.Context, album model.Album, id string) (model.Photo, []byte, error) {
	item, err := b.photo(ctx, album, id)
	if err != nil {
		return item.Value, nil, err
	}
	data, err := b.store.readFile(ctx, item.Value.File)
	return item.Value, data, err
}

// Caption changes the caption of a photo in an album of the author's.
func (b *Blog) Caption(ctx context.Context, albumName, id, caption string) error {
	if err := model.CheckChars("the caption", caption, model.MaxBioChars); err != nil {
		return b.store.invalid(err)
	}
	for applied := false; !applied; {
		item, err := b.photo(ctx, model.Album{Owner: b.me, Name: albumName}, id)
		if item.Value.Caption = caption; err == nil {
			applied, err = putRow(ctx, b.d, item.Put(item.Value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// DeletePhoto removes a photo from an album of the author's, to the trash.
func (b *Blog) DeletePhoto(ctx context.Context, albumName, id string) error {
	bin := b.newBin("deletion of a photo from " + albumName)
	for {
		item, err := b.photo(ctx, model.Album{Owner: b.me, Name: albumName}, id)
		if err != nil {
			return err
		}
		if err := b.store.keepRow(ctx, bin, item.RowKey, ""); err != nil {
			return err
		}
		deleted, err := b.store.refile(ctx, item.Delete(), item.Value.File, model.File{}, nil)
		if err != nil {
			return err
		}
		if deleted {
			b.retract(ctx, model.NewPhotos, id)
			return nil
		}
	}
}

// DeleteAlbum removes an album of the author's with its photos, to the trash.
func (b *Blog) DeleteAlbum(ctx context.Context, name string) error {
	item, err := b.album(ctx, b.me, name)
	if err != nil {
		return err
	}
	rows, err := b.store.rowsOf(ctx, Family(photos), item.Value.ID)
	if err != nil {
		return err
	}
	bin := b.newBin("deletion of the album " + item.Value.Name)
	if err := b.store.keepRow(ctx, bin, item.RowKey, ""); err != nil {
		return err
	}
	if err := b.store.keepRows(ctx, bin, "", rows); err != nil {
		return err
	}
	err = intend(ctx, b.d, intent{DeleteAlbum: &item.Value}, func() error { return b.store.finishAlbum(ctx, item.Value) })
	if err != nil {
		return err
	}
	for _, row := range rows {
		b.retract(ctx, model.NewPhotos, row.Key)
	}
	return nil
}

func (s *Store) finishAlbum(ctx context.Context, album model.Album) error {
	for {
		item, err := albums.Get(ctx, s.Driver, album.Owner, model.TagKey(album.Name))
		if err == nil && item.Value.ID != album.ID {
			return removeFiles(ctx, s, photos, album.ID, func(p model.Photo) model.File { return p.File })
		} else if err == nil {
			_, err = putRow(ctx, s.Driver, item.Delete())
		}
		if err != nil {
			return err
		}
	}
}

// removeFiles deletes an owner's rows and the files that they name.
func removeFiles[T any](ctx context.Context, s *Store, table Table[T], owner string, file func(T) model.File) error {
	items, err := table.All(ctx, s.Driver, owner)
	for i := 0; i < len(items) && err == nil; i++ {
		_, err = s.refile(ctx, items[i].Delete(), file(items[i].Value), model.File{}, nil)
	}
	return err
}

// UsePhoto copies a photo of the author's to a post, and returns the address by
// which the text can show it. The copy is as public as that text.
func (b *Blog) UsePhoto(ctx context.Context, post model.Head, albumName, id string) (ref string, err error) {
	photo, data, err := b.Photo(ctx, model.Album{Owner: b.me, Name: albumName}, id)
	if err != nil {
		return "", err
	}
	ref = "photo-" + photo.File.Sum[:10] + "." + photo.File.Type
	return ref, b.Attach(ctx, post, model.Attachment{Ref: ref}, data)
}
