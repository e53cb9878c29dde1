// Package diff shows two versions of a post side by side.
package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"billet/internal/postfile"
	"billet/model"
	"billet/ui/text"
	"billet/ui/theme"
)

// Sides is two versions, row against row.
type Sides struct {
	Rows []string
	// First is the row of the first difference, or -1.
	First int
}

// Column is the width of each side.
func Column(width int) int { return max(1, (width-3)/2) }

// Of compares two posts. A nil one is empty.
func Of(t *theme.Theme, left, right *model.Post, width int) Sides {
	before, after := asText(left), asText(right)
	sides := Sides{First: -1}
	add := func(l, r text.Line) {
		ls, rs := l.Wrap(Column(width)), r.Wrap(Column(width))
		sides.Rows = append(sides.Rows, text.Beside(ls, Column(width), t.Rule.Paint(" │ "), rs, max(len(ls), len(rs)))...)
	}
	same := func(lines string) {
		for _, line := range split(lines) {
			add(text.Plain(line, t.Faint), text.Plain(line, t.Faint))
		}
	}
	at, edits := 0, udiff.Lines(before, after)
	for _, edit := range edits {
		if same(before[at:edit.Start]); sides.First < 0 {
			sides.First = len(sides.Rows)
		}
		removed, added := split(before[edit.Start:edit.End]), split(edit.New)
		n := max(len(removed), len(added))
		removed, added = append(removed, make([]string, n)...), append(added, make([]string, n)...)
		for i := range n {
			add(changed(removed[i], added[i], t.Bad), changed(added[i], removed[i], t.Good))
		}
		at = edit.End
	}
	same(before[at:])
	return sides
}

func asText(post *model.Post) string {
	if post == nil {
		return ""
	}
	shown := *post
	shown.Status = ""
	return strings.TrimSuffix(text.CleanLines(string(postfile.Format(shown, postfile.Dialect{}))[len("---\n"):]), "\n") + "\n"
}

func split(lines string) []string {
	if lines == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(lines, "\n"), "\n")
}

// changed marks the part of a line that the other lacks.
func changed(line, other string, style text.Style) text.Line {
	start, end := 0, len(line)
	for start < min(len(line), len(other)) && line[start] == other[start] {
		start++
	}
	for o := len(other); end > start && o > start && line[end-1] == other[o-1]; o-- {
		end--
	}
	for start > 0 && start < len(line) && !utf8.RuneStart(line[start]) {
		start--
	}
	for end < len(line) && !utf8.RuneStart(line[end]) {
		end++
	}
	return text.Plain(line, "").Mark(start, end, style+text.Bold)
}
