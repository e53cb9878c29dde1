package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"billet/model"
)

// marks say how much of each total has been seen. Owner: the handle. Key: the counter.
// A total only grows, so setting or resetting a counter can lose no add.
const marks = Table[mark]("mark")

type mark struct {
	Seen int64     `json:"seen"`
	At   time.Time `json:"at,omitzero"`
}

// Unread returns the author's counters.
func (b *Blog) Unread(ctx context.Context) ([]model.Unread, error) {
	// The marks first: a reset in between then shows too much for a moment, never too little.
	items, err := marks.All(ctx, b.d, b.me)
	if err != nil {
		return nil, err
	}
	totals, err := b.d.Totals(ctx, b.me)
	unread := make([]model.Unread, len(model.Counters))
	for i, name := range model.Counters {
		var m mark
		if at := slices.IndexFunc(items, func(item Item[mark]) bool { return item.Key == string(name) }); at >= 0 {
			m = items[at].Value
		}
		unread[i] = model.Unread{Name: name, Count: max(0, totals[string(name)]-m.Seen), Reset: m.At}
	}
	return unread, err
}

func (b *Blog) checkCounter(name model.Counter, n int64) error {
	if !slices.Contains(model.Counters, name) {
		return b.store.invalid(fmt.Errorf("there is no counter %q, only %q", name, model.Counters))
	}
	if n < 0 {
		return b.store.invalid(errors.New("a counter can't go below 0"))
	}
	return b.signedIn()
}

// AddUnread adds to a counter of some authors, all at once. After an error it
// may have counted or not, and isn't tried again.
func (b *Blog) AddUnread(ctx context.Context, name model.Counter, n int64, handles ...string) error {
	if err := b.checkCounter(name, n); err != nil {
		return err
	}
	return b.d.Add(ctx, string(name), slices.Compact(slices.Sorted(slices.Values(handles))), n)
}

// SetUnread sets one of the author's counters, and returns what it was.
func (b *Blog) SetUnread(ctx context.Context, name model.Counter, n int64) (was int64, err error) {
	if err := b.checkCounter(name, n); err != nil {
		return 0, err
	}
	return b.moveMark(ctx, name, func(int64) int64 { return n })
}

// ResetUnread sets some of the author's counters to 0.
func (b *Blog) ResetUnread(ctx context.Context, names ...model.Counter) error {
	return DoEach(ctx, names, func(ctx context.Context, name model.Counter) error {
		_, err := b.SetUnread(ctx, name, 0)
		return err
	})
}

// Glance resets a counter because its things are being shown. Reading mustn't
// wait, so it gives up if writes are paused.
func (b *Blog) Glance(ctx context.Context, name model.Counter) error {
	return b.ResetUnread(impatient(ctx), name)
}

// Seen takes n off one of the author's counters.
func (b *Blog) Seen(ctx context.Context, name model.Counter, n int64) error {
	_, err := b.moveMark(ctx, name, func(was int64) int64 { return max(0, was-n) })
	return err
}

func (b *Blog) moveMark(ctx context.Context, name model.Counter, next func(was int64) int64) (was int64, err error) {
	err = marks.update(ctx, b.d, b.me, string(name), func(item *Item[mark]) error {
		totals, err := b.d.Totals(ctx, b.me)
		if was = totals[string(name)] - item.Value.Seen; err == nil && was == next(was) {
			return errUnchanged
		}
		if item.Value.Seen = totals[string(name)] - next(was); next(was) == 0 {
			item.Value.At = model.StoredDate(time.Now())
		}
		return err
	})
	return was, err
}

// tell counts something that has been stored. That stands even if this fails.
func (b *Blog) tell(ctx context.Context, name model.Counter, handles ...string) {
	_ = b.AddUnread(ctx, name, 1, handles...)
}

// untell takes back the count of something that has been withdrawn, from those
// who haven't looked since it was made.
func (b *Blog) untell(ctx context.Context, name model.Counter, made time.Time, handles ...string) {
	_ = DoEach(ctx, handles, func(ctx context.Context, handle string) error {
		item, err := marks.Get(ctx, b.d, handle, string(name))
		if err != nil || item.Value.At.After(made) {
			return err
		}
		return b.store.As(handle, nil).Seen(ctx, name, 1)
	})
}

// announcements say who was told of something, and when. Owner: the counter. Key: the thing's id.
const announcements = Table[announcement]("announcement")

type announcement struct {
	At time.Time `json:"at"`
	To []string  `json:"to"`
}

// announce is tell for a thing that doesn't itself say when it was new, or to whom.
func (b *Blog) announce(ctx context.Context, name model.Counter, id string, handles ...string) {
	if len(handles) == 0 {
		return
	}
	_ = announcements.update(ctx, b.d, string(name), id, func(item *Item[announcement]) error {
		item.Value = announcement{time.Now(), handles}
		return nil
	})
	b.tell(ctx, name, handles...)
}

func (b *Blog) announceToFriends(ctx context.Context, name model.Counter, id string) {
	friends, _ := b.Friends(ctx, b.me)
	b.announce(ctx, name, id, friends...)
}

// retract undoes announce, and reports whether there was anything to undo.
func (b *Blog) retract(ctx context.Context, name model.Counter, id string) bool {
	item, _ := announcements.Get(ctx, b.d, string(name), id)
	if !item.Exists() {
		return false
	}
	if mine, _ := putRow(ctx, b.d, item.Delete()); mine {
		b.untell(ctx, name, item.Value.At, item.Value.To...)
	}
	return true
}
