package editor

import (
	"context"
	"strings"

	"billet/model"
	"billet/ui/screen"
)

// insertPhoto lets the author pick a photo from their albums.
func (e *editor) insertPhoto() {
	e.Go(screen.ToAlbums{Handle: e.Blog.Me(), Choose: func(album model.Album, photo model.Photo) {
		blog, post := e.Blog, e.edit.Post.Head
		post.Slug, e.mayHaveImages = e.edit.Slug, true
		screen.Load(&e.Base, new(screen.Task), func(ctx context.Context) (string, error) {
			return blog.Albums().CopyToPost(ctx, post, album.Name, photo.ID)
		}, func(ref string) {
			e.header.Focus = inBody
			e.body.Insert("![" + strings.NewReplacer("[", "(", "]", ")").Replace(photo.Caption) + "](" + ref + ")")
			e.Notify("The photo will be as public as the post")
			e.Layout()
		})
	}})
}
