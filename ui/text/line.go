package text

import (
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"billet/model"
)

// Style is the escape sequences that turn on colours or emphasis. Styles add up with +.
type Style string

// The styles that need no colour.
const (
	Bold      Style = "\x1b[1m"
	Italic    Style = "\x1b[3m"
	Underline Style = "\x1b[4m"
	Reverse   Style = "\x1b[7m"
	Struck    Style = "\x1b[9m"
)

// Paint returns text in the style.
func (s Style) Paint(text string) string {
	if s == "" || text == "" {
		return text
	}
	return string(s) + text + ansi.ResetStyle
}

// Line is text with its styles kept beside it, so that it can be searched,
// wrapped and marked before it is painted.
type Line struct {
	Text string
	Runs []Run
}

// Run is the style and link of the bytes from the end of the run before it.
type Run struct {
	End   int
	Style Style
	Link  string
}

// Plain returns a line in one style.
func Plain(text string, style Style) Line { return Line{text, []Run{{End: len(text), Style: style}}} }

// Parse reads painted text. Of its escape sequences it keeps styles and links only.
func Parse(painted string) Line {
	var text strings.Builder
	var runs []Run
	var current Run
	for painted != "" {
		if painted[0] == ansi.ESC {
			painted = current.readSequence(painted)
			continue
		}
		plain, _, _ := strings.Cut(painted, "\x1b")
		painted = painted[len(plain):]
		text.WriteString(plain)
		current.End = text.Len()
		last := len(runs) - 1
		if last >= 0 && runs[last].Style == current.Style && runs[last].Link == current.Link {
			runs[last] = current
		} else {
			runs = append(runs, current)
		}
	}
	return Line{text.String(), runs}
}

// readSequence applies the escape sequence that starts painted, and returns what follows it.
func (r *Run) readSequence(painted string) (rest string) {
	if hyperlink, ok := strings.CutPrefix(painted, "\x1b]8;"); ok {
		fields, rest, closed := strings.Cut(hyperlink, "\a")
		if !closed {
			r.Link = ""
			return painted[1:]
		}
		_, r.Link, _ = strings.Cut(fields, ";")
		return rest
	}
	numbers, ok := strings.CutPrefix(painted, "\x1b[")
	if !ok {
		return painted[1:]
	}
	rest, isStyle := strings.CutPrefix(strings.TrimLeft(numbers, "0123456789;:"), "m")
	if !isStyle {
		return rest
	}
	sequence := painted[:len(painted)-len(rest)]
	if sequence == "\x1b[m" || sequence == "\x1b[0m" {
		r.Style = ""
	} else {
		r.Style += Style(sequence)
	}
	return rest
}

// Slice returns the bytes from start to end, with their styles.
func (l Line) Slice(start, end int) Line {
	if start >= end {
		return Line{}
	}
	first := sort.Search(len(l.Runs), func(i int) bool { return l.Runs[i].End > start })
	last := sort.Search(len(l.Runs), func(i int) bool { return l.Runs[i].End >= end })
	runs := slices.Clone(l.Runs[first:min(last+1, len(l.Runs))])
	for i := range runs {
		runs[i].End = min(runs[i].End, end) - start
	}
	return Line{l.Text[start:end], runs}
}

// Plus returns the two lines joined.
func (l Line) Plus(m Line) Line {
	if l.Text == "" {
		return m
	}
	runs := slices.Concat(l.Runs, m.Runs)
	for i := len(l.Runs); i < len(runs); i++ {
		runs[i].End += len(l.Text)
	}
	return Line{l.Text + m.Text, runs}
}

// Mark returns the line with a style added to the bytes from start to end.
func (l Line) Mark(start, end int, style Style) Line {
	start, end = max(0, start), min(end, len(l.Text))
	if start >= end {
		return l
	}
	marked := l.Slice(start, end)
	for i := range marked.Runs {
		marked.Runs[i].Style += style
	}
	return l.Slice(0, start).Plus(marked).Plus(l.Slice(end, len(l.Text)))
}

// Rows returns where the line's rows lie when it is broken at words and line
// endings. The spaces at a break belong to no row.
func (l Line) Rows(width int) []model.Span {
	var rows []model.Span
	b := []byte(l.Text)
	for start := 0; start < len(b) || rows == nil; {
		end := start + RowEnd(b[start:], max(1, width))
		rows = append(rows, model.Span{Start: start, End: start + len(strings.TrimRight(l.Text[start:end], " \n"))})
		start = end
	}
	return rows
}

// Wrap returns the line's rows, painted.
func (l Line) Wrap(width int) []string {
	var rows []string
	for _, row := range l.Rows(width) {
		rows = append(rows, l.Slice(row.Start, row.End).String())
	}
	return rows
}

// String paints the line. Each row of a wrapped link leads to the whole of it.
func (l Line) String() string {
	if len(l.Runs) == 1 && l.Runs[0].Link == "" {
		return l.Runs[0].Style.Paint(l.Text)
	}
	var painted strings.Builder
	start := 0
	for _, run := range l.Runs {
		piece := run.Style.Paint(l.Text[start:run.End])
		if IsWebLink(run.Link) {
			piece = ansi.SetHyperlink(run.Link) + piece + ansi.ResetHyperlink()
		}
		painted.WriteString(piece)
		start = run.End
	}
	return painted.String()
}

// IsWebLink reports whether a link is safe to hand to a terminal or browser.
// Other schemes could open a local file or start a program.
func IsWebLink(link string) bool {
	scheme, _, found := strings.Cut(link, ":")
	return found && len(link) < 2000 && slices.Contains([]string{"http", "https", "mailto"}, strings.ToLower(scheme))
}
