// Package people has the screens that list the authors and show one.
package people

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
)

// New returns the list of all authors, or of one's friends. Requests come first.
func New(env *screen.Env, to screen.ToPeople) screen.Screen {
	m := list.NewMenu(env, "People", keys.Person)
	m.Load = func(ctx context.Context) (list.Content, error) {
		content := list.Content{Title: "People", Empty: "Nobody has an account here yet."}
		profiles, err := m.Blog.People().List(ctx)
		if to.FriendsOf != "" && err == nil {
			var friends []string
			friends, err = m.Blog.People().Friends(ctx, to.FriendsOf)
			profiles = slices.DeleteFunc(profiles, func(p blog.Profile) bool { return !slices.Contains(friends, p.Handle) })
			content = list.Content{Title: to.FriendsOf + "'s friends", Empty: "No friends yet."}
		} else if err == nil && m.Blog.Me() != "" {
			_ = m.Blog.Inbox().TryReset(ctx, model.NewRequests)
		}
		for _, asking := range []bool{true, false} {
			for _, p := range profiles {
				if (p.Relation == model.Asking) == asking {
					does := actions(m, p)
					does[keys.Open] = func() { m.Go(screen.ToProfile{Handle: p.Handle}) }
					content.Entries = append(content.Entries, list.Entry{Label: p.Title(), Note: "@" + p.Handle, Mark: standing(m, p), Does: does})
				}
			}
		}
		return content, err
	}
	return m
}

func standing(m *list.Menu, p blog.Profile) string {
	if p.Handle == m.Blog.Me() {
		return "you"
	}
	return p.Relation.Describe()
}

// actions returns what can be done about someone.
func actions(m *list.Menu, p blog.Profile) map[*keys.Action]func() {
	step := func(notice string, take func(context.Context, string) (model.Relation, error)) func() {
		return func() {
			m.Write(notice, func(ctx context.Context) error { _, err := take(ctx, p.Handle); return err }, m.Show)
		}
	}
	switch {
	case p.Handle == m.Blog.Me():
		return map[*keys.Action]func(){keys.EditProfile: func() { editProfile(m, p.Author) }, keys.Password: func() { setPassword(m) }, keys.AddKey: func() { addKey(m) }}
	case p.Relation == model.Asking:
		return map[*keys.Action]func(){keys.Accept: step("You are friends now", m.Blog.People().Accept), keys.Decline: step("Declined", m.Blog.People().Decline)}
	case p.Relation == model.Stranger:
		return map[*keys.Action]func(){keys.Befriend: step("Request sent", m.Blog.People().Request)}
	}
	return map[*keys.Action]func(){keys.Unfriend: func() {
		dialog.Confirm(m.Env, "Remove "+p.Title(), "Neither of you will see the other's wall or albums.", "remove", step("Removed", m.Blog.People().Unfriend))
	}}
}

// Profile returns an author's page.
func Profile(env *screen.Env, handle string) screen.Screen {
	m := list.NewMenu(env, handle, keys.Person)
	m.Load = func(ctx context.Context) (list.Content, error) {
		p, err := m.Blog.People().Profile(ctx, handle)
		if err != nil {
			return list.Content{}, err
		}
		facts := []string{"@" + handle}
		if p.Age > 0 {
			facts = append(facts, fmt.Sprint(p.Age, " this year"))
		}
		if standing(m, p) != "" {
			facts = append(facts, standing(m, p))
		}
		content := list.Content{Title: p.Title(), Note: strings.Join(facts, "  ·  "), Lead: p.Bio, Does: actions(m, p)}
		add := func(label, note string, route screen.Route) {
			content.Entries = append(content.Entries, list.Entry{Label: label, Note: note, Does: list.Opening(func() { m.Go(route) })})
		}
		theirs := blog.Filter{Owners: []string{handle}}
		latest, err := m.Blog.Page(ctx, theirs, model.Cursor{}, 1)
		add("Posts", append(latest, model.Head{Title: "none yet"})[0].Name(), screen.ToFeed{Filter: theirs, Title: "Posts by " + p.Title()})
		if handle != m.Blog.Me() && p.Relation != model.Friend {
			content.Lead = strings.TrimSpace(content.Lead + "\n\nOnly friends can see their wall, friends and albums.")
			return content, err
		}
		notes, _ := m.Blog.Comments().Page(ctx, blog.WallOf(handle), "", 1)
		friends, _ := m.Blog.People().Friends(ctx, handle)
		albums, _ := m.Blog.Albums().List(ctx, handle)
		var wall, names []string
		for _, note := range notes {
			wall = append(wall, note.Writer()+": "+note.Text)
		}
		for _, album := range albums {
			names = append(names, album.Name)
		}
		add("Wall", strings.Join(wall, ""), screen.ToThread{Thread: blog.WallOf(handle)})
		add("Friends", strings.Join(friends, ", "), screen.ToPeople{FriendsOf: handle})
		add("Albums", strings.Join(names, ", "), screen.ToAlbums{Handle: handle})
		return content, err
	}
	return m
}
