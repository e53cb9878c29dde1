// Package albums has the screens that list albums and show pictures.
package albums

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
)

type albums struct {
	*list.Menu
	// choosing says that the opener waits for a photo.
	choosing bool
}

// The messages of the menu.
type (
	albumOpened       struct{ album model.Album }
	newAlbumWanted    struct{}
	deleteAlbumWanted struct{ name string }
)

// New returns an author's albums, or those of all friends.
func New(env *screen.Env, to screen.ToAlbums) screen.Screen {
	read := func(ctx context.Context, b *blog.Blog) (list.Content, error) { return readAlbums(ctx, b, to.Handle) }
	return albums{list.NewMenu(env, titleFor(to.Handle), keys.Albums, read), to.Choose}
}

func titleFor(handle string) string {
	if handle == "" {
		return "Friends' albums"
	}
	return handle + "'s albums"
}

func readAlbums(ctx context.Context, b *blog.Blog, handle string) (list.Content, error) {
	var all []model.Album
	var err error
	if handle == "" {
		all, err = b.Albums().OfFriends(ctx)
	} else {
		all, err = b.Albums().List(ctx, handle)
	}
	if err != nil {
		return list.Content{}, err
	}
	content := list.Content{Title: titleFor(handle), Empty: "There are no albums yet."}
	own := handle == b.Me()
	if own {
		content.Sends = list.Messages{keys.NewAlbum: newAlbumWanted{}}
	} else {
		_ = b.Inbox().TryReset(ctx, model.NewPhotos) // they show, also where that can't be noted
	}
	for _, album := range all {
		sends := list.Messages{keys.Open: albumOpened{album}}
		if own {
			sends[keys.DeleteAlbum] = deleteAlbumWanted{album.Name}
		}
		note := "@" + album.Owner + "  ·  " + text.Moment(album.Updated)
		content.Entries = append(content.Entries, list.Entry{Label: album.Name, Note: note, Sends: sends})
	}
	return content, nil
}

func (a albums) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case albumOpened:
		return screen.Push{Screen: newViewer(a.Env, msg.album, a.choosing)}
	case screen.PhotoChosen:
		return screen.CloseWith(msg)
	case newAlbumWanted:
		name := form.NewField(a.Env, "Name", "", "")
		write := func() screen.Write { return createAlbum{Name: name.String()} }
		return askForLine(a.Env, "New album", "Only you and your friends can see it.", name, write)
	case deleteAlbumWanted:
		words := "“" + msg.name + "” and its photos will go to your trash."
		return dialog.ConfirmWrite(a.Env, "Delete", words, "delete", deleteAlbum{Name: msg.name})
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	}
	return a.Menu.Update(msg)
}

// askForLine shows a form of one field, and answers with the write that is made of it.
func askForLine(env *screen.Env, title, note string, field *form.Field, write func() screen.Write) screen.Cmd {
	parse := func() (tea.Msg, error) { return dialog.WriteConfirmed{Write: write()}, nil }
	return dialog.Fill(env, dialog.Form{Title: title, Note: note, Fields: []*form.Field{field}, Parse: parse})
}
