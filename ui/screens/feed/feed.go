// Package feed is the screen that lists posts, newest first.
package feed

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
	"billet/ui/widgets/posts"
)

const (
	pageSize   = 40
	retryEvery = 3 * time.Second
	unknown    = -1
)

type feed struct {
	*screen.Env
	filter blog.Filter
	title  string
	// ofFriends fills in the filter's owners before each reload.
	ofFriends bool
	list      *posts.List
	// total is the number of posts, or unknown.
	total   int
	failure error
	// covered puts off retries, which would mark friends' posts as seen.
	covered bool

	// preparing is the wait before a retry, or the reading of the friends.
	preparing, counting, listingLanguages screen.Task
}

type (
	retryDue      struct{}
	friendsLoaded struct {
		handles []string
		err     error
	}
	counted struct {
		total   int
		changed map[string]bool
	}
	languagesLoaded struct {
		languages []model.Tag
		err       error
	}
	languagePicked struct{ lang string }
)

// New returns the feed of the posts that a route chooses.
func New(env *screen.Env, to screen.ToFeed) screen.Screen {
	return &feed{
		Env: env, filter: to.Filter, title: to.Title, ofFriends: to.Friends, list: posts.NewList(env), total: unknown,
	}
}

func (f *feed) Init() screen.Cmd { return f.reload() }

func (f *feed) Update(msg tea.Msg) screen.Cmd {
	cmd := f.handle(msg)
	return screen.Batch(cmd, f.list.Follow(pageSize))
}

func (f *feed) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return f.act(msg)
	case tea.MouseMsg:
		clickedAgain := f.list.Click(msg)
		if clickedAgain {
			return f.act(keys.Open)
		}
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case screen.ReaderMoved:
		f.list.Choose(msg.PostID)
	case languagePicked:
		f.filter.Lang = msg.lang
		f.list.Index = 0
		return f.reload()

	case screen.BlogChanged:
		return f.reload()
	case retryDue:
		if !f.covered {
			return f.reload()
		}
	case screen.Covered:
		f.covered = true
	case screen.Uncovered:
		f.covered = false
		if f.failure != nil {
			return f.reload()
		}

	case friendsLoaded:
		return f.showFriends(msg)
	case list.PageLoaded[blog.Hit]:
		return f.showPage(msg)
	case posts.PreviewLoaded:
		f.list.Preview = msg.Rows
	case counted:
		f.total = msg.total
		f.list.Changed = msg.changed
	case languagesLoaded:
		return f.pickLanguage(msg)
	}
	return nil
}

func (f *feed) act(a *keys.Action) screen.Cmd {
	head, chosen := f.list.Chosen()
	switch {
	case a == keys.Back:
		return screen.Close{}
	case a == keys.Refresh:
		return f.reload()
	case a == keys.Language:
		return f.loadLanguages()
	case a == keys.Drafts && f.filter.Drafts, a == keys.FriendsFeed && f.ofFriends:
		return nil // this is that screen
	case a == keys.Open && chosen:
		return screen.Open{To: screen.ToReader{Slug: head.Slug, Filter: f.filter}}
	}
	f.list.Move(a)
	if chosen {
		return screen.Batch(posts.Navigate(f.Env, a), posts.Command(f.Env, a, head))
	}
	return posts.Navigate(f.Env, a)
}

func (f *feed) reload() screen.Cmd {
	f.preparing.Cancel()
	if !f.ofFriends {
		return f.loadPosts()
	}
	b := f.Blog
	return f.preparing.Read(func(ctx context.Context) tea.Msg {
		handles, err := b.People().Friends(ctx, b.Me())
		if err == nil {
			_ = b.Inbox().TryReset(ctx, model.NewPosts) // they show, also where that can't be noted
		}
		return friendsLoaded{handles, err}
	})
}

func (f *feed) showFriends(msg friendsLoaded) screen.Cmd {
	if msg.err != nil {
		return f.failed(msg.err)
	}
	if len(msg.handles) == 0 { // a filter without owners would let everyone's posts in
		f.list.Clear()
		f.counting.Cancel()
		f.total = unknown
		f.failure = nil
		return nil
	}
	f.filter.Owners = msg.handles
	return f.loadPosts()
}

// loadPosts reads the list again, as far as the cursor and a page beyond.
func (f *feed) loadPosts() screen.Cmd {
	b, filter := f.Blog, f.filter
	fetch := func(ctx context.Context, page list.PageRequest[blog.Hit]) ([]blog.Hit, error) {
		heads, err := b.Page(ctx, filter, posts.CursorAfter(page), page.Limit)
		if err != nil {
			return nil, err
		}
		hits := make([]blog.Hit, len(heads))
		for i, head := range heads {
			hits[i].Head = head
		}
		return hits, nil
	}
	return f.list.Load(fetch, f.list.Index+pageSize)
}

func (f *feed) showPage(page list.PageLoaded[blog.Hit]) screen.Cmd {
	chosen, _ := f.list.Chosen()
	f.list.Apply(page)
	if page.Err != nil {
		return f.failed(page.Err)
	}
	if f.list.Index > 0 { // at the top, the cursor stays on the newest
		f.list.Choose(chosen.ID)
	}
	var cmds screen.Cmds
	if f.failure != nil {
		f.failure = nil
		cmds = append(cmds, screen.Notify(f.Blog.Name()+" answers again"))
	}
	if page.First {
		cmds = append(cmds, f.count())
	}
	return cmds
}

// failed says so once, and keeps trying a store that doesn't answer.
func (f *feed) failed(err error) screen.Cmd {
	if errors.Is(err, storage.ErrLeftBehind) { // these posts may have been withdrawn since
		f.list.Clear()
		f.total = unknown
	}
	var cmds screen.Cmds
	if f.failure == nil && len(f.list.Items) > 0 {
		cmds = append(cmds, screen.Fail{Err: err})
	}
	if errors.Is(err, storage.ErrUnavailable) {
		cmds = append(cmds, f.preparing.After(retryEvery, retryDue{}))
	}
	f.failure = err
	return cmds
}

// count reads what the list can show without, and so ignores errors.
func (f *feed) count() screen.Cmd {
	b, filter := f.Blog, f.filter
	return f.counting.ReadInBackground(func(ctx context.Context) tea.Msg {
		changed, _ := b.WithWorkingCopies(ctx)
		total, known, _ := b.Count(ctx, filter)
		if !known {
			total = unknown
		}
		return counted{total, changed}
	})
}

func (f *feed) loadLanguages() screen.Cmd {
	b := f.Blog
	return f.listingLanguages.Read(func(ctx context.Context) tea.Msg {
		languages, err := b.Languages(ctx)
		return languagesLoaded{languages, err}
	})
}

func (f *feed) pickLanguage(msg languagesLoaded) screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	items := []dialog.Item{{Label: "All languages", Answer: languagePicked{}}}
	for _, l := range msg.languages {
		items = append(
			items,
			dialog.Item{Label: l.Name, Note: text.Count(l.Count, "post"), Answer: languagePicked{l.Name}},
		)
	}
	return dialog.Pick(f.Env, "Language", items)
}
