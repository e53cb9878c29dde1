package people

import (
	"context"
	"fmt"
	"strings"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/list"
)

// NewProfile returns an author's page.
func NewProfile(env *screen.Env, to screen.ToProfile) screen.Screen {
	read := func(ctx context.Context, b *blog.Blog) (list.Content, error) { return readProfile(ctx, b, to.Handle) }
	return menu{list.NewMenu(env, to.Handle, keys.Person, read)}
}

func readProfile(ctx context.Context, b *blog.Blog, handle string) (list.Content, error) {
	p, err := b.People().Profile(ctx, handle)
	if err != nil {
		return list.Content{}, err
	}
	posts, err := postsEntry(ctx, b, p)
	if err != nil {
		return list.Content{}, err
	}
	content := list.Content{
		Title: p.Title(), Note: facts(b.Me(), p), Lead: p.Bio,
		Entries: []list.Entry{posts}, Sends: messagesAbout(b.Me(), p),
	}
	if handle == b.Me() || p.Relation == model.Friend {
		content.Entries = append(content.Entries, entriesForFriends(ctx, b, handle)...)
	} else {
		content.Lead = strings.TrimSpace(content.Lead + "\n\nOnly friends can see their wall, friends and albums.")
	}
	return content, nil
}

func facts(me string, p blog.Profile) string {
	all := []string{"@" + p.Handle}
	if p.Age > 0 {
		all = append(all, fmt.Sprint(p.Age, " this year"))
	}
	if relation := relationOf(me, p); relation != "" {
		all = append(all, relation)
	}
	return strings.Join(all, "  ·  ")
}

func postsEntry(ctx context.Context, b *blog.Blog, p blog.Profile) (list.Entry, error) {
	theirs := blog.Filter{Owners: []string{p.Handle}}
	route := screen.ToFeed{Filter: theirs, Title: "Posts by " + p.Title()}
	entry := list.Entry{Label: "Posts", Note: "none yet", Route: route}
	latest, err := b.Page(ctx, theirs, model.Cursor{}, 1)
	if len(latest) > 0 {
		entry.Note = latest[0].Name()
	}
	return entry, err
}

// entriesForFriends ignores errors: the notes only give a taste, and each screen reports its own.
func entriesForFriends(ctx context.Context, b *blog.Blog, handle string) []list.Entry {
	wall := blog.WallOf(handle)
	notes, _ := b.Comments().Page(ctx, wall, "", 1)
	newest := ""
	if len(notes) > 0 {
		newest = notes[0].Writer() + ": " + notes[0].Text
	}
	friends, _ := b.People().Friends(ctx, handle)
	albums, _ := b.Albums().List(ctx, handle)
	var albumNames []string
	for _, album := range albums {
		albumNames = append(albumNames, album.Name)
	}
	return []list.Entry{
		{Label: "Wall", Note: newest, Route: screen.ToThread{Thread: wall}},
		{Label: "Friends", Note: strings.Join(friends, ", "), Route: screen.ToPeople{FriendsOf: handle}},
		{Label: "Albums", Note: strings.Join(albumNames, ", "), Route: screen.ToAlbums{Handle: handle}},
	}
}
