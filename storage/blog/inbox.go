package blog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"billet/model"
	"billet/storage"
)

// Inbox counts what the author has yet to see.
type Inbox struct{ blog *Blog }

// Inbox returns that part of the blog.
func (b *Blog) Inbox() Inbox { return Inbox{b} }

// seenTotals say how much of each total has been seen. Owner: the handle. Key: the counter.
// A total only grows, so setting or resetting a counter can lose no add.
const seenTotals = storage.Table[seenTotal]("mark")

type seenTotal struct {
	Seen int64     `json:"seen"`
	At   time.Time `json:"at,omitzero"`
}

// Unread returns the author's counters.
func (in Inbox) Unread(ctx context.Context) ([]model.Unread, error) {
	// What was seen is read first: a reset in between then shows too much for a moment, never too little.
	items, err := seenTotals.All(ctx, in.blog.driver, in.blog.me)
	if err != nil {
		return nil, err
	}
	byCounter := map[string]seenTotal{}
	for _, item := range items {
		byCounter[item.Key] = item.Value
	}
	totals, err := in.blog.driver.Totals(ctx, in.blog.me)
	unread := make([]model.Unread, len(model.Counters))
	for i, name := range model.Counters {
		seen := byCounter[string(name)]
		unread[i] = model.Unread{Name: name, Count: max(0, totals[string(name)]-seen.Seen), Reset: seen.At}
	}
	return unread, err
}

func (in Inbox) checkCounter(name model.Counter, n int64) error {
	if !slices.Contains(model.Counters, name) {
		return in.blog.store.Invalid(fmt.Errorf("there is no counter %q, only %q", name, model.Counters))
	}
	if n < 0 {
		return in.blog.store.Invalid(errors.New("a counter can't go below 0"))
	}
	return in.blog.requireSignIn()
}

// Add adds to a counter of some authors, all at once. After an error it
// may have counted or not, and isn't tried again.
func (in Inbox) Add(ctx context.Context, name model.Counter, n int64, handles ...string) error {
	if err := in.checkCounter(name, n); err != nil {
		return err
	}
	return in.blog.driver.Add(ctx, string(name), slices.Compact(slices.Sorted(slices.Values(handles))), n)
}

// Set sets one of the author's counters, and returns what it was.
func (in Inbox) Set(ctx context.Context, name model.Counter, n int64) (was int64, err error) {
	if err := in.checkCounter(name, n); err != nil {
		return 0, err
	}
	return in.updateUnread(ctx, name, func(int64) int64 { return n })
}

// Reset sets some of the author's counters to 0.
func (in Inbox) Reset(ctx context.Context, names ...model.Counter) error {
	return storage.DoEach(ctx, names, func(ctx context.Context, name model.Counter) error {
		_, err := in.Set(ctx, name, 0)
		return err
	})
}

// TryReset resets a counter because its things are being shown. Reading mustn't
// wait, so it gives up if writes are paused.
func (in Inbox) TryReset(ctx context.Context, name model.Counter) error {
	return in.Reset(storage.NoWait(ctx), name)
}

// Subtract takes n off one of the author's counters.
func (in Inbox) Subtract(ctx context.Context, name model.Counter, n int64) error {
	_, err := in.updateUnread(ctx, name, func(was int64) int64 { return max(0, was-n) })
	return err
}

// updateUnread changes an unread count, by changing how much of its total has been seen.
func (in Inbox) updateUnread(
	ctx context.Context, name model.Counter, next func(was int64) int64,
) (was int64, err error) {
	err = seenTotals.Update(ctx, in.blog.driver, in.blog.me, string(name), func(item *storage.Item[seenTotal]) error {
		totals, err := in.blog.driver.Totals(ctx, in.blog.me)
		total := totals[string(name)]
		was = total - item.Value.Seen
		if err != nil {
			return err
		}
		unread := next(was)
		if unread == was {
			return storage.ErrUnchanged
		}
		item.Value.Seen = total - unread
		if unread == 0 {
			item.Value.At = model.StoredDate(time.Now())
		}
		return nil
	})
	return was, err
}

// Replies returns the comments on the author's posts that they haven't seen.
func (in Inbox) Replies(ctx context.Context) ([]Reply, error) {
	items, err := replies.All(ctx, in.blog.driver, in.blog.me)
	return values(items), err
}

// ClearThread clears what was unread in a thread of the author's.
func (in Inbox) ClearThread(ctx context.Context, t Thread) error {
	if t.Owner != in.blog.me {
		return nil
	}
	if t.IsWall() {
		return in.TryReset(ctx, model.NewOnWall)
	}
	return in.ClearReplies(storage.NoWait(ctx), t.Post.ID)
}

// ClearReplies takes the comments on a post off the author's unread ones; with no id, all of them.
func (in Inbox) ClearReplies(ctx context.Context, postID string) error {
	items, err := replies.All(ctx, in.blog.driver, in.blog.me)
	if err != nil {
		return err
	}
	var writes []storage.RowWrite
	for _, item := range items {
		if postID == "" || item.Value.PostID == postID {
			writes = append(writes, item.Delete())
		}
	}
	applied, err := in.blog.driver.PutRows(ctx, writes)
	var cleared int64
	for _, ok := range applied {
		if ok {
			cleared++
		}
	}
	if cleared > 0 {
		return in.Subtract(ctx, model.NewComments, cleared)
	}
	return err
}
