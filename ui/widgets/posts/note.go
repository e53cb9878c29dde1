package posts

import (
	"context"

	"billet/model"
	"billet/ui/text"
	"billet/ui/theme"
	"billet/ui/widgets/markdown"
)

// NoteRows renders a comment or a message on a wall. It is for use off the loop.
func NoteRows(ctx context.Context, t *theme.Theme, note model.Note, width int) []string {
	writer := text.Bold.Paint(text.Clean(note.Writer()))
	if note.By == "" { // a name that anyone could have typed mustn't pass for an author's
		writer += t.Faint.Paint(" (imported)")
	}
	page, _ := markdown.Render(ctx, note.Text, markdown.Options{Theme: t, Width: width})
	return append([]string{text.Truncate(writer+"  "+t.Faint.Paint(text.Moment(note.At)), width)}, page.Strings(0, len(page.Rows))...)
}
