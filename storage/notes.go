package storage

import (
	"context"
	"slices"

	"billet/model"
)

const (
	// comments are read oldest first. Owner: the post's id. Key: the note's id.
	comments = Table[model.Note]("comment")
	// walls are read newest first. Owner: the wall's. Key: the note's id.
	walls = Table[model.Note]("wall")
	// replies are the comments that an author has yet to see. Owner: the
	// author. Key: the post's id and the note's.
	replies = Table[Reply]("reply")
)

// Reply is an unseen comment on a post of the author's.
type Reply struct {
	PostID string `json:"post"`
	Slug   string `json:"slug"`
	Title  string `json:"title"`
	By     string `json:"by"`
}

// Thread is where notes stand: under a post, or on a wall.
type Thread struct {
	// Post is the post as Get returned it; it is zero for a wall.
	Post model.Head `json:"post"`
	// Owner owns the post or the wall, and may delete any note there.
	Owner string `json:"owner"`
}

// CommentsOn is the thread under a post.
func CommentsOn(post model.Head) Thread { return Thread{post, post.Owner} }

// WallOf is an author's wall.
func WallOf(handle string) Thread { return Thread{Owner: handle} }

// IsWall tells the two kinds apart.
func (t Thread) IsWall() bool { return t.Post.ID == "" }

func (t Thread) rows() (table Table[model.Note], owner string) {
	if t.IsWall() {
		return walls, t.Owner
	}
	return comments, t.Post.ID
}

// enter checks that the author may read a thread, and returns it as it is stored now.
func (b *Blog) enter(ctx context.Context, t Thread) (Thread, error) {
	if t.IsWall() {
		return t, b.mayVisit(ctx, t.Owner, "wall")
	}
	post, found, err := b.Locate(ctx, t.Post.ID, t.Post.Slug)
	if !found && err == nil {
		err = b.store.fail(ErrNotFound, "look for it in the feed", "the post %q is gone", t.Post.Slug)
	}
	return CommentsOn(post.Head), err
}

// Notes returns a page of a thread, after the note with an id: comments oldest
// first, and a wall newest first.
func (b *Blog) Notes(ctx context.Context, t Thread, after string, limit int) ([]model.Note, error) {
	t, err := b.enter(ctx, t)
	if err != nil {
		return nil, err
	}
	table, owner := t.rows()
	items, err := table.Slice(ctx, b.d, RowRange{Owner: owner, From: after, Reverse: t.IsWall(), Limit: limit})
	return values(items), err
}

// PublicComments returns all comments on a published post that was just read.
func (b *Blog) PublicComments(ctx context.Context, post model.Post) ([]model.Note, error) {
	if post.Draft() {
		return nil, nil
	}
	items, err := comments.All(ctx, b.d, post.ID)
	return values(items), err
}

// Write adds a note, made with model.NewNote, to a thread. Repeating it is safe.
func (b *Blog) Write(ctx context.Context, t Thread, note model.Note) (model.Note, error) {
	if err := b.signedIn(); err != nil {
		return note, err
	}
	if note.By, note.Byline = b.me, ""; note.Check() != nil {
		return note, b.store.invalid(note.Check())
	}
	t, err := b.enter(ctx, t)
	if err != nil {
		return note, err
	}
	table, owner := t.rows()
	added := false
	err = table.update(ctx, b.d, owner, note.ID, func(item *Item[model.Note]) error {
		if added = !item.Exists(); !added && item.Value.By != b.me {
			return b.store.fail(ErrExists, "write it again", "another note has that id")
		}
		item.Value = note
		return nil
	})
	if err == nil && !t.IsWall() {
		// A post that was deleted meanwhile has had its comments removed, but for this one.
		if _, alive, lookErr := b.store.locate(ctx, t.Post.ID, t.Post.Slug); !alive && lookErr == nil {
			return note, b.store.purge(ctx, t.Post.ID)
		}
	}
	if added && err == nil && t.Owner != b.me {
		b.tellOfNote(ctx, t, note)
	}
	return note, err
}

func (b *Blog) tellOfNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		b.tell(ctx, model.NewOnWall, t.Owner)
		return
	}
	_, _ = putRow(ctx, b.d, replies.At(t.Owner, t.Post.ID+" "+note.ID).Put(Reply{t.Post.ID, t.Post.Slug, t.Post.Title, b.me}))
	b.tell(ctx, model.NewComments, t.Owner)
}

// ImportComments adds comments that others wrote elsewhere to a post of the author's.
func (b *Blog) ImportComments(ctx context.Context, post model.Head, notes []model.Note) error {
	if !b.Owns(post) {
		return b.notMine(post)
	}
	var writes []RowWrite
	for _, note := range notes {
		if note.By = ""; note.Check() != nil {
			return b.store.invalid(note.Check())
		}
		writes = append(writes, comments.At(post.ID, note.ID).Put(note))
	}
	_, err := b.d.PutRows(ctx, writes)
	return err
}

// DeleteNote removes a note of the author's, or any from their own post or wall.
func (b *Blog) DeleteNote(ctx context.Context, t Thread, id string) error {
	t, err := b.enter(ctx, t)
	if err != nil {
		return err
	}
	table, owner := t.rows()
	item, err := table.Get(ctx, b.d, owner, id)
	switch {
	case err != nil:
		return err
	case !item.Exists():
		return b.store.fail(ErrNotFound, "load the list again", "there is no note %q here", id)
	case b.me == "" || item.Value.By != b.me && t.Owner != b.me:
		return b.store.fail(ErrDenied, "ask one of them", "only its writer or %s can delete that", t.Owner)
	}
	if err := b.store.keepRow(ctx, b.newBin("deletion of a "+rowKinds[item.Family]), item.RowKey, ""); err != nil {
		return err
	}
	deleted, err := putRow(ctx, b.d, item.Delete())
	if deleted && item.Value.By != t.Owner {
		b.untellOfNote(ctx, t, item.Value)
	}
	return err
}

func (b *Blog) untellOfNote(ctx context.Context, t Thread, note model.Note) {
	if t.IsWall() {
		b.untell(ctx, model.NewOnWall, note.At, t.Owner)
		return
	}
	reply, _ := replies.Get(ctx, b.d, t.Owner, t.Post.ID+" "+note.ID)
	if !reply.Exists() {
		return
	}
	if unseen, _ := putRow(ctx, b.d, reply.Delete()); unseen {
		_ = b.store.As(t.Owner, nil).Seen(ctx, model.NewComments, 1)
	}
}

// Replies returns the comments on the author's posts that they haven't seen.
func (b *Blog) Replies(ctx context.Context) ([]Reply, error) {
	items, err := replies.All(ctx, b.d, b.me)
	return values(items), err
}

// SeenThread clears what was unread in a thread of the author's.
func (b *Blog) SeenThread(ctx context.Context, t Thread) error {
	switch ctx = impatient(ctx); {
	case t.Owner != b.me:
		return nil
	case t.IsWall():
		return b.Glance(ctx, model.NewOnWall)
	}
	return b.SeenReplies(ctx, t.Post.ID)
}

// SeenReplies takes the comments on a post off the author's unread ones; with no id, all of them.
func (b *Blog) SeenReplies(ctx context.Context, postID string) error {
	items, err := replies.All(ctx, b.d, b.me)
	if err != nil {
		return err
	}
	var writes []RowWrite
	for _, item := range items {
		if postID == "" || item.Value.PostID == postID {
			writes = append(writes, item.Delete())
		}
	}
	applied, err := b.d.PutRows(ctx, writes)
	if seen := slices.DeleteFunc(applied, func(ok bool) bool { return !ok }); len(seen) > 0 {
		return b.Seen(ctx, model.NewComments, int64(len(seen)))
	}
	return err
}
