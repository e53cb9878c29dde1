// Package inbox is the screen that leads to whatever is unread.
package inbox

import (
	"context"
	"fmt"
	"slices"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/list"
)

// New returns the inbox.
func New(env *screen.Env) screen.Screen {
	m := list.NewMenu(env, "Inbox", keys.Mail)
	places := map[model.Counter]struct {
		label string
		open  func()
	}{
		model.NewComments: {"Comments on your posts", func() { m.Push(replies(env)) }},
		model.NewOnWall:   {"Your wall", func() { m.Go(screen.ToThread{Thread: blog.WallOf(m.Blog.Me())}) }},
		model.NewRequests: {"Friend requests", func() { m.Go(screen.ToPeople{}) }},
		model.NewPosts:    {"Friends' posts", func() { m.Go(screen.ToFeed{Friends: true}) }},
		model.NewPhotos:   {"Friends' photos", func() { m.Go(screen.ToAlbums{}) }},
	}
	m.Load = func(ctx context.Context) (list.Content, error) {
		content := list.Content{Title: "Inbox", Note: "@" + m.Blog.Me()}
		unread, err := m.Blog.Inbox().Unread(ctx)
		for _, u := range unread {
			entry := list.Entry{Label: places[u.Name].label, Does: list.Opening(places[u.Name].open)}
			if !u.Reset.IsZero() {
				entry.Note = "last seen " + text.Moment(u.Reset)
			}
			if u.Count > 0 {
				entry.Mark = fmt.Sprint(u.Count, " new")
				entry.Does[keys.MarkRead] = func() {
					m.Write("Marked as read", func(ctx context.Context) error { return m.Blog.Inbox().Reset(ctx, u.Name) }, m.Show)
				}
			}
			content.Entries = append(content.Entries, entry)
		}
		return content, err
	}
	return m
}

// replies lists the posts with comments that their author hasn't seen.
func replies(env *screen.Env) screen.Screen {
	m := list.NewMenu(env, "New comments", keys.Mail)
	m.Load = func(ctx context.Context) (list.Content, error) {
		content := list.Content{Title: "New comments", Empty: "You have seen them all."}
		all, err := m.Blog.Inbox().Replies(ctx)
		if len(all) == 0 && err == nil {
			_ = m.Blog.Inbox().TryReset(ctx, model.NewComments)
		}
		for len(all) > 0 {
			first := all[0]
			n := slices.IndexFunc(append(all, blog.Reply{}), func(r blog.Reply) bool { return r.PostID != first.PostID })
			post := model.Head{ID: first.PostID, Slug: first.Slug, Title: first.Title, Owner: m.Blog.Me()}
			content.Entries = append(content.Entries, list.Entry{
				Label: post.Name(), Note: "from " + first.By, Mark: fmt.Sprint(n, " new"),
				Does: list.Opening(func() { m.Go(screen.ToThread{Thread: blog.CommentsOn(post)}) }),
			})
			all = all[n:]
		}
		return content, err
	}
	return m
}
