package posts

import (
	"context"
	"fmt"
	"time"

	"billet/internal/trash"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// Act does an action of keys.Post, and reports whether it was one. After a
// change it calls changed, saying whether the post is gone.
func Act(s *screen.Base, a *keys.Action, head model.Head, changed func(gone bool)) bool {
	if a == keys.PostAuthor {
		s.Go(screen.ToProfile{Handle: head.Owner})
		return true
	}
	b, kept := s.Blog, func() { changed(false) }
	do := map[*keys.Action]func(){
		keys.Edit:     func() { s.Go(screen.ToEditor{Slug: head.Slug}) },
		keys.Versions: func() { s.Go(screen.ToHistory{PostID: head.ID}) },
		keys.Delete:   func() { ConfirmDelete(s, head, func() { changed(true) }) },
		keys.Publish: func() {
			ConfirmPublish(s, head, func() {
				screen.Run(s, new(screen.Task), func(ctx context.Context) (model.Post, error) { return b.Publish(ctx, head.Slug) }, func(post model.Post, err error) {
					if _, conflict := blog.Conflict(err); conflict {
						err = fmt.Errorf("%w: press %s and publish from the editor", err, s.Key(keys.Edit))
					}
					if s.Writes++; err != nil {
						s.Fail(err)
						return
					}
					s.Notify(Published(post.Head))
					kept()
				})
			})
		},
		keys.Unpublish: func() {
			dialog.Confirm(s.Env, "Unpublish", fmt.Sprintf("“%s” will be a draft that only you can see.", head.Name()), "unpublish", func() {
				s.Write("Now a draft", func(ctx context.Context) error { _, err := b.Unpublish(ctx, head.Slug); return err }, kept)
			})
		},
		keys.Revert: func() {
			dialog.Confirm(s.Env, "Drop changes", fmt.Sprintf("Changes to “%s” that wait to be published will be dropped. They stay in the history.", head.Name()), "drop them", func() {
				s.Write("Changes dropped", func(ctx context.Context) error {
					e, err := b.Edit(ctx, head.Slug)
					if err != nil {
						return err
					}
					return b.DropWorking(ctx, e)
				}, kept)
			})
		},
	}[a]
	switch {
	case do == nil:
		return false
	case !b.Owns(head):
		s.Notify("That post belongs to " + head.Owner)
	default:
		do()
	}
	return true
}

// ConfirmPublish asks before a post goes public.
func ConfirmPublish(s *screen.Base, head model.Head, publish func()) {
	words, verb := fmt.Sprintf("Everyone who can read %s will see “%s”.", s.Blog.Name(), head.Name()), "publish"
	if head.Date.After(time.Now()) {
		words, verb = fmt.Sprintf("“%s” is dated %s. It stays private until billet publish --due is run after that.", head.Name(), text.Moment(head.Date)), "schedule"
	}
	dialog.Confirm(s.Env, "Publish", words, verb, publish)
}

// Published says what publishing has made of a post.
func Published(head model.Head) string {
	if head.Status == model.Scheduled {
		return "Scheduled for " + text.Moment(head.Date)
	}
	return "Published"
}

// ConfirmDelete asks, deletes the post and calls deleted.
func ConfirmDelete(s *screen.Base, head model.Head, deleted func()) {
	b := s.Blog
	const format = "“%s” will be removed from %s, with any comments and images. For %d days, the history (%s on the feed) can bring it all back."
	words := fmt.Sprintf(format, head.Name(), b.Name(), trash.Days, s.Key(keys.History))
	dialog.Confirm(s.Env, "Delete", words, "delete", func() {
		s.Write("Deleted", func(ctx context.Context) error { return b.Delete(ctx, head) }, deleted)
	})
}
