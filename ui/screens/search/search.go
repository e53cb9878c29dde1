// Package search is the screen that finds posts as you type.
package search

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
	"billet/ui/widgets/posts"
)

const pageSize = 30

type search struct {
	screen.Base
	field form.Form
	typed string
	list  *posts.List
	more  bool

	searcher *blog.Searcher
	// madeAt is Env.Writes as it was when the searcher began to remember.
	madeAt    int
	searching screen.Task
	failure   error
}

// New returns the search screen.
func New(env *screen.Env) screen.Screen {
	s := &search{Base: screen.NewBase(env), field: form.Line(env, "", "Words in a title, tag or text")}
	s.list = posts.NewList(&s.Base)
	return s
}

func (s *search) Show() {
	if s.searcher == nil || s.madeAt != s.Writes {
		s.searcher, s.madeAt = s.Blog.Searcher(), s.Writes
		s.find(nil)
	}
}

func (s *search) Layout() {
	s.list.Sync()
	switch typed := s.field.Focused().String(); {
	case typed != s.typed:
		s.typed, s.list.Index = typed, 0
		s.find(nil)
	case s.more && s.list.NearEnd() && !s.searching.Busy():
		s.find(s.list.Hits)
	}
}

// find looks for the results that follow those given. What shows stays until there is something new.
func (s *search) find(known []blog.Hit) {
	searcher, query, after := s.searcher, model.ParseQuery(s.typed), model.Cursor{}
	if len(known) > 0 {
		after = s.list.End()
	}
	show := func(hits []blog.Hit) {
		s.list.Hits, s.list.Query = slices.Concat(known, hits), query
		s.list.Sync()
	}
	screen.Watch(&s.Base, &s.searching, func(ctx context.Context, report func([]blog.Hit)) (hits []blog.Hit, err error) {
		err = searcher.Search(ctx, query, after, pageSize, func(hit blog.Hit) {
			hits = append(hits, hit)
			report(hits)
		})
		return hits, err
	}, show, func(hits []blog.Hit, err error) {
		if s.more, s.failure = len(hits) == pageSize, err; err != nil && len(known)+len(hits) > 0 {
			s.Fail(err)
		}
		show(hits)
		s.Layout()
	})
}

func (s *search) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Field, keys.Moving}, Hints: []*keys.Action{keys.Open, keys.Back}, Typing: true}
}

func (s *search) Act(a *keys.Action) bool {
	defer s.Layout()
	if head, ok := s.list.Chosen(); ok && a == keys.Open {
		s.Go(screen.ToReader{Slug: head.Slug, Query: s.list.Query})
		return true
	}
	return s.list.Act(a) || s.field.Act(a)
}

func (s *search) Input(msg tea.Msg) {
	if !s.field.Input(msg) && s.list.Click(msg) {
		s.Act(keys.Open)
	}
	s.Layout()
}

func (s *search) View() screen.View {
	rows := s.Header("Search", "")
	left := text.Width(rows[1])
	field, cursor := s.field.View(s.Env, tea.Position{X: left, Y: 1}, max(1, s.Width-left-screen.Margin))
	rows[1] += field[0]
	view := screen.View{Cursor: cursor, Position: s.list.Position()}
	if s.more {
		view.Position += "+"
	}
	if s.searching.Busy() {
		view.State = "searching…"
	}
	switch {
	case len(s.list.Hits) > 0:
		rows = append(rows, s.list.View()...)
	case s.failure != nil:
		rows = append(rows, s.Message(s.failure.Error(), keys.Back)...)
	case s.list.Query.IsEmpty():
		rows = append(rows, s.Message("Every word must match the start of a word. Case and accents don't count.", keys.Back)...)
	case s.searching.Busy():
		rows = append(rows, s.Message("Searching…", keys.Back)...)
	default:
		rows = append(rows, s.Message("No published post matches.", keys.DeleteLine, keys.Back)...)
	}
	view.Rows = s.Clipped(rows)
	return view
}
