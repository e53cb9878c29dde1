// Package sidebyside is the screen that browses two stores in panes that move together.
package sidebyside

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/diff"
	"billet/ui/widgets/list"
)

const pageSize = 100

// row is a post or a tag, as each store has it.
type row struct {
	// cells are empty where a store lacks it.
	cells   [2]string
	differs bool
	tag     string
	head    model.Head
}

type page struct {
	rows      []row
	more      bool
	latencies [2]time.Duration
}

type sideBySide struct {
	screen.Base
	other *storage.Store
	blogs []*blog.Blog
	// tags shows the tags, and otherwise filter chooses the posts.
	tags   bool
	filter blog.Filter
	page
	cursor  list.Cursor
	failure error
	loading screen.Task
}

// New returns the store in use beside another, which it closes when it is left.
func New(env *screen.Env, other *storage.Store) screen.Screen {
	s := &sideBySide{Base: screen.NewBase(env), other: other}
	s.blogs = []*blog.Blog{s.Blog, blog.New(other, s.Blog.Me(), nil)}
	s.load(nil)
	return s
}

func (s *sideBySide) Close() { s.Finally(func() { _ = s.other.Close() }) }

// both asks each store in turn, so that neither's time includes the other's.
func both[T any](blogs []*blog.Blog, latencies *[2]time.Duration, ask func(*blog.Blog) (T, error)) (answers [2]T, err error) {
	for i := 0; i < 2 && err == nil; i++ {
		answers[i], err = ask(blogs[i])
		latencies[i] = blogs[i].Latency()
	}
	return answers, err
}

func (s *sideBySide) load(known []row) {
	blogs, tags, filter, after := s.blogs, s.tags, s.filter, model.Cursor{}
	if s.rows = known; len(known) > 0 {
		after = known[len(known)-1].head.Cursor()
	}
	screen.Run(&s.Base, &s.loading, func(ctx context.Context) (p page, _ error) {
		if tags {
			counts, err := both(blogs, &p.latencies, func(b *blog.Blog) ([]model.Tag, error) { return b.Tags(ctx) })
			p.rows = tagRows(counts)
			return p, err
		}
		heads, err := both(blogs, &p.latencies, func(b *blog.Blog) ([]model.Head, error) { return b.Page(ctx, filter, after, pageSize) })
		if err != nil {
			return p, err
		}
		p.rows, p.more = postRows(heads), len(heads[0]) == pageSize || len(heads[1]) == pageSize
		return p, markRedated(ctx, blogs, p.rows)
	}, func(p page, err error) {
		p.rows = slices.Concat(known, p.rows)
		s.page, s.failure = p, err
		s.Layout()
	})
}

func tagRows(tags [2][]model.Tag) (rows []row) {
	at := map[string]int{}
	for side := range tags {
		for _, tag := range tags[side] {
			if _, ok := at[tag.Name]; !ok {
				at[tag.Name], rows = len(rows), append(rows, row{tag: tag.Name})
			}
			r := &rows[at[tag.Name]]
			r.cells[side] = "#" + tag.Name + "  " + text.Number(tag.Count)
			r.differs = r.cells[0] != r.cells[1]
		}
	}
	return rows
}

// postRows merges two pages, as far as both reach.
func postRows(heads [2][]model.Head) (rows []row) {
	for len(heads[0])+len(heads[1]) > 0 && len(rows) < pageSize {
		order := cmp.Compare(min(1, len(heads[1])), min(1, len(heads[0])))
		if order == 0 {
			order = heads[0][0].Cursor().Compare(heads[1][0].Cursor())
		}
		r := row{differs: order != 0 || heads[0][0].Rev != heads[1][0].Rev || heads[0][0].Title != heads[1][0].Title}
		for side, taken := range []bool{order <= 0, order >= 0} {
			if taken {
				r.head, heads[side] = heads[side][0], heads[side][1:]
				r.cells[side] = r.head.Date.Format("2006-01-02  ") + r.head.Name()
			}
		}
		rows = append(rows, r)
	}
	return rows
}

// markRedated tells a post that a store lacks from one that it has in another place.
func markRedated(ctx context.Context, blogs []*blog.Blog, rows []row) error {
	for side, b := range blogs {
		var slugs []string
		for _, r := range rows {
			if r.cells[side] == "" {
				slugs = append(slugs, r.head.Slug)
			}
		}
		posts, err := b.GetAll(ctx, slugs)
		if err != nil {
			return err
		}
		for i, r := range rows {
			if post, ok := posts[r.head.Slug]; ok && r.cells[side] == "" {
				rows[i].cells[side] = post.Date.Format("2006-01-02  ") + post.Name()
			}
		}
	}
	return nil
}

func (s *sideBySide) Layout() {
	s.cursor.Fit(len(s.rows), s.Height-screen.HeaderRows-3)
	if s.more && s.failure == nil && !s.loading.Busy() && s.cursor.Index+2*s.cursor.Page >= len(s.rows) {
		s.load(s.rows)
	}
}

func (s *sideBySide) Scope() keys.Scope {
	return keys.Scope{Groups: []*keys.Group{keys.Panes, keys.Moving}, Hints: []*keys.Action{keys.Open, keys.PaneTags, keys.NextDifference, keys.Back}}
}

func (s *sideBySide) show(tags bool, filter ...string) {
	s.tags, s.filter, s.cursor.Index = tags, blog.Filter{Tags: filter}, 0
	s.load(nil)
}

func (s *sideBySide) Act(a *keys.Action) bool {
	defer s.Layout()
	switch {
	case a == keys.PaneTags:
		s.show(!s.tags)
	case a == keys.Back && s.filter.Tags != nil:
		s.show(true)
	case len(s.rows) == 0:
		return false
	case a == keys.NextDifference:
		i := slices.IndexFunc(s.rows[s.cursor.Index+1:], func(r row) bool { return r.differs })
		if s.cursor.To(s.cursor.Index + 1 + i); i < 0 {
			s.cursor.To(len(s.rows))
			s.Notify("No difference up to here")
		}
	case a == keys.Open && s.tags:
		s.show(false, s.rows[s.cursor.Index].tag)
	case a == keys.Open:
		s.open(s.rows[s.cursor.Index].head.Slug)
	default:
		return s.cursor.Act(a)
	}
	return true
}

func (s *sideBySide) open(slug string) {
	screen.Load(&s.Base, new(screen.Task), func(ctx context.Context) ([2]map[string]model.Post, error) {
		return both(s.blogs, new([2]time.Duration), func(b *blog.Blog) (map[string]model.Post, error) { return b.GetAll(ctx, []string{slug}) })
	}, func(posts [2]map[string]model.Post) {
		s.Go(screen.ToConflict{Theirs: new(posts[0][slug]), TheirsName: s.blogs[0].Name(), Mine: posts[1][slug], MineName: s.blogs[1].Name()})
	})
}

func (s *sideBySide) Input(msg tea.Msg) {
	if s.cursor.Mouse(msg, screen.HeaderRows+2, 1) {
		s.Act(keys.Open)
	}
	s.Layout()
}

func (s *sideBySide) View() screen.View {
	t, column := s.Theme, diff.Column(s.Inner()-2)
	join := func(chosen bool, cell func(side int) string) string {
		return text.Spaces(screen.Margin) + s.Bar(chosen) + text.Fit(cell(0), column) + t.Rule.Paint(" │ ") + text.Truncate(cell(1), column)
	}
	note := map[bool]string{false: "posts", true: "tags"}[s.tags]
	if s.filter.Tags != nil {
		note = "#" + s.filter.Tags[0]
	}
	rows := append(s.Header("Side by side", note), join(false, func(side int) string {
		return text.Spread(text.Bold.Paint(text.Clean(s.blogs[side].Name())), t.Faint.Paint(text.Duration(s.latencies[side])), column)
	}), join(false, func(int) string { return "" }))
	for i, to := s.cursor.Showing(); i < min(to, len(s.rows)); i++ {
		r := s.rows[i]
		rows = append(rows, join(i == s.cursor.Index, func(side int) string {
			switch {
			case r.cells[side] == "":
				return t.Bad.Paint("missing")
			case r.differs && r.cells[1-side] != "":
				return text.Spread(text.Clean(r.cells[side]), t.Accent.Paint("differs"), column)
			}
			return text.Clean(r.cells[side])
		}))
	}
	switch {
	case s.failure != nil:
		rows = append(rows[:screen.HeaderRows], s.Message(s.failure.Error(), keys.Back)...)
	case len(s.rows) == 0 && s.loading.Busy():
		rows = append(rows, s.Message("Loading…", keys.Back)...)
	case len(s.rows) == 0:
		rows = append(rows, s.Message("Neither store has any.", keys.Back)...)
	}
	view := screen.View{Rows: s.Clipped(rows), Position: s.cursor.Position()}
	if s.more {
		view.Position += "+"
	}
	return view
}
