// Package versions has the screens of the local history: the posts that it
// holds, and the versions of one.
package versions

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/diff"
	"billet/ui/widgets/list"
)

type versions struct {
	screen.Base
	route    screen.ToHistory
	versions []entry
	cursor   list.Cursor

	// sides compares the chosen version with the one before it.
	sides  diff.Sides
	scroll list.Scroll

	loading, comparing screen.Task
}

// New returns the versions of a post, or the last version of every post.
func New(env *screen.Env, to screen.ToHistory) screen.Screen {
	return &versions{Base: screen.NewBase(env), route: to}
}

func (v *versions) ofOnePost() bool { return v.route.PostID != "" }

func (v *versions) Show() {
	h, b, id := v.History, v.Blog, v.route.PostID
	screen.Run(&v.Base, &v.loading, func(ctx context.Context) ([]entry, error) { return load(ctx, h, b, id) }, func(all []entry, err error) {
		v.versions = all
		if err != nil {
			v.Fail(err)
		}
		v.Layout()
	})
}

func (v *versions) Layout() {
	if !v.ofOnePost() || len(v.versions) == 0 {
		v.cursor.Fit(len(v.versions), v.Height-screen.HeaderRows-1)
		return
	}
	v.cursor.Fit(len(v.versions), min(len(v.versions), v.Height/5))
	t, width, chosen := v.Theme, v.Inner(), &v.versions[v.cursor.Index].Post
	var before *model.Post
	if i := v.cursor.Index + 1; i < len(v.versions) {
		before = &v.versions[i].Post
	}
	screen.Load(&v.Base, &v.comparing, func(context.Context) (diff.Sides, error) { return diff.Of(t, before, chosen, width), nil }, func(sides diff.Sides) {
		v.sides = sides
		v.scroll.Fit(len(sides.Rows), v.Height-screen.HeaderRows-v.cursor.Page-3)
		v.scroll.To(sides.First - 3)
	})
}

func (v *versions) Scope() keys.Scope {
	scope := keys.Scope{Groups: []*keys.Group{keys.Moving}, Hints: []*keys.Action{keys.Open, keys.Back}}
	if v.ofOnePost() {
		scope = keys.Scope{Groups: []*keys.Group{keys.Version, keys.Moving}, Hints: []*keys.Action{keys.Restore, keys.ScrollDown, keys.Back}}
	}
	// An open editor takes only the text.
	if len(v.versions) > 0 && v.chosen().item != nil && v.route.Restore == nil {
		scope.Groups, scope.Hints = append(scope.Groups, keys.Trash), append([]*keys.Action{keys.BringBack}, scope.Hints...)
	}
	return scope
}

func (v *versions) chosen() entry { return v.versions[v.cursor.Index] }

func (v *versions) Act(a *keys.Action) bool {
	switch {
	case len(v.versions) == 0:
		return false
	case a == keys.BringBack, a == keys.Open && v.chosen().Post.Slug == "" && v.chosen().item != nil:
		v.confirmBringBack(*v.chosen().item)
	case a == keys.Open:
		v.Go(screen.ToHistory{PostID: v.chosen().Post.ID})
	case a == keys.Restore:
		v.restore(v.chosen().Post)
	case a == keys.ScrollUp:
		v.scroll.Act(keys.PageUp)
	case a == keys.ScrollDown:
		v.scroll.Act(keys.PageDown)
	case v.cursor.Act(a):
		v.Layout()
	default:
		return false
	}
	return true
}

// restore puts a version into an editor, so that the author decides whether it goes public.
func (v *versions) restore(post model.Post) {
	if v.route.Restore != nil {
		v.Leave()
		v.route.Restore(post)
		return
	}
	h, b := v.History, v.Blog
	screen.Run(&v.Base, &v.loading, func(ctx context.Context) (blog.Edit, error) { return reopen(ctx, h, b, post) }, func(e blog.Edit, _ error) {
		v.Writes++
		// Even when the store is down, the text can be read and copied.
		v.Go(screen.ToEditor{Start: &e})
	})
}

func (v *versions) Input(msg tea.Msg) {
	if v.ofOnePost() && list.Wheel(msg) != 0 {
		v.scroll.Mouse(msg)
		return
	}
	before := v.cursor.Index
	if again := v.cursor.Mouse(msg, screen.HeaderRows, 1); again && !v.ofOnePost() {
		v.Act(keys.Open)
	} else if v.cursor.Index != before {
		v.Layout()
	}
}

func (v *versions) View() screen.View {
	header := v.Header("History", "on this machine")
	if len(v.versions) == 0 && v.loading.Busy() {
		return screen.View{Rows: append(header, v.Message("Loading…")...)}
	} else if len(v.versions) == 0 {
		return screen.View{Rows: append(header, v.Message("Nothing yet. Each version that you save or delete here will be kept.", keys.Back)...)}
	}
	var rows []string
	for i, to := v.cursor.Showing(); i < to; i++ {
		version, title, event := v.versions[i], text.Style(""), v.Theme.Faint
		if i == v.cursor.Index {
			title = v.Theme.Title
		}
		if version.Event == blog.Deleted {
			event = v.Theme.Bad
		}
		what := string(version.Event)
		if version.item != nil {
			what = "in the trash  ·  " + what
		}
		when := event.Paint(what) + v.Theme.Faint.Paint(" "+text.Moment(version.At)+"  ·  "+text.Truncate(text.Clean(version.Store), 16))
		rows = append(rows, v.Bar(i == v.cursor.Index)+text.Spread(title.Paint(text.Clean(version.Post.Name())), when, min(v.Inner(), 100)-2))
	}
	if v.ofOnePost() {
		rows = append(rows, "", text.Bold.Paint(text.Fit("Before", diff.Column(v.Inner())+3)+"This version"))
		rows = append(rows, v.scroll.Of(v.sides.Rows)...)
	}
	return screen.View{Rows: append(header, v.Clipped(text.Indent(rows, screen.Margin))...), Position: v.cursor.Position()}
}
