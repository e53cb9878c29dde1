package text

import (
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"billet/model"
)

// Style is the escape sequences that start a look. Styles add up with +.
type Style string

// The looks that need no colour.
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

// Line is text with its looks kept beside it, so that it can be searched,
// wrapped and marked before it is painted.
type Line struct {
	Text string
	Runs []Run
}

// Run is the look of the bytes from the end of the run before it.
type Run struct {
	End   int
	Style Style
	Link  string
}

// Plain returns a line in one style.
func Plain(text string, style Style) Line { return Line{text, []Run{{End: len(text), Style: style}}} }

// Parse reads painted text. Of its escape sequences it keeps looks and links only.
func Parse(painted string) Line {
	var text strings.Builder
	var runs []Run
	var pen Run
	for painted != "" {
		plain, _, _ := strings.Cut(painted, "\x1b")
		if text.WriteString(plain); plain != "" {
			if n := len(runs) - 1; n >= 0 && runs[n].Style == pen.Style && runs[n].Link == pen.Link {
				runs = runs[:n]
			}
			pen.End = text.Len()
			runs = append(runs, pen)
		}
		if painted = painted[len(plain):]; painted == "" {
			break
		}
		end := 1
		switch {
		case strings.HasPrefix(painted, "\x1b]8;"):
			end = max(1, strings.IndexByte(painted, '\a')+1)
			_, pen.Link, _ = strings.Cut(painted[min(4, end-1):end-1], ";")
		case strings.HasPrefix(painted, "\x1b["):
			end = len(painted) - len(strings.TrimLeft(painted[2:], "0123456789;:"))
			if !strings.HasPrefix(painted[end:], "m") {
				break
			}
			if end++; painted[:end] == "\x1b[m" || painted[:end] == "\x1b[0m" {
				pen.Style = ""
			} else {
				pen.Style += Style(painted[:end])
			}
		}
		painted = painted[end:]
	}
	return Line{text.String(), runs}
}

// Slice returns the bytes from start to end, with their looks.
func (l Line) Slice(start, end int) Line {
	first := sort.Search(len(l.Runs), func(i int) bool { return l.Runs[i].End > start })
	last := sort.Search(len(l.Runs), func(i int) bool { return l.Runs[i].End >= end })
	if start >= end {
		return Line{}
	}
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
	scheme, _, _ := strings.Cut(link, ":")
	return slices.Contains([]string{"http", "https", "mailto"}, strings.ToLower(scheme)) && len(scheme) < len(link) && len(link) < 2000
}
