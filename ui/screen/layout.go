package screen

import (
	"strings"

	"billet/ui/keys"
	"billet/ui/text"
)

// The measures that screens share, in cells.
const (
	Margin     = 2
	ProseWidth = 80
	// Wide is the width from which two things stand side by side.
	Wide = 110
	// HeaderRows is the height of Header.
	HeaderRows = 3
)

// Inner is the width between the margins.
func (b *Base) Inner() int { return max(1, b.Width-2*Margin) }

// Column returns where a column of prose starts, centred, and how wide it is.
func (b *Base) Column() (left, width int) {
	width = min(ProseWidth, b.Inner())
	return max(0, b.Width-width) / 2, width
}

// Header returns the rows that name a screen. note is faint, and title is made safe.
func (b *Base) Header(title, note string) []string {
	row := b.Theme.Title.Paint("billet") + b.Theme.Faint.Paint("  /  ") + text.Bold.Paint(text.Clean(title)) + "  " + b.Theme.Faint.Paint(text.Clean(note))
	return []string{"", text.Truncate(text.Spaces(Margin)+row, b.Width-Margin), ""}
}

// Message returns a few calm words for a screen that has nothing else to show.
// Each action is offered with its key.
func (b *Base) Message(headline string, offers ...*keys.Action) []string {
	rows := append([]string{""}, text.Wrap(text.Clean(headline), min(ProseWidth, b.Inner()-Margin))...)
	rows = append(rows, "")
	width := 0
	for _, a := range offers {
		width = max(width, text.Width(b.Key(a))+3)
	}
	for _, a := range offers {
		if a.Role <= b.Role() {
			rows = append(rows, b.Theme.Accent.Paint(text.Fit(b.Key(a), width))+b.Theme.Faint.Paint(a.Help))
		}
	}
	return b.Clipped(text.Indent(rows, 2*Margin))
}

// Clipped cuts rows to the screen's width.
func (b *Base) Clipped(rows []string) []string {
	for i, row := range rows {
		rows[i] = text.Truncate(row, b.Width)
	}
	return rows
}

// Rule is a thin line.
func (b *Base) Rule(width int) string {
	return b.Theme.Rule.Paint(strings.Repeat("─", max(0, width)))
}

// Bar returns the two cells that show whether a row is the chosen one.
func (b *Base) Bar(chosen bool) string {
	if chosen {
		return b.Theme.Accent.Paint("▌") + " "
	}
	return "  "
}

// Meter returns a bar that is filled to a fraction.
func (b *Base) Meter(fraction float64, width int, style text.Style) string {
	filled := max(0, min(width, int(fraction*float64(width)+0.5)))
	return style.Paint(strings.Repeat("━", filled)) + b.Rule(width-filled)
}
