package posts

import (
	"context"
	"fmt"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
)

// Quoted returns a post's name, for the description of a write.
func Quoted(head model.Head) string { return "“" + head.Name() + "”" }

// Published says what publishing has made of a post.
func Published(head model.Head) string {
	if head.Status == model.Scheduled {
		return "Scheduled for " + text.Moment(head.Date)
	}
	return "Published"
}

type publish struct {
	Post model.Head
	// EditKey opens the editor, where a conflict can be settled.
	EditKey string
}

func (w publish) Describe() string { return "publish " + Quoted(w.Post) }

func (w publish) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	post, err := b.Publish(ctx, w.Post.Slug)
	if _, conflict := blog.Conflict(err); conflict {
		err = fmt.Errorf("%w: press %s and publish from the editor", err, w.EditKey)
	}
	return screen.Outcome{Err: err, Notice: Published(post.Head), Subject: "publish " + w.Post.ID}
}

type unpublish struct{ Post model.Head }

func (w unpublish) Describe() string { return "unpublish " + Quoted(w.Post) }

func (w unpublish) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	_, err := b.Unpublish(ctx, w.Post.Slug)
	return screen.Outcome{Err: err, Notice: "Now a draft", Subject: "unpublish " + w.Post.ID}
}

type dropChanges struct{ Post model.Head }

func (w dropChanges) Describe() string { return "drop the changes to " + Quoted(w.Post) }

func (w dropChanges) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	edit, err := b.Edit(ctx, w.Post.Slug)
	if err == nil {
		err = b.DropWorking(ctx, edit)
	}
	return screen.Outcome{Err: err, Notice: "Changes dropped", Subject: "drop " + w.Post.ID}
}

type deletePost struct{ Post model.Head }

// Deleted says that a post is gone.
type Deleted struct{ PostID string }

func (w deletePost) Describe() string { return "delete " + Quoted(w.Post) }

func (w deletePost) Apply(ctx context.Context, b *blog.Blog) screen.Outcome {
	outcome := screen.Outcome{Err: b.Delete(ctx, w.Post), Notice: "Deleted", Subject: "delete " + w.Post.ID}
	if outcome.Err == nil {
		outcome.Reply = Deleted{PostID: w.Post.ID}
	}
	return outcome
}
