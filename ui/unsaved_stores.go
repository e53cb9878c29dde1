package ui

import (
	"cmp"
	"context"
	"fmt"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
)

// isForStoreInUse also holds for text whose store isn't known.
func isForStoreInUse(ctx context.Context, operator *screen.Operator, text history.Unsaved) bool {
	if text.URL == "" && (text.Store == "" || text.Store == operator.Store.Name) {
		return true
	}
	return operator.Store.IsOrWasAt(ctx, storeURL(operator, text))
}

func storeURL(operator *screen.Operator, text history.Unsaved) string {
	return cmp.Or(text.URL, operator.URL(text.Store))
}

// storeName returns what the settings now call a text's store, since only they
// have its password, or else its URL.
func storeName(operator *screen.Operator, text history.Unsaved) string {
	return operator.Config.Find(operator.Engines, storeURL(operator, text))
}

// keepUnsaved is for text that can't be restored just now.
func (m *Model) keepUnsaved(left history.Left, cause error) {
	m.Finally(left.Slot.Close)
	m.Fail(fmt.Errorf("%w. The text is kept, and %s offers it again", cause, m.env.Key(keys.Unsaved)))
}

// restoreThere switches to the text's own store, once that has answered.
func (m *Model) restoreThere(left history.Left) {
	operator, me := m.env.Operator, m.env.Blog.Me()
	name := storeName(operator, left.Unsaved)
	if _, named := operator.Config.Stores[name]; !named && !storage.IsURL(name) {
		m.keepUnsaved(left, fmt.Errorf("no store is called %q any more", name))
		return
	}
	store, err := operator.DialExisting(name)
	if err != nil {
		m.keepUnsaved(left, err)
		return
	}
	m.Notify("Connecting to " + name + "…")
	screen.Run(&m.own, new(screen.Task), func(ctx context.Context) (bool, error) {
		_, _, err := blog.New(store, me, nil).GetByID(ctx, left.Edit.Post.ID, cmp.Or(left.Edit.Slug, "post"))
		if err != nil {
			_ = store.Close()
		}
		return true, err
	}, func(_ bool, err error) {
		if err != nil {
			m.keepUnsaved(left, err)
			return
		}
		m.Go(screen.ToStore{Store: store, Author: me})
		m.restore(left)
	})
}

// bringHere restores another store's text in this one. Without its post, it becomes a new draft.
func (m *Model) bringHere(left history.Left) {
	b, post := m.env.Blog, left.Edit.Post
	if left.Thread != nil || post.Rev == "" {
		m.restore(left)
		return
	}
	screen.Run(&m.own, new(screen.Task), func(ctx context.Context) (bool, error) {
		_, found, err := b.GetByID(ctx, post.ID, left.Edit.Slug)
		return found, err
	}, func(found bool, err error) {
		if err != nil {
			m.keepUnsaved(left, err)
			return
		}
		if !found {
			post.ID, post.Rev = model.NewID(), ""
			post.Unpublish()
			left.Edit = blog.Edit{Post: post}
		}
		m.restore(left)
	})
}
