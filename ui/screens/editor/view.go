package editor

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/posts"
)

// arrangement is where the parts stand.
type arrangement struct {
	body               tea.Position
	width, height      int
	previewWidth       int
	above, below       []string
	headerAt, finderAt *tea.Position
}

// arrange lays out all but the body, and gives that the rest.
func (e *editor) arrange() (a arrangement) {
	a.body.X, a.width = e.Column()
	whole := a.width
	if e.preview.alone {
		a.previewWidth = a.width
	} else if e.preview.on && e.Width >= screen.Wide && !e.focusMode {
		a.width = min(screen.ProseWidth, (e.Inner()-3)/2)
		a.previewWidth, whole = a.width, 2*a.width+3
		a.body.X = (e.Width - whole) / 2
	}
	a.above = []string{""}
	if !e.focusMode {
		e.title.Style = e.Theme.Title
		header, cursor := e.header.View(e.Env, tea.Position{X: a.body.X, Y: 1}, whole)
		a.above, a.headerAt = append(append(a.above, header...), e.rule(whole), ""), cursor
	}
	if e.finder.open {
		below, _ := e.finder.form.View(e.Env, tea.Position{}, whole)
		_, a.finderAt = e.finder.form.View(e.Env, tea.Position{X: a.body.X, Y: e.Height - len(below)}, whole)
		a.below = append([]string{e.Rule(whole)}, below...)
	}
	a.body.Y, a.height = len(a.above), max(1, e.Height-len(a.above)-len(a.below))
	e.body.Resize(a.width, a.height)
	return a
}

// rule is the line under the header, or there the tags that can be completed.
func (e *editor) rule(width int) string {
	tags, start := e.completions()
	if len(tags) == 0 {
		return e.Rule(width)
	}
	offer := e.Theme.Faint.Paint("In use: " + text.Clean(strings.Join(tags, ", ")))
	if start < e.tags.Len() {
		offer = e.Theme.Faint.Paint(e.Key(keys.NextField)+" ") + e.Theme.Accent.Paint(text.Clean(tags[0])) + e.Theme.Faint.Paint(text.Clean(strings.Join(append([]string{""}, tags[1:]...), ", ")))
	}
	offer = text.Truncate(e.Rule(5)+" "+offer+" ", width)
	return offer + e.Rule(width-text.Width(offer))
}

func (e *editor) View() screen.View {
	if !e.ready {
		return screen.View{Rows: e.Message("Loading…", keys.Back)}
	}
	a := e.arrange()
	body, cursor := e.body.View(true)
	cursorRow := 0
	if cursor != nil {
		cursorRow = cursor.Y
		cursor.X, cursor.Y = cursor.X+a.body.X, cursor.Y+a.body.Y
	}
	switch {
	case e.preview.alone:
		body, cursor = text.Beside(nil, 0, "", e.previewRows(cursorRow), a.height), nil
	case a.previewWidth > 0:
		body = text.Beside(body, a.width, e.Theme.Rule.Paint("│")+"  ", e.previewRows(cursorRow), a.height)
	default:
		body = text.Beside(nil, 0, "", body, a.height)
	}
	view := screen.View{
		Rows:   text.Indent(append(append(a.above, body...), a.below...), a.body.X),
		Cursor: cursor, State: e.status(), Bare: e.focusMode && !e.finder.open,
		Position: text.Count(e.body.Words(), "word") + " · " + text.ReadingTime(e.body.Words()),
	}
	if e.finder.open {
		view.Cursor, view.Position = a.finderAt, e.findPosition()
	} else if a.headerAt != nil {
		view.Cursor = a.headerAt
	}
	// Only a preview of another width can be too wide, until it is rendered again.
	if e.shown.options.Width > a.previewWidth && a.previewWidth > 0 || a.width < 12 {
		e.Clipped(view.Rows)
	}
	return view
}

func (e *editor) status() string {
	switch state := posts.State(e.edit.Post.Head, e.edit.Working != ""); {
	case e.saving.Busy() && e.Blog.Waiting():
		return "waiting: the blog is being moved"
	case e.saving.Busy():
		return "saving…"
	case e.dirty():
		return "unsaved"
	case e.edit.Post.Rev == "":
		return "new"
	case state != "":
		return state
	}
	return "published"
}
