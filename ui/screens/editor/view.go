package editor

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/posts"
)

// layout is the sizes of the parts, in cells.
type layout struct {
	// width is that of the body and the preview together.
	width                 int
	bodyWidth, bodyHeight int
	// previewWidth is 0 while no preview shows.
	previewWidth int
}

// arrange places the header and the find bar, and gives the body the rest.
func (e *editor) arrange() {
	left, width := e.Column()
	l := layout{width: width, bodyWidth: width}
	if e.preview.alone {
		l.previewWidth = width
	} else if e.preview.on && e.Width >= screen.Wide && !e.focusMode {
		l.bodyWidth = min(screen.ProseWidth, (e.Inner()-3)/2)
		l.previewWidth = l.bodyWidth
		l.width = 2*l.bodyWidth + 3
		left = (e.Width - l.width) / 2
	}

	top, bottom := 1, e.Height
	if !e.focusMode {
		e.title.Style = e.Theme.Title
		top += e.header.Layout(tea.Position{X: left, Y: top}, l.width) + 2 // a rule and an empty row follow
	}
	if e.finder.open {
		bottom -= e.finder.form.Layout(tea.Position{}, l.width)
		e.finder.form.Layout(tea.Position{X: left, Y: bottom}, l.width)
		bottom-- // a rule stands above it
	}
	l.bodyHeight = max(1, bottom-top)
	e.body.Origin = tea.Position{X: left, Y: top}
	e.body.Resize(l.bodyWidth, l.bodyHeight)
	e.layout = l
}

func (e *editor) View() screen.View {
	if !e.ready {
		return screen.View{Rows: e.Message("Loading…", keys.Back)}
	}
	view := screen.View{
		State:    e.state(),
		Position: text.Count(e.body.Words(), "word") + " · " + text.ReadingTime(e.body.Words()),
		Bare:     e.focusMode && !e.finder.open,
	}
	rows, cursor := e.bodyView()
	above := []string{""}
	if !e.focusMode {
		header, at := e.header.View(e.Env)
		above = slices.Concat(above, header, []string{e.ruleOrCompletions(), ""})
		if at != nil {
			cursor = at
		}
	}
	rows = append(above, rows...)
	if e.finder.open {
		var bar []string
		bar, cursor = e.finder.form.View(e.Env)
		rows = slices.Concat(rows, []string{e.Rule(e.layout.width)}, bar)
		view.Position = e.findPosition()
	}
	view.Rows = text.Indent(rows, e.body.Origin.X)
	view.Cursor = cursor

	// Clipping costs time on every key, and is needed only in these two cases.
	previewTooWide := e.layout.previewWidth > 0 && e.preview.rendered.key.options.Width > e.layout.previewWidth
	if previewTooWide || e.layout.bodyWidth < 12 {
		e.Clipped(view.Rows)
	}
	return view
}

// bodyView returns the text, the preview or both, and the cursor on the screen.
func (e *editor) bodyView() ([]string, *tea.Position) {
	l := e.layout
	rows, cursor := e.body.View(true)
	cursorRow := 0
	if cursor != nil {
		cursorRow = cursor.Y
		cursor.X += e.body.Origin.X
		cursor.Y += e.body.Origin.Y
	}
	switch {
	case e.preview.alone:
		return padded(e.previewRows(cursorRow), l.bodyHeight), nil
	case l.previewWidth > 0:
		between := e.Theme.Rule.Paint("│") + "  "
		return text.Beside(rows, l.bodyWidth, between, e.previewRows(cursorRow), l.bodyHeight), cursor
	}
	return padded(rows, l.bodyHeight), cursor
}

// padded returns exactly height rows.
func padded(rows []string, height int) []string {
	all := make([]string, height)
	copy(all, rows)
	return all
}

// ruleOrCompletions is the line under the header, with any tags that can be completed in it.
func (e *editor) ruleOrCompletions() string {
	t, width := e.Theme, e.layout.width
	tags, start := e.completions()
	if len(tags) == 0 {
		return e.Rule(width)
	}
	all := text.Clean(strings.Join(tags, ", "))
	offer := t.Faint.Paint("In use: " + all)
	if start < e.tags.Len() {
		first := text.Clean(tags[0])
		offer = t.Faint.Paint(e.Key(keys.NextField)+" ") + t.Accent.Paint(first)
		offer += t.Faint.Paint(strings.TrimPrefix(all, first))
	}
	offer = text.Truncate(e.Rule(5)+" "+offer+" ", width)
	return offer + e.Rule(width-text.Width(offer))
}

// state is the word for the status row.
func (e *editor) state() string {
	switch {
	case e.saving.state == sending && e.Blog.Waiting():
		return "waiting: the blog is being moved"
	case e.saving.state == sending:
		return "saving…"
	case e.dirty():
		return "unsaved"
	case e.base.Post.Rev == "":
		return "new"
	}
	return cmp.Or(posts.State(e.base.Post.Head, e.base.Working != ""), "published")
}
