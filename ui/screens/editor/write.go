package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/widgets/posts"
)

// savePost is the write that saves or publishes an editor's text.
type savePost struct {
	saveRequest
	base blog.Edit
	text typed
	// changes is the editor's count at the time, which comes back in the reply.
	changes int
	// follows says that an earlier save had no result yet. This one builds on whatever that makes.
	follows bool
	chain   *saveChain
}

// saveChain is what one editor's saves pass on to each other. Only the queue touches it, one write at a time.
type saveChain struct {
	// last is the latest save that succeeded, and refusal why the latest didn't, if the author can settle it.
	// A save that follows no other starts without them.
	last    *saveEnded
	refusal error
	// unanswered are the saves since the last success that failed, but may have arrived.
	unanswered []blog.Edit
}

// saveEnded is the reply to savePost.
type saveEnded struct {
	sent      typed
	changes   int
	published bool
	saved     blog.Edit
	err       error
}

func (msg saveEnded) result() saveResult {
	switch {
	case msg.err == nil:
		return stored
	case errors.Is(msg.err, storage.ErrConflict), errors.Is(msg.err, storage.ErrExists):
		return refused
	}
	return failed
}

func (w savePost) Describe() string {
	edit, _ := w.text.onto(w.base)
	if w.publish {
		return "publish " + posts.Quoted(edit.Post.Head)
	}
	return "save " + posts.Quoted(edit.Post.Head)
}

func (w savePost) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	chain := w.chain
	if !w.follows {
		chain.last = nil
		chain.refusal = nil
	}
	reply := saveEnded{sent: w.text, changes: w.changes, published: w.publish}
	outcome := screen.Outcome{Subject: "save " + w.base.Post.ID}
	if w.publish {
		outcome = screen.Outcome{Subject: "save and publish " + w.base.Post.ID, Includes: outcome.Subject}
	}
	switch {
	case chain.refusal != nil: // nothing is sent until the author has settled it
		reply.err = chain.refusal
	case !w.publish && chain.hasStored(w.text):
		reply.saved = chain.last.saved
	default:
		reply.saved, reply.err = w.send(ctx, b)
		outcome.Notice = w.notice(reply.saved)
	}

	switch reply.result() {
	case stored:
		chain.last = &reply
		chain.unanswered = nil
	case refused:
		chain.refusal = reply.err
		outcome.Err = reply.err
		outcome.Handled = true
	case failed:
		outcome.Err = fmt.Errorf("%w. Your text is still here", reply.err)
	}
	outcome.Reply = reply
	return outcome
}

func (w savePost) send(ctx context.Context, b *blog.Blog) (blog.Edit, error) {
	edit, err := w.chain.edit(w.text, w.base)
	if err == nil && w.freeSlug {
		edit.Post.Slug, err = b.FreeSlug(ctx, edit.Post.Slug)
	}
	if err != nil {
		return edit, err
	}
	saved, err := w.put(ctx, b, edit, w.overwrite)
	theirs, conflict := blog.Conflict(err)
	if conflict && w.chain.wrote(theirs) {
		return w.put(ctx, b, edit, true)
	}
	return saved, err
}

func (w savePost) put(ctx context.Context, b *blog.Blog, edit blog.Edit, overwrite bool) (blog.Edit, error) {
	if overwrite {
		var err error
		edit, err = b.Rebase(ctx, edit)
		if err != nil {
			return edit, err
		}
	}
	put := b.SaveEdit
	if w.publish {
		put = b.PublishEdit
	}
	saved, err := put(ctx, edit)
	if errors.Is(err, storage.ErrUnavailable) {
		w.chain.unanswered = append(w.chain.unanswered, edit)
	}
	return saved, err
}

func (w savePost) notice(saved blog.Edit) string {
	switch {
	case w.publish:
		return posts.Published(saved.Post.Head)
	case w.freeSlug:
		return "Yours is now the draft " + saved.Post.Slug
	case saved.Working != "" && w.chain.last != nil && w.chain.last.published:
		return "Published; later changes wait"
	case saved.Working != "":
		return "Saved, not yet published"
	case saved.Post.Status == model.Scheduled:
		return "Saved, and still scheduled"
	}
	return "Saved as a draft"
}

// edit returns a text as an edit of what the last save made, or else of base.
func (c *saveChain) edit(text typed, base blog.Edit) (blog.Edit, error) {
	if c.last == nil {
		return text.onto(base)
	}
	return text.after(c.last.sent, c.last.saved.Post).onto(c.last.saved)
}

// hasStored reports whether the last save had this very text.
func (c *saveChain) hasStored(text typed) bool {
	if c.last == nil {
		return false
	}
	sent, post := c.last.sent, c.last.saved.Post
	return text.after(sent, post) == sent.after(sent, post)
}

// wrote reports whether a stored version is from one of the saves that got no answer.
func (c *saveChain) wrote(version *model.Post) bool {
	return version != nil &&
		slices.ContainsFunc(c.unanswered, func(sent blog.Edit) bool { return sent.SameAs(*version) })
}

// remainsOf returns what tells, once the saves have ended, what of an editor's last text is still unsaved.
func (c *saveChain) remainsOf(text typed) func(history.Unsaved) *history.Unsaved {
	return func(unsaved history.Unsaved) *history.Unsaved {
		if c.hasStored(text) {
			return nil
		}
		if c.last != nil {
			unsaved.Edit, _ = c.edit(text, unsaved.Edit) // a bad date is kept as it was typed
			unsaved.Date = text.after(c.last.sent, c.last.saved.Post).date
		}
		return &unsaved
	}
}
