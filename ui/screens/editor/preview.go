package editor

import (
	"context"
	"time"

	"billet/ui/screen"
	"billet/ui/widgets/markdown"
)

// preview is the text as readers will see it. It is rendered off the loop, and
// only around the cursor, so it never delays a key.
type preview struct {
	on bool
	// alone is how a narrow terminal shows it: in place of the text, until the next key.
	alone bool

	rows []string
	// row is the one among them that shows the cursor's line.
	row       int
	shown     previewOf
	rendering screen.Task
}

type previewOf struct {
	changes, cursor, height int
	options                 markdown.Options
}

func (e *editor) togglePreview() {
	if e.Width < screen.Wide || e.focusMode {
		e.preview.alone = !e.preview.alone
	} else {
		e.preview.on = !e.preview.on
	}
}

func (e *editor) previewOf() previewOf {
	return previewOf{e.body.Changes(), e.body.Cursor(), e.Height, markdown.Options{Theme: e.Theme, Width: e.arrange().previewWidth}}
}

func (e *editor) previewSoon() {
	wanted := e.previewOf()
	if wanted == e.shown || wanted.options.Width == 0 || e.rendering.Busy() {
		return
	}
	// Longer texts take longer to parse, and are given longer between two renderings.
	delay := 60*time.Millisecond + time.Duration(e.body.Len())*time.Microsecond/2
	if wanted.options != e.shown.options {
		delay = 0
	}
	e.After(&e.rendering, delay, func() {
		type rendered struct {
			rows []string
			row  int
		}
		wanted, body, line := e.previewOf(), e.body.String(), e.body.Line()
		screen.Load(&e.Base, &e.rendering, func(context.Context) (rendered, error) {
			page, row := markdown.Around(body, line, wanted.height, wanted.options)
			first := max(0, row-wanted.height)
			return rendered{page.Strings(first, row+wanted.height), row - first}, nil
		}, func(r rendered) {
			e.preview.rows, e.preview.row, e.shown = r.rows, r.row, wanted
			e.previewSoon()
		})
	})
}

// previewRows returns the preview with the cursor's line as level with the cursor as it can be.
func (e *editor) previewRows(cursorRow int) []string {
	return e.preview.rows[min(len(e.preview.rows), max(0, e.preview.row-cursorRow)):]
}
