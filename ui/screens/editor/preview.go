package editor

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
	"billet/ui/widgets/markdown"
)

// preview is the text as readers will see it. It is rendered off the loop, and
// only around the cursor, so it never delays a key.
type preview struct {
	on bool
	// alone is how a narrow terminal shows it: in place of the text, until the next key.
	alone bool

	rendered  previewRendered
	rendering screen.Task
}

// previewKey is all that a rendering depends on.
type previewKey struct {
	changes, cursor, height int
	options                 markdown.Options
}

type (
	previewDue      struct{}
	previewRendered struct {
		key  previewKey
		rows []string
		// cursorRow is the one among them that shows the cursor's line.
		cursorRow int
	}
)

func (e *editor) togglePreview() {
	if e.Width < screen.Wide || e.focusMode {
		e.preview.alone = !e.preview.alone
	} else {
		e.preview.on = !e.preview.on
	}
}

func (e *editor) previewKey() previewKey {
	options := markdown.Options{Theme: e.Theme, Width: e.layout.previewWidth}
	return previewKey{e.body.Changes(), e.body.Cursor(), e.Height, options}
}

func (e *editor) previewSoon() screen.Cmd {
	wanted, shown := e.previewKey(), e.preview.rendered.key
	if wanted == shown || wanted.options.Width == 0 || e.preview.rendering.Busy() {
		return nil
	}
	if wanted.options != shown.options {
		return e.renderPreview()
	}
	// Longer texts take longer to parse, and are given longer between two renderings.
	delay := 60*time.Millisecond + time.Duration(e.body.Len())*time.Microsecond/2
	return e.preview.rendering.After(delay, previewDue{})
}

func (e *editor) renderPreview() screen.Cmd {
	key, body, line := e.previewKey(), e.body.String(), e.body.Line()
	return e.preview.rendering.ReadInBackground(func(context.Context) tea.Msg {
		page, row := markdown.Around(body, line, key.height, key.options)
		first := max(0, row-key.height)
		return previewRendered{key, page.Strings(first, row+key.height), row - first}
	})
}

// previewRows returns the preview with the cursor's line as level with the cursor as it can be.
func (e *editor) previewRows(cursorRow int) []string {
	rendered := e.preview.rendered
	return rendered.rows[min(len(rendered.rows), max(0, rendered.cursorRow-cursorRow)):]
}
