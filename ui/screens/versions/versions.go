// Package versions has the screens that show versions of a post: the local
// history, with the trash, and the choice between two in a conflict.
package versions

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/diff"
	"billet/ui/widgets/list"
)

type versions struct {
	*screen.Env
	route   screen.ToHistory
	entries []entry
	cursor  list.Cursor
	// differences compares the chosen version with the one before it.
	differences differences
	loading     screen.Task
	// reopening is set while a version is on its way to an editor.
	reopening bool
}

type entriesLoaded struct {
	entries []entry
	err     error
}

// New returns the versions of a post, or the last version of every post.
func New(env *screen.Env, to screen.ToHistory) screen.Screen { return &versions{Env: env, route: to} }

func (v *versions) ofOnePost() bool { return v.route.PostID != "" }

func (v *versions) chosen() entry { return v.entries[v.cursor.Index] }

func (v *versions) Init() screen.Cmd {
	h, b, route := v.History, v.Blog, v.route
	return v.loading.Read(func(ctx context.Context) tea.Msg {
		entries, err := load(ctx, h, b, route)
		return entriesLoaded{entries, err}
	})
}

func (v *versions) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		return v.act(msg)
	case tea.MouseMsg:
		return v.followMouse(msg)
	case screen.Resized:
		return v.showChosen()
	case screen.Uncovered, screen.BlogChanged:
		return v.Init()
	case entriesLoaded:
		v.entries = msg.entries
		if msg.err != nil {
			return screen.Batch(screen.Fail{Err: msg.err}, v.showChosen())
		}
		return v.showChosen()
	case compared:
		v.differences.viewport = msg.viewport
	case reopened:
		v.reopening = false
		return screen.Open{To: screen.ToEditor{Start: &msg.edit}}
	case bringBackConfirmed:
		return v.bringBack(msg)
	case broughtBackWithNotes:
		return dialog.Tell(v.Env, "Brought back", msg.notes)
	}
	return nil
}

func (v *versions) act(a *keys.Action) screen.Cmd {
	if a == keys.Back {
		return screen.Close{}
	}
	if len(v.entries) == 0 {
		return nil
	}
	chosen := v.chosen()
	isNoPost := chosen.Post.Slug == "" && chosen.item != nil
	switch {
	case a == keys.Open && chosen.wholeBin:
		return screen.Open{To: screen.ToHistory{BinID: chosen.item.ID}}
	case a == keys.BringBack, a == keys.Open && isNoPost:
		return v.confirmBringBack(chosen)
	case a == keys.Open:
		return screen.Open{To: screen.ToHistory{PostID: chosen.Post.ID}}
	case a == keys.Restore:
		return v.restore(chosen.Post)
	case a == keys.ScrollUp:
		v.differences.move(keys.PageUp)
	case a == keys.ScrollDown:
		v.differences.move(keys.PageDown)
	case keys.Moving.Has(a):
		v.cursor.Move(a)
		return v.showChosen()
	}
	return nil
}

// restore puts a version into an editor, so that the author decides whether it goes public.
func (v *versions) restore(post model.Post) screen.Cmd {
	if v.route.Choose {
		return screen.CloseWith(screen.VersionChosen{Post: post})
	}
	if v.reopening {
		return nil
	}
	v.reopening = true
	return screen.Enqueue{Write: reopen{History: v.History, Post: post}}
}

func (v *versions) followMouse(msg tea.MouseMsg) screen.Cmd {
	if v.ofOnePost() && list.Wheel(msg) != 0 {
		v.differences.wheel(msg)
		return nil
	}
	before := v.cursor.Index
	clickedAgain := v.cursor.Mouse(msg, screen.HeaderRows, 1)
	switch {
	case clickedAgain && !v.ofOnePost():
		return v.act(keys.Open)
	case v.cursor.Index != before:
		return v.showChosen()
	}
	return nil
}

// showChosen fits the list, and compares the chosen version of a post with the one before it.
func (v *versions) showChosen() screen.Cmd {
	if !v.ofOnePost() || len(v.entries) == 0 {
		v.cursor.Fit(len(v.entries), v.Height-screen.HeaderRows-1)
		return nil
	}
	v.cursor.Fit(len(v.entries), min(len(v.entries), v.Height/5))
	var before *model.Post
	if i := v.cursor.Index + 1; i < len(v.entries) {
		before = &v.entries[i].Post
	}
	return v.differences.compare(v.Env, before, new(v.chosen().Post), v.Height-screen.HeaderRows-v.cursor.Page-3)
}

func (v *versions) Keys() keys.Scope {
	groups := []*keys.Group{keys.Moving}
	hints := []*keys.Action{keys.Open, keys.Back}
	if v.ofOnePost() {
		groups = []*keys.Group{keys.Version, keys.Moving}
		hints = []*keys.Action{keys.Restore, keys.ScrollDown, keys.Back}
	}
	// An open editor takes only the text.
	if len(v.entries) > 0 && v.chosen().item != nil && !v.route.Choose {
		groups = append(groups, keys.Trash)
		hints = slices.Insert(hints, 0, keys.BringBack)
	}
	return keys.Scope{Groups: groups, Hints: hints}
}

func (v *versions) View() screen.View {
	note := "on this machine"
	if v.Operator == nil {
		note = "kept by the blog's server"
	}
	if v.route.BinID != "" && len(v.entries) > 0 {
		note = v.entries[0].item.Cause
	}
	header := v.Header("History", note)
	switch {
	case len(v.entries) == 0 && v.loading.Busy():
		return screen.View{Rows: append(header, v.Message("Loading…")...)}
	case len(v.entries) == 0:
		const words = "Nothing yet. Each version that you save or delete here will be kept."
		return screen.View{Rows: append(header, v.Message(words, keys.Back)...)}
	}
	var rows []string
	for i, to := v.cursor.Showing(); i < to; i++ {
		rows = append(rows, v.row(v.entries[i], i == v.cursor.Index))
	}
	if v.ofOnePost() {
		rows = append(rows, "", text.Bold.Paint(text.Fit("Before", diff.Column(v.Inner())+3)+"This version"))
		rows = append(rows, v.differences.rows()...)
	}
	rows = v.Clipped(text.Indent(rows, screen.Margin))
	return screen.View{Rows: append(header, rows...), Position: v.cursor.Position()}
}

func (v *versions) row(e entry, chosen bool) string {
	titleStyle, eventStyle := text.Style(""), v.Theme.Faint
	if chosen {
		titleStyle = v.Theme.Title
	}
	if e.Event == blog.Deleted {
		eventStyle = v.Theme.Bad
	}
	event, when := string(e.Event), " "+text.Moment(e.At)
	switch {
	case e.item == nil:
		when += "  ·  " + text.Truncate(text.Clean(e.Store), 16)
	case e.Event == blog.Deleted:
		event += ", in the trash"
	default:
		event = "in the trash"
	}
	details := eventStyle.Paint(event) + v.Theme.Faint.Paint(when)
	return v.Bar(chosen) + text.Spread(titleStyle.Paint(text.Clean(e.Post.Name())), details, min(v.Inner(), 100)-2)
}
