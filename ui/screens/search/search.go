// Package search is the screen that finds posts as you type.
package search

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
	"billet/ui/widgets/list"
	"billet/ui/widgets/posts"
)

const pageSize = 30

type search struct {
	*screen.Env
	field form.Form
	// typed is what was last searched for.
	typed string
	list  *posts.List
	// searcher remembers what it has read, so it is replaced when the blog changes.
	searcher *blog.Searcher
}

// New returns the search screen.
func New(env *screen.Env) screen.Screen {
	return &search{Env: env, field: form.Line(env, "", "Words in a title, tag or text"), list: posts.NewList(env)}
}

func (s *search) Init() screen.Cmd {
	s.layout()
	s.searcher = s.Blog.Searcher()
	return s.find()
}

func (s *search) Update(msg tea.Msg) screen.Cmd {
	cmd := s.handle(msg)
	s.layout()
	if typed := s.field.Focused().String(); typed != s.typed {
		s.typed = typed
		s.list.Index = 0
		cmd = screen.Batch(cmd, s.find())
	}
	return screen.Batch(cmd, s.list.Follow(pageSize))
}

func (s *search) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return s.act(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return s.field.Update(msg)
	case tea.MouseMsg:
		if s.field.Takes(msg) {
			return s.field.Update(msg)
		}
		clickedAgain := s.list.Click(msg)
		if clickedAgain {
			return s.act(keys.Open)
		}
	case screen.BlogChanged:
		return s.Init()
	case list.PageLoaded[blog.Hit]:
		return s.showPage(msg)
	case posts.PreviewLoaded:
		s.list.Preview = msg.Rows
	}
	return nil
}

func (s *search) act(a *keys.Action) screen.Cmd {
	if a == keys.Back {
		return screen.Close{}
	}
	if head, ok := s.list.Chosen(); ok && a == keys.Open {
		return screen.Open{To: screen.ToReader{Slug: head.Slug, Query: s.list.Query}}
	}
	s.list.Move(a)
	return s.field.Update(a)
}

func (s *search) find() screen.Cmd {
	searcher, query := s.searcher, model.ParseQuery(s.typed)
	fetch := func(ctx context.Context, page list.PageRequest[blog.Hit]) (hits []blog.Hit, err error) {
		err = searcher.Search(ctx, query, posts.CursorAfter(page), page.Limit, func(hit blog.Hit) {
			hits = append(hits, hit)
			page.Show(hits)
		})
		return hits, err
	}
	return s.list.Load(fetch, pageSize)
}

func (s *search) showPage(page list.PageLoaded[blog.Hit]) screen.Cmd {
	if page.First {
		s.list.Items = nil // they match another query
		s.list.Query = model.ParseQuery(s.typed)
	}
	s.list.Apply(page)
	if page.Err != nil && len(s.list.Items) > 0 {
		return screen.Fail{Err: page.Err}
	}
	return nil
}

func (s *search) Keys() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Field, keys.Moving},
		Hints:  []*keys.Action{keys.Open, keys.Back},
		Typing: true,
	}
}

func (s *search) header() []string { return s.Header("Search", "") }

// layout puts the field after the header's title.
func (s *search) layout() {
	left := text.Width(s.header()[1])
	s.field.Layout(tea.Position{X: left, Y: 1}, max(1, s.Width-left-screen.Margin))
}

func (s *search) View() screen.View {
	rows := s.header()
	field, cursor := s.field.View(s.Env)
	rows[1] += field[0]
	view := screen.View{Rows: s.Clipped(append(rows, s.body()...)), Cursor: cursor, Position: s.list.Position()}
	if s.list.More {
		view.Position += "+"
	}
	if s.list.Busy() {
		view.State = "searching…"
	}
	return view
}

func (s *search) body() []string {
	switch {
	case len(s.list.Items) > 0:
		return s.list.View()
	case s.list.Err != nil:
		return s.Message(s.list.Err.Error(), keys.Back)
	case s.list.Query.IsEmpty():
		return s.Message("Every word must match the start of a word. Case and accents don't count.", keys.Back)
	case s.list.Busy():
		return s.Message("Searching…", keys.Back)
	}
	return s.Message("No published post matches.", keys.DeleteLine, keys.Back)
}
