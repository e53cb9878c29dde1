// Package text measures, wraps and paints text for a terminal. Whatever a user
// wrote passes through Clean or Visible on its way there.
package text

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"billet/model"
)

// TabWidth is the distance between tab stops.
const TabWidth = 4

// Visible returns r, or a stand-in if a terminal would obey it rather than show it.
func Visible(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case 0x80 <= r && r <= 0x9f, // more controls
		0x2028 <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069, // line separators, and overrides of direction
		0xfdd0 <= r && r <= 0xfdef: // not characters
		return utf8.RuneError
	}
	return r
}

// Clean returns text that is safe to show on one row.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return ' '
		}
		return Visible(r)
	}, text)
}

// CleanLines is Clean for text that keeps its lines, with tabs made spaces.
func CleanLines(text string) string {
	lines := strings.Split(model.Newlines(text), "\n")
	for i, line := range lines {
		lines[i] = cleanWithTabStops(line)
	}
	return strings.Join(lines, "\n")
}

func cleanWithTabStops(line string) string {
	pieces := strings.Split(line, "\t")
	for i := range pieces {
		pieces[i] = Clean(pieces[i])
		if i < len(pieces)-1 {
			pieces[i] += Spaces(TabWidth - Width(pieces[i])%TabWidth)
		}
	}
	return strings.Join(pieces, "")
}

// Glyph returns the size in bytes of the first grapheme, and the cells that it
// takes at a column once it is made Visible. A line ending takes none.
func Glyph(b []byte, column int) (size, cells int) {
	switch c := b[0]; {
	case c >= ' ' && c < utf8.RuneSelf && (len(b) == 1 || b[1] < utf8.RuneSelf):
		return 1, 1
	case c == '\t':
		return 1, TabWidth - column%TabWidth
	case c == '\n':
		return 1, 0
	case c == '\r' && len(b) > 1 && b[1] == '\n':
		return 2, 0
	}
	r, size := utf8.DecodeRune(b)
	if Visible(r) != r || r == utf8.RuneError {
		return size, 1
	}
	// Without the limit, a letter with thousands of accents would be measured again for each row.
	cluster, cells := ansi.FirstGraphemeCluster(b[:min(len(b), 256)], ansi.GraphemeWidth)
	if len(cluster) > size {
		// Terminals differ on joined emoji. With room for the wider way, no row overflows.
		_, parts := ansi.FirstGraphemeCluster(cluster, ansi.WcWidth)
		cells = max(cells, parts)
	}
	return len(cluster), cells
}

// Width returns the cells that painted text takes.
func Width(painted string) int { return ansi.StringWidth(painted) }

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(0, n)) }

// Truncate cuts painted text to a width, ending it in an ellipsis if it is cut.
func Truncate(painted string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(painted, width, "…")
}

// Fit cuts or pads painted text to exactly a width.
func Fit(painted string, width int) string {
	painted = Truncate(painted, width)
	return painted + Spaces(width-Width(painted))
}

// Spread puts left and right at the two ends of a row, cutting left if need be.
func Spread(left, right string, width int) string {
	right = Truncate(right, width)
	if right == "" {
		return Truncate(left, width)
	}
	return Fit(left, width-Width(right)-1) + Spaces(min(1, width-Width(right))) + right
}

// Indent moves rows to the right.
func Indent(rows []string, cells int) []string {
	margin := Spaces(cells)
	moved := make([]string, len(rows))
	for i, row := range rows {
		moved[i] = margin + row
	}
	return moved
}

// Beside joins two columns. The left one is width cells wide.
func Beside(left []string, width int, between string, right []string, height int) []string {
	rows := make([]string, max(0, height))
	for i := range rows {
		if i < len(left) {
			rows[i] = left[i]
		}
		rows[i] = Fit(rows[i], width) + between
		if i < len(right) {
			rows[i] += right[i]
		}
	}
	return rows
}
