package comparison

import (
	"context"
	"math"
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

// sideBySide browses two stores in panes that move together.
type sideBySide struct {
	*screen.Env
	otherName string
	other     *storage.Store
	blogs     [2]*blog.Blog
	latencies [2]time.Duration

	// showsTags is set for the list of tags. Otherwise it lists posts, and with a tag only those that have it.
	showsTags bool
	tag       string
	pairs     list.Pager[pair]
	cursor    list.Cursor
	opening   screen.Task
}

type bothPostsLoaded struct {
	posts [2]model.Post
	err   error
}

// NewSideBySide returns the store in use beside another.
func NewSideBySide(env *screen.Env, to screen.ToSideBySide) screen.Screen {
	return &sideBySide{Env: env, otherName: to.Other}
}

func (s *sideBySide) Init() screen.Cmd {
	other, err := s.Operator.DialExisting(s.otherName)
	if err != nil {
		return screen.Abort{Err: err}
	}
	s.other = other
	s.blogs = [2]*blog.Blog{s.Blog, blog.New(other, s.Blog.Me(), nil)}
	return s.showPosts("")
}

func (s *sideBySide) Update(msg tea.Msg) screen.Cmd {
	cmd := s.handle(msg)
	s.cursor.Fit(len(s.pairs.Items), s.Height-screen.HeaderRows-3)
	if s.cursor.NearEnd() {
		return screen.Batch(cmd, s.pairs.LoadMore(pageSize))
	}
	return cmd
}

func (s *sideBySide) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return s.act(msg)
	case tea.MouseMsg:
		clickedAgain := s.cursor.Mouse(msg, screen.HeaderRows+2, 1)
		if clickedAgain {
			return s.act(keys.Open)
		}
	case list.PageLoaded[pair]:
		s.pairs.Apply(msg)
		s.latencies = [2]time.Duration{s.blogs[0].Latency(), s.blogs[1].Latency()}
	case bothPostsLoaded:
		if msg.err != nil {
			return screen.Fail{Err: msg.err}
		}
		return screen.Open{To: screen.ToConflict{
			Theirs: &msg.posts[0], TheirsName: s.blogs[0].Name(),
			Mine: msg.posts[1], MineName: s.blogs[1].Name(),
		}}
	case screen.Closed:
		if s.other != nil {
			return screen.CloseStore(s.other)
		}
	}
	return nil
}

func (s *sideBySide) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.PaneTags && s.showsTags:
		return s.showPosts("")
	case a == keys.PaneTags, a == keys.Back && s.tag != "":
		return s.showTags()
	case a == keys.Back:
		return screen.Close{}
	case len(s.pairs.Items) == 0:
	case a == keys.NextDifference:
		return s.toNextDifference()
	case a == keys.Open && s.showsTags:
		return s.showPosts(s.pairs.Items[s.cursor.Index].tag)
	case a == keys.Open:
		return s.openPost(s.pairs.Items[s.cursor.Index].head.Slug)
	default:
		s.cursor.Move(a)
	}
	return nil
}

func (s *sideBySide) showTags() screen.Cmd {
	s.showsTags = true
	s.tag = ""
	s.pairs.Clear()
	return s.pairs.Load(fetchTags(s.blogs), math.MaxInt)
}

func (s *sideBySide) showPosts(tag string) screen.Cmd {
	s.showsTags = false
	s.tag = tag
	var filter blog.Filter
	if tag != "" {
		filter.Tags = []string{tag}
	}
	s.pairs.Clear()
	return s.pairs.Load(fetchPosts(s.blogs, filter), pageSize)
}

func (s *sideBySide) toNextDifference() screen.Cmd {
	next := s.cursor.Index + 1
	i := slices.IndexFunc(s.pairs.Items[next:], func(p pair) bool { return p.differs })
	if i < 0 {
		s.cursor.Move(keys.Bottom)
		return screen.Notify("No difference up to here")
	}
	s.cursor.To(next + i)
	return nil
}

func (s *sideBySide) openPost(slug string) screen.Cmd {
	blogs := s.blogs
	return s.opening.Read(func(ctx context.Context) tea.Msg {
		posts, err := askBoth(blogs, func(b *blog.Blog) (model.Post, error) {
			found, err := b.GetAll(ctx, []string{slug}) // unlike Get, it takes a missing post calmly
			return found[slug], err
		})
		return bothPostsLoaded{posts, err}
	})
}

func (s *sideBySide) Keys() keys.Scope {
	return keys.Scope{
		Groups: []*keys.Group{keys.Panes, keys.Moving},
		Hints:  []*keys.Action{keys.Open, keys.PaneTags, keys.NextDifference, keys.Back},
	}
}

func (s *sideBySide) View() screen.View {
	note := "posts"
	if s.showsTags {
		note = "tags"
	} else if s.tag != "" {
		note = "#" + s.tag
	}
	view := screen.View{
		Rows:     s.Clipped(append(s.Header("Side by side", note), s.body()...)),
		Position: s.cursor.Position(),
	}
	if s.pairs.More {
		view.Position += "+"
	}
	return view
}

func (s *sideBySide) body() []string {
	if s.pairs.Err != nil {
		return s.Message(s.pairs.Err.Error(), keys.Back)
	}
	rows := []string{s.row(false, s.storeTitle(0), s.storeTitle(1)), s.row(false, "", "")}
	switch {
	case len(s.pairs.Items) == 0 && s.pairs.Busy():
		return append(rows, s.Message("Loading…", keys.Back)...)
	case len(s.pairs.Items) == 0:
		return append(rows, s.Message("Neither store has any.", keys.Back)...)
	}
	for i, to := s.cursor.Showing(); i < to; i++ {
		p := s.pairs.Items[i]
		rows = append(rows, s.row(i == s.cursor.Index, s.cell(p, 0), s.cell(p, 1)))
	}
	return rows
}

func (s *sideBySide) paneWidth() int { return diff.Column(s.Inner() - 2) }

func (s *sideBySide) row(chosen bool, left, right string) string {
	panes := text.Fit(left, s.paneWidth()) + s.Theme.Rule.Paint(" │ ") + text.Truncate(right, s.paneWidth())
	return text.Spaces(screen.Margin) + s.Bar(chosen) + panes
}

func (s *sideBySide) storeTitle(side int) string {
	name := text.Bold.Paint(text.Clean(s.blogs[side].Name()))
	return text.Spread(name, s.Theme.Faint.Paint(text.Duration(s.latencies[side])), s.paneWidth())
}

func (s *sideBySide) cell(p pair, side int) string {
	switch {
	case p.cells[side] == "":
		return s.Theme.Bad.Paint("missing")
	case p.differs && p.cells[1-side] != "":
		return text.Spread(text.Clean(p.cells[side]), s.Theme.Accent.Paint("differs"), s.paneWidth())
	}
	return text.Clean(p.cells[side])
}
