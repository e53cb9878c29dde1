package ui

import (
	"context"
	"time"

	"billet/ui/screen"
)

// watchUnread keeps up with whether the blog is shared, and what is unread there.
func (m *Model) watchUnread() {
	type news struct {
		shared bool
		unread int64
	}
	blog := m.env.Blog
	screen.Run(&m.own, &m.watching, func(ctx context.Context) (n news, err error) {
		if n.shared, err = blog.Shared(ctx); n.shared && blog.Me() != "" {
			counters, _ := blog.Unread(ctx)
			for _, counter := range counters {
				n.unread += counter.Count
			}
		}
		return n, err
	}, func(n news, err error) {
		if err == nil {
			m.env.Shared, m.unread = n.shared, n.unread
		}
		m.own.After(&m.watching, 3*time.Second, m.watchUnread)
	})
}
