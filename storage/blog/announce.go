package blog

import (
	"context"
	"time"

	"billet/model"
	"billet/storage"
)

// increment adds 1 to some authors' counters. What it counts is stored already, so a failure is ignored.
func (in Inbox) increment(ctx context.Context, name model.Counter, handles ...string) {
	_ = in.Add(ctx, name, 1, handles...)
}

// decrement takes back the count of something that has been withdrawn, from those
// who haven't looked since it was made.
func (in Inbox) decrement(ctx context.Context, name model.Counter, made time.Time, handles ...string) {
	_ = storage.DoEach(ctx, handles, func(ctx context.Context, handle string) error {
		item, err := seenTotals.Get(ctx, in.blog.driver, handle, string(name))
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

// announce is increment with a record of when and for whom, so that retract can undo it.
func (in Inbox) announce(ctx context.Context, name model.Counter, id string, handles ...string) {
	if len(handles) == 0 {
		return
	}
	_ = announcements.Update(ctx, in.blog.driver, string(name), id, func(item *storage.Item[announcement]) error {
		item.Value = announcement{time.Now(), handles}
		return nil
	})
	in.increment(ctx, name, handles...)
}

func (in Inbox) announceToFriends(ctx context.Context, name model.Counter, id string) {
	friends, _ := in.blog.People().Friends(ctx, in.blog.me)
	in.announce(ctx, name, id, friends...)
}

// retract undoes announce, and reports whether there was anything to undo.
func (in Inbox) retract(ctx context.Context, name model.Counter, id string) bool {
	item, _ := announcements.Get(ctx, in.blog.driver, string(name), id)
	if !item.Exists() {
		return false
	}
	deleted, _ := storage.PutRow(ctx, in.blog.driver, item.Delete())
	if deleted { // of two clients that retract at once, only one gets here
		in.decrement(ctx, name, item.Value.At, item.Value.To...)
	}
	return true
}

func (in Inbox) countNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		in.increment(ctx, model.NewOnWall, t.Owner)
		return
	}
	reply := Reply{PostID: t.Post.ID, Slug: t.Post.Slug, Title: t.Post.Title, By: in.blog.me}
	_, _ = storage.PutRow(ctx, in.blog.driver, replies.At(t.Owner, t.Post.ID+" "+note.ID).Put(reply))
	in.increment(ctx, model.NewComments, t.Owner)
}

func (in Inbox) uncountNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		in.decrement(ctx, model.NewOnWall, note.At, t.Owner)
		return
	}
	reply, _ := replies.Get(ctx, in.blog.driver, t.Owner, t.Post.ID+" "+note.ID)
	if !reply.Exists() {
		return
	}
	deleted, _ := storage.PutRow(ctx, in.blog.driver, reply.Delete())
	if deleted { // so it was still unseen
		_ = New(in.blog.store.Store, t.Owner, nil).Inbox().Subtract(ctx, model.NewComments, 1)
	}
}
