// Package feed is the screen that lists posts, newest first.
package feed

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

const pageSize = 40

type feed struct {
	screen.Base
	filter blog.Filter
	title  string
	// friends fills in the filter's owners before each reload.
	friends bool
	list    *posts.List

	// loadedAt is Env.Writes as it was when the posts were loaded; -1 before.
	loadedAt int
	more     bool
	// total is the number of posts, or -1 if that isn't known.
	total   int
	failure error

	paging, counting, retrying screen.Task
}

// New returns the feed of the posts that a route chooses.
func New(env *screen.Env, to screen.ToFeed) screen.Screen {
	f := &feed{Base: screen.NewBase(env), filter: to.Filter, title: to.Title, friends: to.Friends, loadedAt: -1, total: -1}
	f.list = posts.NewList(&f.Base)
	return f
}

func (f *feed) Show() {
	if f.loadedAt != f.Writes {
		f.reload()
	}
}

func (f *feed) Layout() {
	if f.list.Sync(); f.more && f.list.NearEnd() && !f.paging.Busy() && f.failure == nil {
		f.load(f.list.End(), pageSize)
	}
}

func (f *feed) reload() {
	f.loadedAt = f.Writes
	if !f.friends {
		f.load(model.Cursor{}, f.list.Index+pageSize)
		return
	}
	b := f.Blog
	screen.Run(&f.Base, &f.paging, func(ctx context.Context) ([]string, error) {
		_ = b.Inbox().TryReset(ctx, model.NewPosts) // they show, also where that can't be noted
		return b.People().Friends(ctx, b.Me())
	}, func(friends []string, err error) {
		if f.filter.Owners = friends; err != nil {
			f.failed(err)
		} else if len(friends) > 0 {
			f.load(model.Cursor{}, f.list.Index+pageSize)
		}
	})
}

func (f *feed) load(after model.Cursor, limit int) {
	b, filter := f.Blog, f.filter
	screen.Run(&f.Base, &f.paging, func(ctx context.Context) ([]model.Head, error) {
		return b.Page(ctx, filter, after, limit)
	}, func(heads []model.Head, err error) {
		if err != nil {
			f.failed(err)
			return
		}
		if f.failure != nil {
			f.Notify(b.Name() + " answers again")
		}
		chosen, _ := f.list.Chosen()
		atTop := f.list.Index == 0
		if after.IsZero() {
			f.list.Hits = nil
			f.count()
		}
		for _, head := range heads {
			f.list.Hits = append(f.list.Hits, blog.Hit{Head: head})
		}
		if f.failure, f.more = nil, len(heads) == limit; !atTop {
			f.list.Choose(chosen.ID)
		}
		f.Layout()
	})
}

// failed says so once, and keeps trying a store that doesn't answer.
func (f *feed) failed(err error) {
	if f.failure == nil && len(f.list.Hits) > 0 {
		f.Fail(err)
	}
	if f.failure = err; errors.Is(err, storage.ErrUnavailable) {
		f.After(&f.retrying, 3*time.Second, f.reload)
	}
}

// count loads what the list can show without.
func (f *feed) count() {
	type counts struct {
		total   int
		changed map[string]bool
	}
	b, filter := f.Blog, f.filter
	screen.Run(&f.Base, &f.counting, func(ctx context.Context) (counts, error) {
		changed, err := b.WithWorkingCopies(ctx)
		total, known, _ := b.Count(ctx, filter)
		if !known {
			total = -1
		}
		return counts{total, changed}, err
	}, func(c counts, _ error) { f.total, f.list.Changed = c.total, c.changed })
}

func (f *feed) Scope() keys.Scope {
	hints := []*keys.Action{keys.Open, keys.New, keys.Search, keys.Tags, keys.Drafts, keys.Settings}
	if f.filter.Drafts {
		hints = []*keys.Action{keys.Open, keys.Edit, keys.Publish, keys.Delete, keys.Back}
	}
	groups := []*keys.Group{keys.Places, keys.Post, keys.Feed, keys.Moving}
	if f.Shared {
		groups, hints = slices.Insert(groups, 2, keys.Social), slices.Insert(hints, 2, keys.Inbox, keys.People)
	}
	return keys.Scope{Groups: groups, Hints: hints}
}

func (f *feed) Act(a *keys.Action) bool {
	defer f.Layout()
	head, chosen := f.list.Chosen()
	switch {
	case a == keys.Refresh:
		f.reload()
	case a == keys.Language:
		f.chooseLanguage()
	case a == keys.Drafts:
		return f.filter.Drafts
	case a == keys.FriendsFeed:
		return f.friends
	case a == keys.Open && chosen:
		f.Go(screen.ToReader{Slug: head.Slug, Filter: f.filter, Moved: func(to model.Head) { f.list.Choose(to.ID); f.Layout() }})
	default:
		return f.list.Act(a) || chosen && posts.Act(&f.Base, a, head, func(bool) { f.reload() })
	}
	return true
}

func (f *feed) chooseLanguage() {
	screen.Load(&f.Base, new(screen.Task), f.Blog.Languages, func(languages []model.Tag) {
		show := func(lang string) func() {
			return func() { f.filter.Lang, f.list.Index = lang, 0; f.reload() }
		}
		items := []dialog.Item{{Label: "All languages", Do: show("")}}
		for _, language := range languages {
			items = append(items, dialog.Item{Label: language.Name, Note: text.Count(language.Count, "post"), Do: show(language.Name)})
		}
		dialog.Pick(f.Env, "Language", items)
	})
}

func (f *feed) Input(msg tea.Msg) {
	if f.list.Click(msg) {
		f.Act(keys.Open)
	}
	f.Layout()
}

func (f *feed) name() string {
	name := "Latest"
	switch joint := map[bool]string{false: " and #", true: " or #"}[f.filter.AnyTag]; {
	case f.title != "":
		name = f.title
	case f.friends:
		name = "Friends' posts"
	case f.filter.Drafts:
		name = "Drafts"
	case len(f.filter.Tags) > 0:
		name = "#" + strings.Join(f.filter.Tags, joint)
	}
	if f.filter.Lang != "" {
		name += " in " + f.filter.Lang
	}
	return name
}

func (f *feed) View() screen.View {
	note, position := "", f.list.Position()
	if f.total >= len(f.list.Hits) && f.total > 0 {
		note, position = text.Count(f.total, "post"), text.Number(f.list.Index+1)+"/"+text.Number(f.total)
	} else if f.more {
		position += "+"
	}
	var body []string
	switch {
	case len(f.list.Hits) > 0:
		body = f.list.View()
	case f.failure != nil:
		body = f.Message(f.failure.Error(), keys.Settings, keys.Refresh, keys.History)
	case f.paging.Busy():
		body = f.Message("Loading from "+f.Blog.Name()+"…", keys.Settings)
	case f.filter.Drafts:
		body = f.Message("You have no drafts.", keys.New, keys.Back)
	case f.friends:
		body = f.Message("No friend of yours has published anything.", keys.People, keys.Back)
	case f.name() != "Latest":
		body = f.Message("No post matches.", keys.Back)
	default:
		body = f.Message("Nothing has been published here yet.", keys.New, keys.Import, keys.Drafts, keys.Settings)
	}
	return screen.View{Rows: append(f.Header(f.name(), note), body...), Position: position}
}
