// Package thread is the screen of a post's comments, or of a wall.
package thread

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/autosave"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
	"billet/ui/widgets/posts"
	"billet/ui/widgets/textarea"
)

const (
	pageSize       = 30
	composerHeight = 6
)

type thread struct {
	screen.Base
	blog.Thread

	notes  []model.Note
	rows   []string
	starts []int // of each note, among the rows
	more   bool
	chosen int
	scroll list.Scroll

	composing bool
	composer  *textarea.Model
	// draft has the id that the next note will be sent with, however often.
	draft  model.Note
	keeper *autosave.Keeper

	failure                   error
	loading, sending, polling screen.Task
}

// New returns a thread.
func New(env *screen.Env, to screen.ToThread) screen.Screen {
	t := &thread{Base: screen.NewBase(env), Thread: to.Thread, composer: textarea.New(env)}
	t.composer.Markdown, t.composer.Placeholder = true, "Write in Markdown."
	if env.History != nil {
		t.keeper = autosave.New(&t.Base, func() int { return min(1, t.composer.Len()) * (1 + t.composer.Changes()) }, t.unsaved)
	}
	if to.Left != nil {
		t.composing, t.keeper.Slot = true, to.Left.Slot
		t.composer.Reset(to.Left.Edit.Post.Body)
	}
	return t
}

func (t *thread) title() string {
	if t.IsWall() {
		return t.Owner + "'s wall"
	}
	return "Comments on " + t.Post.Name()
}

func (t *thread) unsaved() history.Unsaved {
	post := model.NewPost()
	post.Title, post.Body = t.title(), t.composer.String()
	return history.Unsaved{Edit: blog.Edit{Post: post}, Thread: new(t.Thread)}
}

func (t *thread) Layout() {
	t.load(nil, max(pageSize, len(t.notes)), "")
	t.follow()
}

// load fetches what follows the notes given, renders them all, and chooses the one with an id.
func (t *thread) load(known []model.Note, limit int, choose string) {
	type loaded struct {
		notes []model.Note
		rows  [][]string
	}
	b, thread, theme, after := t.Blog, t.Thread, t.Theme, ""
	_, width := t.Column()
	if len(known) > 0 {
		after = known[len(known)-1].ID
	}
	screen.Run(&t.Base, &t.loading, func(ctx context.Context) (l loaded, err error) {
		if l.notes, err = b.Comments().Page(ctx, thread, after, limit); err == nil {
			_ = b.Inbox().ClearThread(ctx, thread) // they show, also where that can't be noted
		}
		for _, note := range l.notes {
			l.rows = append(l.rows, append(posts.NoteRows(ctx, theme, note, width-2), ""))
		}
		return l, err
	}, func(l loaded, err error) {
		t.After(&t.polling, 4*time.Second, t.poll)
		if t.failure = err; err != nil {
			return
		}
		if len(t.notes) > 0 && choose == "" {
			choose = t.notes[t.chosen].ID
		}
		if known == nil {
			t.rows, t.starts = nil, nil
		}
		for _, rows := range l.rows {
			t.starts, t.rows = append(t.starts, len(t.rows)), append(t.rows, rows...)
		}
		t.notes, t.more = slices.Concat(known, l.notes), len(l.notes) == limit
		if i := slices.IndexFunc(t.notes, func(n model.Note) bool { return n.ID == choose }); i >= 0 && i != t.chosen {
			t.choose(i)
		}
		t.chosen = max(0, min(t.chosen, len(t.notes)-1))
		t.fit()
	})
}

// poll shows what others write meanwhile, while that is cheap.
func (t *thread) poll() {
	if !t.loading.Busy() && len(t.notes) <= 2*pageSize {
		t.load(nil, 2*pageSize, "")
	}
}

func (t *thread) fit() {
	height := t.Height - screen.HeaderRows
	if _, width := t.Column(); t.composing {
		height -= composerHeight + 1
		t.composer.Resize(width, composerHeight)
	}
	t.scroll.Fit(len(t.rows), height)
}

func (t *thread) choose(i int) {
	if t.fit(); i < 0 || i >= len(t.notes) {
		return
	}
	t.chosen = i
	t.scroll.To(min(max(t.scroll.Top, t.rowsOf(i).End-t.scroll.Page), t.starts[i]))
}

func (t *thread) Scope() keys.Scope {
	if t.composing {
		return keys.Scope{Groups: []*keys.Group{keys.Composing, keys.Text, keys.Field}, Hints: []*keys.Action{keys.Send, keys.Back}, Typing: true}
	}
	return keys.Scope{Groups: []*keys.Group{keys.Thread, keys.Moving}, Hints: []*keys.Action{keys.WriteNote, keys.DeleteNote, keys.NoteWriter, keys.Back}}
}

func (t *thread) Act(a *keys.Action) bool {
	defer t.follow()
	switch {
	case a == keys.Send:
		t.send()
	case a == keys.Back && t.composing:
		if t.composing = false; t.composer.Len() > 0 {
			t.Notify("Your text is kept; " + t.Key(keys.WriteNote) + " goes on with it")
		}
	case t.composing:
		return t.composer.Act(a)
	case a == keys.WriteNote:
		t.composing = t.failure == nil
	case len(t.notes) == 0:
		return false
	case a == keys.NoteWriter && t.notes[t.chosen].By != "":
		t.Go(screen.ToProfile{Handle: t.notes[t.chosen].By})
	case a == keys.DeleteNote:
		b, thread, note := t.Blog, t.Thread, t.notes[t.chosen]
		dialog.Confirm(t.Env, "Delete", "What "+note.Writer()+" wrote will be gone for good.", "delete", func() {
			t.Write("Deleted", func(ctx context.Context) error { return b.Comments().Delete(ctx, thread, note.ID) }, t.Layout)
		})
	// A note that is taller than the screen is scrolled through before the next is chosen.
	case a == keys.Down && t.rowsOf(t.chosen).End-1 <= t.scroll.Top+t.scroll.Page:
		t.choose(t.chosen + 1)
	case a == keys.Up && t.starts[t.chosen] >= t.scroll.Top:
		t.choose(t.chosen - 1)
	case t.scroll.Act(a):
		if t.chosen = t.visible(); a == keys.Bottom {
			t.chosen = len(t.notes) - 1
		}
	default:
		return false
	}
	return true
}

func (t *thread) rowsOf(i int) model.Span {
	if i+1 < len(t.starts) {
		return model.Span{Start: t.starts[i], End: t.starts[i+1]}
	}
	return model.Span{Start: t.starts[i], End: len(t.rows)}
}

// visible returns the chosen note, or the first that shows if that has scrolled away.
func (t *thread) visible() int {
	if rows := t.rowsOf(t.chosen); rows.End > t.scroll.Top && rows.Start < t.scroll.Top+t.scroll.Page {
		return t.chosen
	}
	i, _ := slices.BinarySearch(t.starts, t.scroll.Top+1)
	return max(0, i-1)
}

func (t *thread) follow() {
	if t.fit(); t.more && !t.loading.Busy() && t.scroll.Top+2*t.scroll.Page >= len(t.rows) {
		t.load(t.notes, pageSize, "")
	}
	if t.keeper != nil {
		t.keeper.Soon()
	}
}

func (t *thread) send() {
	if t.sending.Busy() {
		return
	}
	if t.draft.ID == "" {
		t.draft = model.NewNote(time.Now())
	}
	t.draft.Text = t.composer.String()
	b, thread, note := t.Blog, t.Thread, t.draft
	screen.Load(&t.Base, &t.sending, func(ctx context.Context) (model.Note, error) { return b.Comments().Add(ctx, thread, note) }, func(model.Note) {
		t.Writes++
		t.Notify("Sent")
		rest, _ := strings.CutPrefix(t.composer.String(), note.Text) // what was typed meanwhile
		t.composer.Reset(rest)
		t.draft, t.composing = model.Note{}, rest != ""
		t.load(nil, len(t.notes)+pageSize, note.ID)
		t.keeper.Soon()
	})
}

func (t *thread) composerAt() tea.Position {
	left, _ := t.Column()
	return tea.Position{X: left, Y: screen.HeaderRows + t.scroll.Page + 1}
}

func (t *thread) Input(msg tea.Msg) {
	if t.scroll.Mouse(msg); t.composing && list.Wheel(msg) == 0 {
		t.composer.Input(msg, t.composerAt())
	}
	t.follow()
}

func (t *thread) Close() {
	if t.keeper != nil {
		t.keeper.Close()
	}
}

func (t *thread) View() screen.View {
	left, width := t.Column()
	view, body := screen.View{Position: t.scroll.Position()}, make([]string, t.scroll.Page)
	switch {
	case t.failure != nil:
		copy(body, t.Message(t.failure.Error(), keys.Back))
	case len(t.notes) == 0 && t.loading.Busy():
		copy(body, t.Message("Loading…"))
	case len(t.notes) == 0:
		copy(body, t.Message("Nobody has written anything here yet.", keys.WriteNote, keys.Back))
	default:
		chosen := t.rowsOf(t.chosen)
		for y, row := range t.scroll.Of(t.rows) {
			at := t.scroll.Top + y
			body[y] = text.Spaces(left) + t.Bar(!t.composing && chosen.Start <= at && at < chosen.End-1) + row
		}
	}
	if t.composing {
		rows, cursor := t.composer.View(true)
		body = append(body, text.Indent(append([]string{t.Rule(width)}, rows...), left)...)
		if cursor != nil {
			view.Cursor = &tea.Position{X: left + cursor.X, Y: t.composerAt().Y + cursor.Y}
		}
	}
	if t.sending.Busy() {
		view.State = "sending…"
	}
	view.Rows = append(t.Header(t.title(), ""), t.Clipped(body)...)
	return view
}
