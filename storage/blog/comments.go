package blog

import (
	"context"

	"billet/model"
	"billet/storage"
)

// Comments are the notes under posts and on walls.
type Comments struct{ blog *Blog }

// Comments returns that part of the blog.
func (b *Blog) Comments() Comments { return Comments{b} }

const (
	// comments are read oldest first. Owner: the post's id. Key: the note's id.
	comments = storage.Table[model.Note]("comment")
	// walls are read newest first. Owner: the wall's. Key: the note's id.
	walls = storage.Table[model.Note]("wall")
	// replies are the comments that an author has yet to see. Owner: the
	// author. Key: the post's id and the note's.
	replies = storage.Table[Reply]("reply")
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

func (t Thread) rows() (table storage.Table[model.Note], owner string) {
	if t.IsWall() {
		return walls, t.Owner
	}
	return comments, t.Post.ID
}

// openThread checks that the author may read a thread, and returns it as it is stored now.
func (c Comments) openThread(ctx context.Context, t Thread) (Thread, error) {
	if t.IsWall() {
		return t, c.blog.People().requireFriend(ctx, t.Owner, "wall")
	}
	post, found, err := c.blog.GetByID(ctx, t.Post.ID, t.Post.Slug)
	if !found && err == nil {
		err = c.blog.store.Fail(storage.ErrNotFound, "look for it in the feed", "the post %q is gone", t.Post.Slug)
	}
	return CommentsOn(post.Head), err
}

// Page returns a page of a thread, after the note with an id: comments oldest
// first, and a wall newest first.
func (c Comments) Page(ctx context.Context, t Thread, after string, limit int) ([]model.Note, error) {
	t, err := c.openThread(ctx, t)
	if err != nil {
		return nil, err
	}
	table, owner := t.rows()
	r := storage.RowRange{Owner: owner, From: after, Reverse: t.IsWall(), Limit: limit}
	items, err := table.Slice(ctx, c.blog.driver, r)
	return values(items), err
}

// Public returns all comments on a published post that was just read.
func (c Comments) Public(ctx context.Context, post model.Post) ([]model.Note, error) {
	if post.Draft() {
		return nil, nil
	}
	items, err := comments.All(ctx, c.blog.driver, post.ID)
	return values(items), err
}

// Add adds a note, made with model.NewNote, to a thread. Repeating it is safe.
func (c Comments) Add(ctx context.Context, t Thread, note model.Note) (model.Note, error) {
	if err := c.blog.requireSignIn(); err != nil {
		return note, err
	}
	note.By = c.blog.me
	note.Byline = ""
	if err := note.Check(); err != nil {
		return note, c.blog.store.Invalid(err)
	}
	t, err := c.openThread(ctx, t)
	if err != nil {
		return note, err
	}
	table, owner := t.rows()
	added := false
	err = table.Update(ctx, c.blog.driver, owner, note.ID, func(item *storage.Item[model.Note]) error {
		added = !item.Exists()
		if !added && item.Value.By != c.blog.me {
			return c.blog.store.Fail(storage.ErrExists, "write it again", "another note has that id")
		}
		item.Value = note
		return nil
	})
	if err != nil {
		return note, err
	}
	if !t.IsWall() {
		// If the post was deleted meanwhile, this comment came too late to be removed with it.
		_, found, err := c.blog.store.getByID(ctx, t.Post.ID, t.Post.Slug)
		if !found && err == nil {
			return note, c.blog.store.purge(ctx, t.Post.ID)
		}
	}
	if added && t.Owner != c.blog.me {
		c.blog.Inbox().countNote(ctx, t, note)
	}
	return note, nil
}

// Import adds comments that others wrote elsewhere to a post of the author's.
func (c Comments) Import(ctx context.Context, post model.Head, notes []model.Note) error {
	if !c.blog.Owns(post) {
		return c.blog.notOwnerError(post)
	}
	var writes []storage.RowWrite
	for _, note := range notes {
		note.By = ""
		if err := note.Check(); err != nil {
			return c.blog.store.Invalid(err)
		}
		writes = append(writes, comments.At(post.ID, note.ID).Put(note))
	}
	_, err := c.blog.driver.PutRows(ctx, writes)
	return err
}

// Delete removes a note of the author's, or any from their own post or wall.
func (c Comments) Delete(ctx context.Context, t Thread, id string) error {
	t, err := c.openThread(ctx, t)
	if err != nil {
		return err
	}
	table, owner := t.rows()
	item, err := table.Get(ctx, c.blog.driver, owner, id)
	switch {
	case err != nil:
		return err
	case !item.Exists():
		return c.blog.store.Fail(storage.ErrNotFound, "load the list again", "there is no note %q here", id)
	case c.blog.me == "" || (item.Value.By != c.blog.me && t.Owner != c.blog.me):
		return c.blog.store.Fail(storage.ErrDenied, "ask one of them", "only its writer or %s can delete that", t.Owner)
	}
	bin := c.blog.newBin("deletion of a " + rowKinds[item.Family])
	if err := c.blog.store.keepRow(ctx, bin, item.RowKey, ""); err != nil {
		return err
	}
	deleted, err := storage.PutRow(ctx, c.blog.driver, item.Delete())
	if deleted && item.Value.By != t.Owner {
		c.blog.Inbox().uncountNote(ctx, t, item.Value)
	}
	return err
}
