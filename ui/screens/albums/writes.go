package albums

import (
	"context"
	"path/filepath"

	"billet/internal/disk"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
)

type createAlbum struct{ Name string }

func (w createAlbum) Describe() string { return "make the album “" + w.Name + "”" }

func (w createAlbum) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	_, err := b.Albums().Create(ctx, w.Name)
	return screen.Outcome{Err: err, Notice: "Album made"}
}

type deleteAlbum struct{ Name string }

func (w deleteAlbum) Describe() string { return "delete the album “" + w.Name + "”" }

func (w deleteAlbum) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	return screen.Outcome{Err: b.Albums().Delete(ctx, w.Name), Notice: "Deleted"}
}

type addPhoto struct{ Album, Path, Caption string }

type photoAdded struct{}

func (w addPhoto) Describe() string { return "add " + filepath.Base(w.Path) }

func (w addPhoto) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	data, err := disk.ReadImage(w.Path)
	if err != nil {
		return screen.Outcome{Err: err}
	}
	if _, err := b.Albums().AddPhoto(ctx, w.Album, w.Caption, data); err != nil {
		return screen.Outcome{Err: err}
	}
	return screen.Outcome{Notice: "Added, without its location", Reply: photoAdded{}}
}

type setCaption struct{ Album, PhotoID, Caption string }

func (w setCaption) Describe() string { return "change a caption in “" + w.Album + "”" }

func (w setCaption) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	err := b.Albums().SetCaption(ctx, w.Album, w.PhotoID, w.Caption)
	return screen.Outcome{Err: err, Notice: "Saved", Subject: "caption " + w.PhotoID}
}

type deletePhoto struct{ Album, PhotoID string }

func (w deletePhoto) Describe() string { return "delete a photo from “" + w.Album + "”" }

func (w deletePhoto) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	err := b.Albums().DeletePhoto(ctx, w.Album, w.PhotoID)
	return screen.Outcome{Err: err, Notice: "Deleted", Subject: "delete " + w.PhotoID}
}

type savePhoto struct {
	Album         model.Album
	PhotoID, Path string
}

func (w savePhoto) Describe() string { return "save " + w.Path }

func (w savePhoto) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	_, data, err := b.Albums().Photo(ctx, w.Album, w.PhotoID)
	if err == nil {
		err = disk.Create(w.Path, data)
	}
	return screen.Outcome{Err: err, Notice: "Saved", Subject: "save " + w.PhotoID}
}
