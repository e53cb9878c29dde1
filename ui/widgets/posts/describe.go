// Package posts is what the screens that show posts share: how one is
// described, a list of them, what can be done to one, and keeping unsaved text.
package posts

import (
	"context"
	"strings"

	"billet/model"
	"billet/ui/text"
	"billet/ui/theme"
	"billet/ui/widgets/markdown"
)

// Details returns the line under a title: state, date, author and tags.
func Details(t *theme.Theme, head model.Head, changed bool) text.Line {
	parts := []string{text.Day(head.Date)}
	if author := head.Author(); author != "" {
		parts = append(parts, text.Truncate(text.Clean(author), 40))
	}
	if len(head.Tags) > 0 {
		parts = append(parts, text.Clean("#"+strings.Join(head.Tags, " #")))
	}
	details := text.Plain(strings.Join(parts, "  ·  "), t.Faint)
	if state := State(head, changed); state != "" {
		return text.Plain(state, t.Accent).Plus(text.Plain("  ·  ", t.Faint)).Plus(details)
	}
	return details
}

// State names what keeps a post, or changes to it, from its readers.
func State(head model.Head, changed bool) string {
	switch {
	case head.Status == model.Scheduled:
		return "scheduled"
	case head.Draft():
		return "draft"
	case changed:
		return "changes waiting"
	}
	return ""
}

// Heading returns the rows above a post's text.
func Heading(t *theme.Theme, head model.Head, changed bool, width int) []string {
	rows := text.Plain(text.Clean(head.Name()), t.Title).Wrap(width)
	rows = append(rows, Details(t, head, changed).Wrap(width)...)
	if summary := strings.Join(strings.Fields(head.Summary), " "); summary != "" {
		rows = append(rows, "")
		rows = append(rows, text.Plain(text.Clean(summary), text.Italic).Wrap(width)...)
	}
	return append(rows, "")
}

// Highlighted returns a line with the words of a query highlighted.
func Highlighted(t *theme.Theme, line text.Line, q model.Query) text.Line {
	if !q.IsEmpty() {
		for _, span := range q.Find(line.Text, 20) {
			line = line.Mark(span.Start, span.End, t.Title+text.Underline)
		}
	}
	return line
}

// TagNames writes the tags of a filter, as in "#tea and #cake".
func TagNames(tags []string, anyOfThem bool) string {
	if anyOfThem {
		return "#" + strings.Join(tags, " or #")
	}
	return "#" + strings.Join(tags, " and #")
}

// NoteRows renders a comment or a message on a wall. It is for use off the loop.
func NoteRows(ctx context.Context, t *theme.Theme, note model.Note, width int) []string {
	writer := text.Bold.Paint(text.Clean(note.Writer()))
	if note.By == "" { // a name that anyone could have typed mustn't pass for an author's
		writer += t.Faint.Paint(" (imported)")
	}
	page, _ := markdown.Render(ctx, note.Text, markdown.Options{Theme: t, Width: width})
	byline := text.Truncate(writer+"  "+t.Faint.Paint(text.Moment(note.At)), width)
	return append([]string{byline}, page.Strings(0, len(page.Rows))...)
}
