package editor

import (
	"context"
	"strings"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
)

// copyPhoto is the write that gives a post its own copy of a photo from the author's albums.
type copyPhoto struct {
	Post  model.Head
	Album string
	Photo model.Photo
}

type photoCopied struct{ caption, ref string }

func (e *editor) copyPhoto(chosen screen.PhotoChosen) screen.Cmd {
	e.mayHaveImages = true
	post := e.base.Post.Head
	post.Slug = e.base.Slug
	return screen.Enqueue{Write: copyPhoto{Post: post, Album: chosen.Album.Name, Photo: chosen.Photo}}
}

func (w copyPhoto) Describe() string { return "insert a photo from “" + w.Album + "”" }

func (w copyPhoto) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	ref, err := b.Albums().CopyToPost(ctx, w.Post, w.Album, w.Photo.ID)
	if err != nil {
		return screen.Outcome{Err: err}
	}
	return screen.Outcome{Notice: "The photo will be as public as the post", Reply: photoCopied{w.Photo.Caption, ref}}
}

func (e *editor) insertPhoto(photo photoCopied) {
	caption := strings.NewReplacer("[", "(", "]", ")").Replace(photo.caption)
	e.header.Focus = inBody
	e.body.Insert("![" + caption + "](" + photo.ref + ")")
}
