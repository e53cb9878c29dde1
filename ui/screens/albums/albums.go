// Package albums has the screens that list albums and show their photos.
package albums

import (
	"context"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

// New returns an author's albums, or those of all friends.
func New(env *screen.Env, to screen.ToAlbums) screen.Screen {
	title := to.Handle + "'s albums"
	if to.Handle == "" {
		title = "Friends' albums"
	}
	m := list.NewMenu(env, title, keys.Shelf)
	if choose := to.Choose; choose != nil {
		to.Choose = func(album model.Album, photo model.Photo) { m.Leave(); choose(album, photo) }
	}
	m.Load = func(ctx context.Context) (content list.Content, err error) {
		content = list.Content{Title: title, Empty: "There are no albums yet."}
		var albums []model.Album
		if to.Handle == "" {
			albums, err = m.Blog.Albums().OfFriends(ctx)
		} else {
			albums, err = m.Blog.Albums().List(ctx, to.Handle)
		}
		own := to.Handle == m.Blog.Me()
		if own {
			content.Does = map[*keys.Action]func(){keys.NewAlbum: func() { create(m) }}
		} else if err == nil {
			_ = m.Blog.Inbox().TryReset(ctx, model.NewPhotos)
		}
		for _, album := range albums {
			entry := list.Entry{Label: album.Name, Note: "@" + album.Owner + "  ·  " + text.Moment(album.Updated), Does: list.Opening(func() { m.Push(newViewer(env, album, to.Choose)) })}
			if own {
				entry.Does[keys.DeleteAlbum] = func() {
					dialog.Confirm(env, "Delete", "“"+album.Name+"” and its photos will be gone for good.", "delete", func() {
						m.Write("Deleted", func(ctx context.Context) error { return m.Blog.Albums().Delete(ctx, album.Name) }, m.Show)
					})
				}
			}
			content.Entries = append(content.Entries, entry)
		}
		return content, err
	}
	return m
}

func create(m *list.Menu) {
	field := form.NewField(m.Env, "Name", "", "")
	dialog.Fill(m.Env, "New album", "Only you and your friends can see it.", func() error {
		name := field.String()
		m.Write("Album made", func(ctx context.Context) error { _, err := m.Blog.Albums().Create(ctx, name); return err }, m.Show)
		return nil
	}, field)
}
