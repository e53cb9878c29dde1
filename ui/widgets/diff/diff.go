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
	sides := Sides{First: -1}
	column := Column(width)
	addPair := func(left, right text.Line) {
		leftRows, rightRows := left.Wrap(column), right.Wrap(column)
		height := max(len(leftRows), len(rightRows))
		sides.Rows = append(sides.Rows, text.Beside(leftRows, column, t.Rule.Paint(" │ "), rightRows, height)...)
	}
	addUnchanged := func(lines string) {
		for _, line := range split(lines) {
			addPair(text.Plain(line, t.Faint), text.Plain(line, t.Faint))
		}
	}
	before := asText(left)
	done := 0
	for _, edit := range udiff.Lines(before, asText(right)) {
		addUnchanged(before[done:edit.Start])
		if sides.First < 0 {
			sides.First = len(sides.Rows)
		}
		removed, added := split(before[edit.Start:edit.End]), split(edit.New)
		for i := range max(len(removed), len(added)) {
			was, now := lineAt(removed, i), lineAt(added, i)
			addPair(changed(was, now, t.Bad), changed(now, was, t.Good))
		}
		done = edit.End
	}
	addUnchanged(before[done:])
	return sides
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

func asText(post *model.Post) string {
	if post == nil {
		return ""
	}
	shown := *post
	shown.Status = ""
	file := string(postfile.Format(shown, postfile.Dialect{}))
	file = text.CleanLines(strings.TrimPrefix(file, "---\n"))
	return strings.TrimSuffix(file, "\n") + "\n"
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
