package ui

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
)

const newsEvery = 3 * time.Second

// news keeps up with what changes while the author does nothing: where the
// blog is, whether it is shared, and what is unread.
type news struct {
	// store is where the operator's blog was last seen, to notice a move by.
	store  *storage.Store
	unread int64
	// toldOfTrouble is set while the store can't be used, for a reason that has been shown.
	toldOfTrouble bool
	task          screen.Task
}

type (
	newsDue  struct{}
	newsRead struct {
		shared bool
		unread int64
		err    error
	}
)

func (m *Model) readNews() screen.Cmd {
	b := m.env.Blog
	return m.news.task.ReadInBackground(func(ctx context.Context) tea.Msg { return fetchNews(ctx, b) })
}

// recountUnread is for when a screen has closed, which may have shown some of it.
func (m *Model) recountUnread() {
	if m.news.unread > 0 {
		m.carryOut(m.own, m.readNews())
	}
}

func fetchNews(ctx context.Context, b *blog.Blog) newsRead {
	if err := b.Refresh(ctx); err != nil {
		return newsRead{err: err}
	}
	var read newsRead
	read.shared, read.err = b.People().HasAccounts(ctx)
	if read.shared && b.Me() != "" {
		counters, _ := b.Inbox().Unread(ctx) // the next reading may do better
		for _, counter := range counters {
			read.unread += counter.Count
		}
	}
	return read
}

func (m *Model) takeNews(read newsRead) screen.Cmd {
	next := m.news.task.After(newsEvery, newsDue{})
	// These last until the operator does something, so they are told once.
	lasting := errors.Is(read.err, storage.ErrLeftBehind) || errors.Is(read.err, storage.ErrNotFound)
	if lasting && !m.news.toldOfTrouble {
		m.tellOfTrouble(read.err)
	}
	m.news.toldOfTrouble = lasting
	if read.err != nil {
		return next
	}
	m.env.Shared = read.shared
	m.news.unread = read.unread
	return screen.Batch(next, m.followMove())
}

func (m *Model) tellOfTrouble(err error) {
	if !errors.Is(err, storage.ErrLeftBehind) {
		m.alerts.fail(err)
		return
	}
	m.markBlogChanged()
	// The feed says so itself when it loads again.
	if !m.onFeed || len(m.stack) > 1 {
		m.alerts.fail(err)
	}
}

// followMove tells the operator that the blog is in another store now, and keeps the settings with it.
func (m *Model) followMove() screen.Cmd {
	operator := m.env.Operator
	if operator == nil || operator.Store.Current() == m.news.store {
		return nil
	}
	folders, from, to := operator.Folders, m.news.store, operator.Store.Current()
	m.news.store = to
	follow := screen.WriteLocal{What: changingSettings, Run: func() screen.Outcome {
		c, _, err := folders.Follow(from, to)
		return configOutcome(c, err, nil)
	}}
	return screen.Batch(screen.Notify("The blog has moved to "+to.Name), follow)
}
