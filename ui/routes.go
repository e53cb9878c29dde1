package ui

import (
	"billet/ui/screen"
	"billet/ui/screens/albums"
	"billet/ui/screens/comparison"
	"billet/ui/screens/editor"
	"billet/ui/screens/feed"
	"billet/ui/screens/people"
	"billet/ui/screens/reader"
	"billet/ui/screens/search"
	"billet/ui/screens/settings"
	"billet/ui/screens/tags"
	"billet/ui/screens/thread"
	"billet/ui/screens/transfer"
	"billet/ui/screens/versions"
)

// open shows the screen that a route names, if the person may see it.
func (m *Model) open(opener *layer, route screen.Route) {
	if _, ok := route.(screen.ToUnsaved); ok { // it has a screen only if there is some
		m.carryOut(m.own, m.claimUnsaved(true))
		return
	}
	s := m.guestScreen(route)
	if s == nil && m.env.History != nil {
		s = m.authorScreen(route)
	}
	if s == nil && m.env.Operator != nil {
		s = m.operatorScreen(route)
	}
	if s != nil {
		m.push(opener, s)
	}
}

func (m *Model) guestScreen(route screen.Route) screen.Screen {
	switch to := route.(type) {
	case screen.ToFeed:
		return feed.New(m.env, to)
	case screen.ToReader:
		return reader.New(m.env, to, m.bookmarks)
	case screen.ToTags:
		return tags.New(m.env)
	case screen.ToSearch:
		return search.New(m.env)
	case screen.ToThread:
		return thread.New(m.env, to)
	case screen.ToPeople:
		return people.New(m.env, to)
	case screen.ToProfile:
		return people.NewProfile(m.env, to)
	case screen.ToPicture:
		return albums.NewPicture(m.env, to)
	}
	return nil
}

func (m *Model) authorScreen(route screen.Route) screen.Screen {
	switch to := route.(type) {
	case screen.ToEditor:
		return editor.New(m.env, to)
	case screen.ToConflict:
		return versions.NewConflict(m.env, to)
	case screen.ToHistory:
		return versions.New(m.env, to)
	case screen.ToAlbums:
		return albums.New(m.env, to)
	case screen.ToInbox:
		return people.NewInbox(m.env)
	}
	return nil
}

func (m *Model) operatorScreen(route screen.Route) screen.Screen {
	switch to := route.(type) {
	case screen.ToSettings:
		return settings.New(m.env)
	case screen.ToCompare:
		return comparison.New(m.env)
	case screen.ToSideBySide:
		return comparison.NewSideBySide(m.env, to)
	case screen.ToImport:
		return transfer.NewImport(m.env)
	case screen.ToTransfer:
		return transfer.New(m.env, to)
	case screen.ToSync:
		return transfer.NewSync(m.env, to)
	}
	return nil
}
