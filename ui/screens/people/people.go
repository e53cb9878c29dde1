// Package people has the screens of a shared blog: the list of authors, a profile and the inbox.
package people

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
)

// menu is any of this package's screens. They differ only in what they read.
type menu struct{ *list.Menu }

// The messages of a row.
type (
	unfriendWanted    struct{ profile blog.Profile }
	editProfileWanted struct{ author model.Author }
	passwordWanted    struct{}
	keyWanted         struct{}
)

func (m menu) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case unfriendWanted:
		const words = "Neither of you will see the other's wall or albums."
		write := changeRelation{Step: unfriend, Handle: msg.profile.Handle}
		return dialog.ConfirmWrite(m.Env, "Remove "+msg.profile.Title(), words, "remove", write)
	case editProfileWanted:
		return dialog.FillAuthor(m.Env, "Your profile", msg.author)
	case dialog.AuthorFilled:
		return screen.Enqueue{Write: saveProfile{Author: msg.Author}}
	case passwordWanted:
		return askForPassword(m.Env)
	case keyWanted:
		return askForKey(m.Env)
	case repliesWanted:
		return screen.Push{Screen: newReplies(m.Env)}
	}
	return m.Menu.Update(msg)
}

// New returns the list of all authors, or of one's friends. Requests come first.
func New(env *screen.Env, to screen.ToPeople) screen.Screen {
	read := func(ctx context.Context, b *blog.Blog) (list.Content, error) {
		profiles, err := b.People().List(ctx)
		if err != nil {
			return list.Content{}, err
		}
		if to.FriendsOf != "" {
			return friendsAmong(ctx, b, profiles, to.FriendsOf)
		}
		if b.Me() != "" {
			_ = b.Inbox().TryReset(ctx, model.NewRequests) // they show, also where that can't be noted
		}
		const empty = "Nobody has an account here yet."
		return list.Content{Title: "People", Empty: empty, Entries: entriesOf(b.Me(), profiles)}, nil
	}
	return menu{list.NewMenu(env, "People", keys.Person, read)}
}

func friendsAmong(ctx context.Context, b *blog.Blog, profiles []blog.Profile, handle string) (list.Content, error) {
	friends, err := b.People().Friends(ctx, handle)
	profiles = slices.DeleteFunc(profiles, func(p blog.Profile) bool { return !slices.Contains(friends, p.Handle) })
	return list.Content{
		Title:   handle + "'s friends",
		Empty:   "No friends yet.",
		Entries: entriesOf(b.Me(), profiles),
	}, err
}

func entriesOf(me string, profiles []blog.Profile) []list.Entry {
	var asking, others []list.Entry
	for _, p := range profiles {
		entry := list.Entry{
			Label: p.Title(), Note: "@" + p.Handle, Badge: relationOf(me, p),
			Route: screen.ToProfile{Handle: p.Handle}, Sends: messagesAbout(me, p),
		}
		if p.Relation == model.Asking {
			asking = append(asking, entry)
		} else {
			others = append(others, entry)
		}
	}
	return append(asking, others...)
}

func relationOf(me string, p blog.Profile) string {
	if p.Handle == me {
		return "you"
	}
	return p.Relation.Describe()
}

// messagesAbout returns what can be done about someone.
func messagesAbout(me string, p blog.Profile) list.Messages {
	take := func(step relationStep) tea.Msg {
		return dialog.WriteConfirmed{Write: changeRelation{Step: step, Handle: p.Handle}}
	}
	switch {
	case p.Handle == me:
		return list.Messages{
			keys.EditProfile: editProfileWanted{p.Author},
			keys.Password:    passwordWanted{},
			keys.AddKey:      keyWanted{},
		}
	case p.Relation == model.Asking:
		return list.Messages{keys.Accept: take(accept), keys.Decline: take(decline)}
	case p.Relation == model.Stranger:
		return list.Messages{keys.Befriend: take(befriend)}
	}
	return list.Messages{keys.Unfriend: unfriendWanted{p}}
}
