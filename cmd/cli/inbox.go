package cli

import (
	"context"

	"github.com/spf13/cobra"

	"billet/model"
	"billet/storage/blog"
)

func (a *app) inboxCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "inbox",
		Short: "Count what you haven't seen",
		Args:  exactly(0),
		RunE:  a.onBlog(reads, a.listUnread),
	}
	c.AddCommand(a.inboxResetCommand())
	return c
}

func (a *app) listUnread(ctx context.Context, b *blog.Blog, _ []string) error {
	counts, err := b.Inbox().Unread(ctx)
	for _, unread := range counts {
		result(a, unread, a.countRow(int(unread.Count), string(unread.Name)))
	}
	return err
}

func (a *app) inboxResetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reset [COUNTER...]",
		Short: "Set some counters to 0, or all",
		Args:  atLeast(0),
		RunE:  a.onBlog(changes, resetUnread),
	}
}

func resetUnread(ctx context.Context, b *blog.Blog, names []string) error {
	if len(names) == 0 {
		return b.Inbox().Reset(ctx, model.Counters...)
	}
	var counters []model.Counter
	for _, name := range names {
		counters = append(counters, model.Counter(name))
	}
	return b.Inbox().Reset(ctx, counters...)
}
