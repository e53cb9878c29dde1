package thread

import (
	"context"
	"strings"
	"time"

	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/posts"
	"billet/ui/widgets/textarea"
)

// composer is the box in which a comment is written.
type composer struct {
	open bool
	text *textarea.Model
	// note has the id that the next comment is sent with, however often that takes.
	note model.Note
	// sending is the write that has no reply yet, if there is one.
	sending *sendNote
	// autosave is nil for a guest.
	autosave *posts.Autosave
}

func (t *thread) initComposer(left *history.Left) {
	c := &t.composer
	c.text = textarea.New(t.Env)
	c.text.Markdown = true
	c.text.Placeholder = "Write in Markdown."
	if t.History != nil {
		c.autosave = posts.NewAutosave(t.Env, t)
	}
	if left != nil {
		c.open = true
		c.autosave.Slot = left.Slot
		c.text.Reset(left.Edit.Post.Body)
	}
}

// Version implements posts.Source.
func (t *thread) Version() int {
	if t.composer.text.Len() == 0 {
		return 0
	}
	return 1 + t.composer.text.Changes()
}

// Unsaved implements posts.Source.
func (t *thread) Unsaved() history.Unsaved {
	post := model.NewPost()
	post.Title = t.title()
	post.Body = t.composer.text.String()
	return history.Unsaved{Edit: blog.Edit{Post: post}, Thread: new(t.thread)}
}

func (t *thread) composeAction(a *keys.Action) screen.Cmd {
	c := &t.composer
	switch a {
	case keys.Send:
		return t.send()
	case keys.Back:
		c.open = false
		if c.text.Len() > 0 && c.sending == nil {
			return screen.Notify("Your text is kept; " + t.Key(keys.WriteNote) + " goes on with it")
		}
		return nil
	}
	return c.text.Update(a)
}

func (t *thread) send() screen.Cmd {
	c := &t.composer
	if c.sending != nil {
		return nil
	}
	if c.note.ID == "" {
		c.note = model.NewNote(time.Now())
	}
	c.note.Text = c.text.String()
	c.sending = &sendNote{Thread: t.thread, Note: c.note}
	return screen.Enqueue{Write: c.sending}
}

func (t *thread) sendEnded(msg sendEnded) {
	c := &t.composer
	c.sending = nil
	if !msg.sent {
		return
	}
	typedSince := strings.TrimPrefix(c.text.String(), c.note.Text)
	c.text.Reset(typedSince)
	c.open = c.open && typedSince != ""
	t.wanted = c.note.ID
	c.note = model.Note{}
}

func (t *thread) closeComposer() screen.Cmd {
	c := &t.composer
	switch {
	case c.autosave == nil:
		return nil
	case c.sending != nil:
		return c.autosave.CloseAfterWrites(c.sending.remainsOf)
	}
	return c.autosave.Close()
}

type sendNote struct {
	Thread blog.Thread
	Note   model.Note
	// sent is only for the queue to touch.
	sent bool
}

type sendEnded struct{ sent bool }

func (w *sendNote) Describe() string { return "send your comment" }

func (w *sendNote) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	_, err := b.Comments().Add(ctx, w.Thread, w.Note)
	w.sent = err == nil
	return screen.Outcome{Err: err, Notice: "Sent", Reply: sendEnded{w.sent}, Subject: w.Note.ID}
}

// remainsOf returns what of the composer's last text is still unsent, once the write has ended.
func (w *sendNote) remainsOf(text history.Unsaved) *history.Unsaved {
	if w.sent {
		text.Edit.Post.Body = strings.TrimPrefix(text.Edit.Post.Body, w.Note.Text)
	}
	if text.Edit.Post.Body == "" {
		return nil
	}
	return &text
}

type deleteNote struct {
	Thread blog.Thread
	Note   model.Note
}

func (w deleteNote) Describe() string { return "delete what " + w.Note.Writer() + " wrote" }

func (w deleteNote) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	err := b.Comments().Delete(ctx, w.Thread, w.Note.ID)
	return screen.Outcome{Err: err, Notice: "Deleted", Subject: w.Note.ID}
}
