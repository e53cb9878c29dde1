package ui

import (
	"context"
	"errors"
	"time"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
)

// news is what may have changed in the store while the author did nothing.
type news struct {
	shared bool
	unread int64
}

// watchUnread keeps up with where the blog is, whether it is shared, and what is unread there.
func (m *Model) watchUnread() {
	b := m.env.Blog
	screen.Run(&m.own, &m.watching, func(ctx context.Context) (news, error) { return readNews(ctx, b) }, func(n news, err error) {
		if err == nil {
			m.env.Shared, m.unread = n.shared, n.unread
			m.noticeMove()
		}
		// These last until the operator does something, so they are told once.
		lasting := errors.Is(err, storage.ErrLeftBehind) || errors.Is(err, storage.ErrNotFound)
		if lasting && !m.toldOfTrouble {
			m.Fail(err)
		}
		m.toldOfTrouble = lasting
		m.own.After(&m.watching, 3*time.Second, m.watchUnread)
	})
}

func readNews(ctx context.Context, b *blog.Blog) (n news, err error) {
	if err := b.Refresh(ctx); err != nil {
		return n, err
	}
	n.shared, err = b.People().HasAccounts(ctx)
	if n.shared && b.Me() != "" {
		counters, _ := b.Inbox().Unread(ctx)
		for _, counter := range counters {
			n.unread += counter.Count
		}
	}
	return n, err
}

// noticeMove tells the operator that the blog is in another store now, and keeps the settings with it.
func (m *Model) noticeMove() {
	operator := m.env.Operator
	if operator == nil || operator.Store.Current() == m.home {
		return
	}
	folders, from, to := operator.Folders, m.home, operator.Store.Current()
	m.home = to
	m.Notify("The blog has moved to " + to.Name)
	screen.Load(&m.own, new(screen.Task), func(context.Context) (config.Config, error) {
		c, _, err := folders.Follow(from, to)
		return c, err
	}, func(c config.Config) { operator.Config = c })
}
