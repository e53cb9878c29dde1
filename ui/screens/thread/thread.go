// Package thread is the screen of a post's comments, or of a wall.
package thread

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
	"billet/ui/widgets/posts"
)

const (
	pageSize  = 30
	pollEvery = 4 * time.Second
)

// paintedNote is a comment and its rows, of which the last is empty.
type paintedNote struct {
	model.Note
	rows []string
}

type thread struct {
	*screen.Env
	thread blog.Thread

	notes  list.Pager[paintedNote]
	loaded bool
	// rows are those of all notes, and starts says where each note begins among them.
	rows   []string
	starts []int
	chosen int
	// wanted is the id of a note to choose as soon as it has loaded.
	wanted string
	scroll list.Scroll

	composer composer
	// covered stops the loading, which marks comments as seen.
	covered bool
	polling screen.Task
}

type pollDue struct{}

// New returns a thread.
func New(env *screen.Env, to screen.ToThread) screen.Screen {
	t := &thread{Env: env, thread: to.Thread}
	t.initComposer(to.Left)
	return t
}

func (t *thread) title() string {
	if t.thread.IsWall() {
		return t.thread.Owner + "'s wall"
	}
	return "Comments on " + t.thread.Post.Name()
}

func (t *thread) Init() screen.Cmd {
	cmd := t.reload()
	return screen.Batch(cmd, t.followChanges())
}

func (t *thread) Update(msg tea.Msg) screen.Cmd {
	if _, closed := msg.(screen.Closed); closed {
		return t.closeComposer()
	}
	cmd := t.handle(msg)
	return screen.Batch(cmd, t.followChanges())
}

// followChanges lays the screen out, asks for more notes near the end, and keeps what is being written.
func (t *thread) followChanges() screen.Cmd {
	t.layout()
	var cmds screen.Cmds
	if !t.covered && t.scroll.Top+2*t.scroll.Page >= len(t.rows) {
		cmds = append(cmds, t.notes.LoadMore(pageSize))
	}
	if t.composer.autosave != nil {
		cmds = append(cmds, t.composer.autosave.Soon())
	}
	return cmds
}

func (t *thread) handle(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case *keys.Action:
		if t.composer.open {
			return t.composeAction(msg)
		}
		return t.act(msg)
	case tea.MouseWheelMsg:
		t.scroll.Mouse(msg)
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		if t.composer.open {
			return t.composer.text.Update(msg)
		}
	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case sendEnded:
		t.sendEnded(msg)
	case posts.AutosaveMsg:
		return t.composer.autosave.Update(msg)

	case screen.Covered:
		t.covered = true
		t.polling.Cancel()
		t.notes.Cancel()
	case screen.Uncovered:
		t.covered = false
		return t.reload()
	case screen.Resized, screen.BlogChanged:
		return t.reload()
	case pollDue: // shows what others write meanwhile, while that is cheap
		if !t.notes.Busy() && len(t.notes.Items) <= 2*pageSize {
			return t.notes.Refresh(t.fetch(), 2*pageSize)
		}
	case list.PageLoaded[paintedNote]:
		t.showPage(msg)
		return t.polling.After(pollEvery, pollDue{})
	}
	return nil
}

// reload reads the notes again, and a page beyond them if one has just been sent.
func (t *thread) reload() screen.Cmd {
	if t.covered {
		return nil
	}
	limit := max(pageSize, len(t.notes.Items))
	if t.wanted != "" {
		limit = len(t.notes.Items) + pageSize
	}
	return t.notes.Load(t.fetch(), limit)
}

func (t *thread) fetch() list.Fetch[paintedNote] {
	b, thread, theme := t.Blog, t.thread, t.Theme
	_, width := t.Column()
	return func(ctx context.Context, page list.PageRequest[paintedNote]) ([]paintedNote, error) {
		after := ""
		if page.After != nil {
			after = page.After.ID
		}
		notes, err := b.Comments().Page(ctx, thread, after, page.Limit)
		if err != nil {
			return nil, err
		}
		_ = b.Inbox().ClearThread(ctx, thread) // they show, also where that can't be noted
		painted := make([]paintedNote, len(notes))
		for i, note := range notes {
			painted[i] = paintedNote{note, append(posts.NoteRows(ctx, theme, note, width-2), "")}
		}
		return painted, nil
	}
}

func (t *thread) showPage(page list.PageLoaded[paintedNote]) {
	id := t.wanted
	if id == "" && len(t.notes.Items) > 0 {
		id = t.notes.Items[t.chosen].ID
	}
	t.wanted = ""
	t.loaded = true
	t.notes.Apply(page)
	t.rows, t.starts = nil, nil
	for _, note := range t.notes.Items {
		t.starts = append(t.starts, len(t.rows))
		t.rows = append(t.rows, note.rows...)
	}
	t.layout()
	i := slices.IndexFunc(t.notes.Items, func(note paintedNote) bool { return note.ID == id })
	if i != t.chosen {
		t.choose(i)
	}
	t.chosen = max(0, min(t.chosen, len(t.notes.Items)-1))
}

func (t *thread) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.Back:
		return screen.Close{}
	case a == keys.WriteNote:
		t.composer.open = t.notes.Err == nil
		return nil
	case len(t.notes.Items) == 0:
		return nil
	}
	note := t.notes.Items[t.chosen].Note
	switch {
	case a == keys.NoteWriter && note.By != "":
		return screen.Open{To: screen.ToProfile{Handle: note.By}}
	case a == keys.DeleteNote:
		words := "What " + note.Writer() + " wrote will go to your trash."
		return dialog.ConfirmWrite(t.Env, "Delete", words, "delete", deleteNote{Thread: t.thread, Note: note})
	case keys.Moving.Has(a):
		t.move(a)
	}
	return nil
}

// move scrolls through a note that is taller than the screen before it chooses the next.
func (t *thread) move(a *keys.Action) {
	rows := t.rowsOf(t.chosen)
	switch {
	case a == keys.Down && rows.End-1 <= t.scroll.Top+t.scroll.Page:
		t.choose(t.chosen + 1)
	case a == keys.Up && rows.Start >= t.scroll.Top:
		t.choose(t.chosen - 1)
	case a == keys.Bottom:
		t.scroll.Move(a)
		t.chosen = len(t.notes.Items) - 1
	default:
		t.scroll.Move(a)
		t.chosen = t.visibleNote()
	}
}

// choose scrolls to a note, if there is one with the index.
func (t *thread) choose(i int) {
	if i < 0 || i >= len(t.notes.Items) {
		return
	}
	t.chosen = i
	rows := t.rowsOf(i)
	t.scroll.To(min(max(t.scroll.Top, rows.End-t.scroll.Page), rows.Start))
}

func (t *thread) rowsOf(i int) model.Span {
	return model.Span{Start: t.starts[i], End: t.starts[i] + len(t.notes.Items[i].rows)}
}

// visibleNote returns the chosen note, or the first that shows if that has scrolled away.
func (t *thread) visibleNote() int {
	if rows := t.rowsOf(t.chosen); rows.End > t.scroll.Top && rows.Start < t.scroll.Top+t.scroll.Page {
		return t.chosen
	}
	i, _ := slices.BinarySearch(t.starts, t.scroll.Top+1)
	return max(0, i-1)
}
