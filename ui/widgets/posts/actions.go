package posts

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// destinations are where the actions of keys.Navigation and keys.Social lead.
var destinations = map[*keys.Action]screen.Route{
	keys.New:         screen.ToEditor{},
	keys.Search:      screen.ToSearch{},
	keys.Tags:        screen.ToTags{},
	keys.Drafts:      screen.ToFeed{Filter: blog.Filter{Drafts: true}},
	keys.Settings:    screen.ToSettings{},
	keys.History:     screen.ToHistory{},
	keys.Unsaved:     screen.ToUnsaved{},
	keys.Import:      screen.ToImport{},
	keys.Compare:     screen.ToCompare{},
	keys.Inbox:       screen.ToInbox{},
	keys.People:      screen.ToPeople{},
	keys.FriendsFeed: screen.ToFeed{Friends: true},
}

// Navigate returns the command of an action that leads to another screen and needs no post, or nil.
func Navigate(env *screen.Env, a *keys.Action) screen.Cmd {
	if a == keys.MyProfile {
		return screen.Open{To: screen.ToProfile{Handle: env.Blog.Me()}}
	}
	if route, ok := destinations[a]; ok {
		return screen.Open{To: route}
	}
	return nil
}

// Command returns the command of an action on a post, or nil. One that changes
// the post asks first, and the screen then gets dialog.WriteConfirmed.
func Command(env *screen.Env, a *keys.Action, head model.Head) screen.Cmd {
	if a == keys.PostAuthor {
		return screen.Open{To: screen.ToProfile{Handle: head.Owner}}
	}
	if !keys.Post.Has(a) {
		return nil
	}
	if !env.Blog.Owns(head) {
		return screen.Notify("That post belongs to " + head.Owner)
	}
	switch a {
	case keys.Edit:
		return screen.Open{To: screen.ToEditor{Slug: head.Slug}}
	case keys.Versions:
		return screen.Open{To: screen.ToHistory{PostID: head.ID}}
	case keys.Delete:
		return ConfirmDelete(env, head)
	case keys.Publish:
		write := publish{Post: head, EditKey: env.Key(keys.Edit)}
		return ConfirmPublish(env, head, dialog.WriteConfirmed{Write: write})
	case keys.Unpublish:
		words := fmt.Sprintf("“%s” will be a draft that only you can see.", head.Name())
		return dialog.ConfirmWrite(env, "Unpublish", words, "unpublish", unpublish{Post: head})
	case keys.Revert:
		const words = "Changes to “%s” that wait to be published will be dropped. They stay in the history."
		write := dropChanges{Post: head}
		return dialog.ConfirmWrite(env, "Drop changes", fmt.Sprintf(words, head.Name()), "drop them", write)
	}
	return nil
}

// ConfirmPublish asks before a post goes public.
func ConfirmPublish(env *screen.Env, head model.Head, answer tea.Msg) screen.Cmd {
	if head.Status != model.Undated && head.Date.After(time.Now()) { // an undated one is dated as it is published
		const words = "“%s” is dated %s. It stays private until billet publish --due is run after that."
		question := fmt.Sprintf(words, head.Name(), text.Moment(head.Date))
		return dialog.Confirm(env, "Publish", question, "schedule", answer)
	}
	question := fmt.Sprintf("Everyone who can read %s will see “%s”.", env.Blog.Name(), head.Name())
	return dialog.Confirm(env, "Publish", question, "publish", answer)
}

// ConfirmDelete asks before a post is deleted. The write's reply is Deleted.
func ConfirmDelete(env *screen.Env, head model.Head) screen.Cmd {
	const words = "“%s” will be removed from %s, with any comments and images. " +
		"For %d days, the history (%s on the feed) can bring it all back."
	question := fmt.Sprintf(words, head.Name(), env.Blog.Name(), trash.Days, env.Key(keys.History))
	return dialog.ConfirmWrite(env, "Delete", question, "delete", deletePost{Post: head})
}
