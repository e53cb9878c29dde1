package ui

import (
	"billet/internal/config"
	"billet/internal/history"
	"billet/internal/spell"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/screens/albums"
	"billet/ui/screens/comparison"
	"billet/ui/screens/conflict"
	"billet/ui/screens/editor"
	"billet/ui/screens/feed"
	"billet/ui/screens/inbox"
	"billet/ui/screens/people"
	"billet/ui/screens/picture"
	"billet/ui/screens/reader"
	"billet/ui/screens/search"
	"billet/ui/screens/settings"
	"billet/ui/screens/sidebyside"
	"billet/ui/screens/tags"
	"billet/ui/screens/thread"
	"billet/ui/screens/transfer"
	"billet/ui/screens/versions"
)

// Go implements screen.Shell.
func (m *Model) Go(route screen.Route) {
	switch to := route.(type) {
	case screen.ToFeed:
		m.Push(feed.New(m.env, to))
	case screen.ToReader:
		m.Push(reader.New(m.env, to))
	case screen.ToTags:
		m.Push(tags.New(m.env))
	case screen.ToSearch:
		m.Push(search.New(m.env))
	case screen.ToThread:
		m.Push(thread.New(m.env, to))
	case screen.ToPeople:
		m.Push(people.New(m.env, to))
	case screen.ToProfile:
		m.Push(people.Profile(m.env, to.Handle))
	case screen.ToPicture:
		m.Push(picture.New(m.env, to))
	default:
		if m.env.History != nil {
			m.goAsAuthor(route)
		}
	}
}

func (m *Model) goAsAuthor(route screen.Route) {
	switch to := route.(type) {
	case screen.ToEditor:
		m.Push(editor.New(m.env, to))
	case screen.ToConflict:
		m.Push(conflict.New(m.env, to))
	case screen.ToHistory:
		m.Push(versions.New(m.env, to))
	case screen.ToAlbums:
		m.Push(albums.New(m.env, to))
	case screen.ToInbox:
		m.Push(inbox.New(m.env))
	default:
		if m.env.Operator != nil {
			m.goAsOperator(route, m.env.Operator)
		}
	}
}

func (m *Model) goAsOperator(route screen.Route, operator *screen.Operator) {
	switch to := route.(type) {
	case screen.ToSettings:
		m.Push(settings.New(m.env, operator))
	case screen.ToCompare:
		m.Push(comparison.New(m.env, operator))
	case screen.ToSideBySide:
		if other, err := operator.DialExisting(to.Other); err != nil {
			m.Fail(err)
		} else {
			m.Push(sidebyside.New(m.env, other))
		}
	case screen.ToImport:
		transfer.Import(m.env, operator)
	case screen.ToTransfer:
		transfer.Between(m.env, operator, to)
	case screen.ToSync:
		m.Push(transfer.Settle(m.env, to.Conflicts))
	case screen.ToStore:
		m.switchStore(operator, to)
	case screen.ToConfig:
		operator.Config, m.themeSetting, m.env.Speller = to.Config, to.Config.Theme, SpellerFor(to.Config)
		m.restyle()
	}
}

// SpellerFor returns the speller that the settings ask for, or nil.
func SpellerFor(c config.Config) screen.Speller {
	if c.Spelling == "off" {
		return nil
	}
	return spell.New(c.Site.Language)
}

var places = map[*keys.Action]screen.Route{
	keys.New:         screen.ToEditor{},
	keys.Search:      screen.ToSearch{},
	keys.Tags:        screen.ToTags{},
	keys.Drafts:      screen.ToFeed{Filter: blog.Filter{Drafts: true}},
	keys.Settings:    screen.ToSettings{},
	keys.History:     screen.ToHistory{},
	keys.Import:      screen.ToImport{},
	keys.Compare:     screen.ToCompare{},
	keys.Inbox:       screen.ToInbox{},
	keys.People:      screen.ToPeople{},
	keys.FriendsFeed: screen.ToFeed{Friends: true},
}

// goTo does the actions that lead somewhere.
func (m *Model) goTo(a *keys.Action) {
	if a == keys.Unsaved {
		m.offerUnsaved(false)
	} else if a == keys.MyProfile {
		m.Go(screen.ToProfile{Handle: m.env.Blog.Me()})
	} else if route, ok := places[a]; ok {
		m.Go(route)
	}
}

// switchStore closes every screen, so that nothing of the old store is left to show.
func (m *Model) switchStore(operator *screen.Operator, to screen.ToStore) {
	if old := operator.Store; old != to.Store {
		m.Finally(func() { _ = old.Close() })
	}
	operator.Store, m.home = to.Store.Following(), to.Store.Current()
	m.closeAll()
	m.env.History, m.env.Shared, m.unread = history.OpenAsOperator(operator.Folders.Data, to.Author), false, 0
	m.env.Blog = blog.New(operator.Store, to.Author, m.env.History)
	m.env.Blog.CheckAuthorLater()
	m.env.History.Warn = m.warn
	m.Go(screen.ToFeed{})
	m.Notify("Now on " + m.home.Name)
	m.watchUnread()

	folders, name := operator.Folders, m.home.Name
	if _, named := operator.Config.Stores[name]; named && !to.Store.Address.InMemory() {
		m.Finally(func() {
			if _, err := folders.Change(func(c *config.Config) { c.Store, c.Author = name, to.Author }); err != nil {
				m.warn(err)
			}
		})
	}
}
