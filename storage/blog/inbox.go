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

// marks say how much of each total has been seen. Owner: the handle. Key: the counter.
// A total only grows, so setting or resetting a counter can lose no add.
const marks = storage.Table[mark]("mark")

type mark struct {
	Seen int64     `json:"seen"`
	At   time.Time `json:"at,omitzero"`
}

// Unread returns the author's counters.
func (in Inbox) Unread(ctx context.Context) ([]model.Unread, error) {
	// The marks first: a reset in between then shows too much for a moment, never too little.
	items, err := marks.All(ctx, in.blog.d, in.blog.me)
	if err != nil {
		return nil, err
	}
	totals, err := in.blog.d.Totals(ctx, in.blog.me)
	unread := make([]model.Unread, len(model.Counters))
	for i, name := range model.Counters {
		var m mark
		if at := slices.IndexFunc(items, func(item storage.Item[mark]) bool { return item.Key == string(name) }); at >= 0 {
			m = items[at].Value
		}
		unread[i] = model.Unread{Name: name, Count: max(0, totals[string(name)]-m.Seen), Reset: m.At}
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
	return in.blog.signedIn()
}

// Add adds to a counter of some authors, all at once. After an error it
// may have counted or not, and isn't tried again.
func (in Inbox) Add(ctx context.Context, name model.Counter, n int64, handles ...string) error {
	if err := in.checkCounter(name, n); err != nil {
		return err
	}
	return in.blog.d.Add(ctx, string(name), slices.Compact(slices.Sorted(slices.Values(handles))), n)
}

// Set sets one of the author's counters, and returns what it was.
func (in Inbox) Set(ctx context.Context, name model.Counter, n int64) (was int64, err error) {
	if err := in.checkCounter(name, n); err != nil {
		return 0, err
	}
	return in.moveMark(ctx, name, func(int64) int64 { return n })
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
	_, err := in.moveMark(ctx, name, func(was int64) int64 { return max(0, was-n) })
	return err
}

func (in Inbox) moveMark(ctx context.Context, name model.Counter, next func(was int64) int64) (was int64, err error) {
	err = marks.Update(ctx, in.blog.d, in.blog.me, string(name), func(item *storage.Item[mark]) error {
		totals, err := in.blog.d.Totals(ctx, in.blog.me)
		if was = totals[string(name)] - item.Value.Seen; err == nil && was == next(was) {
			return storage.ErrUnchanged
		}
		if item.Value.Seen = totals[string(name)] - next(was); next(was) == 0 {
			item.Value.At = model.StoredDate(time.Now())
		}
		return err
	})
	return was, err
}

// tell counts something that has been stored. That stands even if this fails.
func (in Inbox) tell(ctx context.Context, name model.Counter, handles ...string) {
	_ = in.Add(ctx, name, 1, handles...)
}

// untell takes back the count of something that has been withdrawn, from those
// who haven't looked since it was made.
func (in Inbox) untell(ctx context.Context, name model.Counter, made time.Time, handles ...string) {
	_ = storage.DoEach(ctx, handles, func(ctx context.Context, handle string) error {
		item, err := marks.Get(ctx, in.blog.d, handle, string(name))
		if err != nil || item.Value.At.After(made) {
			return err
		}
		return New(in.blog.store.Store, handle, nil).Inbox().Subtract(ctx, name, 1)
	})
}

// announcements say who was told of something, and when. Owner: the counter. Key: the thing's id.
const announcements = storage.Table[announcement]("announcement")

type announcement struct {
	At time.Time `json:"at"`
	To []string  `json:"to"`
}

// announce is tell for a thing that doesn't itself say when it was new, or to whom.
func (in Inbox) announce(ctx context.Context, name model.Counter, id string, handles ...string) {
	if len(handles) == 0 {
		return
	}
	_ = announcements.Update(ctx, in.blog.d, string(name), id, func(item *storage.Item[announcement]) error {
		item.Value = announcement{time.Now(), handles}
		return nil
	})
	in.tell(ctx, name, handles...)
}

func (in Inbox) announceToFriends(ctx context.Context, name model.Counter, id string) {
	friends, _ := in.blog.People().Friends(ctx, in.blog.me)
	in.announce(ctx, name, id, friends...)
}

// retract undoes announce, and reports whether there was anything to undo.
func (in Inbox) retract(ctx context.Context, name model.Counter, id string) bool {
	item, _ := announcements.Get(ctx, in.blog.d, string(name), id)
	if !item.Exists() {
		return false
	}
	if mine, _ := storage.PutRow(ctx, in.blog.d, item.Delete()); mine {
		in.untell(ctx, name, item.Value.At, item.Value.To...)
	}
	return true
}

func (in Inbox) tellOfNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		in.tell(ctx, model.NewOnWall, t.Owner)
		return
	}
	_, _ = storage.PutRow(ctx, in.blog.d, replies.At(t.Owner, t.Post.ID+" "+note.ID).Put(Reply{t.Post.ID, t.Post.Slug, t.Post.Title, in.blog.me}))
	in.tell(ctx, model.NewComments, t.Owner)
}

func (in Inbox) untellOfNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		in.untell(ctx, model.NewOnWall, note.At, t.Owner)
		return
	}
	reply, _ := replies.Get(ctx, in.blog.d, t.Owner, t.Post.ID+" "+note.ID)
	if !reply.Exists() {
		return
	}
	if unseen, _ := storage.PutRow(ctx, in.blog.d, reply.Delete()); unseen {
		_ = New(in.blog.store.Store, t.Owner, nil).Inbox().Subtract(ctx, model.NewComments, 1)
	}
}

// Replies returns the comments on the author's posts that they haven't seen.
func (in Inbox) Replies(ctx context.Context) ([]Reply, error) {
	items, err := replies.All(ctx, in.blog.d, in.blog.me)
	return values(items), err
}

// ClearThread clears what was unread in a thread of the author's.
func (in Inbox) ClearThread(ctx context.Context, t Thread) error {
	switch ctx = storage.NoWait(ctx); {
	case t.Owner != in.blog.me:
		return nil
	case t.IsWall():
		return in.TryReset(ctx, model.NewOnWall)
	}
	return in.ClearReplies(ctx, t.Post.ID)
}

// ClearReplies takes the comments on a post off the author's unread ones; with no id, all of them.
func (in Inbox) ClearReplies(ctx context.Context, postID string) error {
	items, err := replies.All(ctx, in.blog.d, in.blog.me)
	if err != nil {
		return err
	}
	var writes []storage.RowWrite
	for _, item := range items {
		if postID == "" || item.Value.PostID == postID {
			writes = append(writes, item.Delete())
		}
	}
	applied, err := in.blog.d.PutRows(ctx, writes)
	if seen := slices.DeleteFunc(applied, func(ok bool) bool { return !ok }); len(seen) > 0 {
		return in.Subtract(ctx, model.NewComments, int64(len(seen)))
	}
	return err
}
