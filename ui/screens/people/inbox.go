package people

import (
	"context"
	"fmt"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
)

type repliesWanted struct{}

// NewInbox returns the screen that leads to whatever is unread.
func NewInbox(env *screen.Env) screen.Screen {
	return menu{list.NewMenu(env, "Inbox", keys.InboxList, readInbox)}
}

func readInbox(ctx context.Context, b *blog.Blog) (list.Content, error) {
	content := list.Content{Title: "Inbox", Note: "@" + b.Me()}
	counters, err := b.Inbox().Unread(ctx)
	for _, counter := range counters {
		entry := inboxEntry(counter.Name, b.Me())
		if !counter.Reset.IsZero() {
			entry.Note = "last seen " + text.Moment(counter.Reset)
		}
		if counter.Count > 0 {
			entry.Badge = fmt.Sprint(counter.Count, " new")
			entry.Sends[keys.MarkRead] = dialog.WriteConfirmed{Write: markRead{Counter: counter.Name}}
		}
		content.Entries = append(content.Entries, entry)
	}
	return content, err
}

func inboxEntry(counter model.Counter, me string) list.Entry {
	entry := list.Entry{Sends: list.Messages{}}
	switch counter {
	case model.NewComments:
		entry.Label = "Comments on your posts"
		entry.Sends[keys.Open] = repliesWanted{}
	case model.NewOnWall:
		entry.Label = "Your wall"
		entry.Route = screen.ToThread{Thread: blog.WallOf(me)}
	case model.NewRequests:
		entry.Label = "Friend requests"
		entry.Route = screen.ToPeople{}
	case model.NewPosts:
		entry.Label = "Friends' posts"
		entry.Route = screen.ToFeed{Friends: true}
	case model.NewPhotos:
		entry.Label = "Friends' photos"
		entry.Route = screen.ToAlbums{}
	}
	return entry
}

// newReplies lists the posts with comments that their author hasn't seen.
func newReplies(env *screen.Env) screen.Screen {
	return menu{list.NewMenu(env, "New comments", keys.InboxList, readReplies)}
}

func readReplies(ctx context.Context, b *blog.Blog) (list.Content, error) {
	content := list.Content{Title: "New comments", Empty: "You have seen them all."}
	replies, err := b.Inbox().Replies(ctx)
	if len(replies) == 0 && err == nil {
		_ = b.Inbox().TryReset(ctx, model.NewComments) // whatever it counts leads nowhere
	}
	countOf := map[string]int{}
	for _, reply := range replies {
		countOf[reply.PostID]++
	}
	for i, reply := range replies {
		if i > 0 && replies[i-1].PostID == reply.PostID { // they come post by post
			continue
		}
		post := model.Head{ID: reply.PostID, Slug: reply.Slug, Title: reply.Title, Owner: b.Me()}
		content.Entries = append(content.Entries, list.Entry{
			Label: post.Name(), Note: "from " + reply.By, Badge: fmt.Sprint(countOf[reply.PostID], " new"),
			Route: screen.ToThread{Thread: blog.CommentsOn(post)},
		})
	}
	return content, err
}
