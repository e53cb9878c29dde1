package screen

import (
	"strings"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"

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
func (e *Env) Inner() int { return max(1, e.Width-2*Margin) }

// Column returns where a column of prose starts, centred, and how wide it is.
func (e *Env) Column() (left, width int) {
	width = min(ProseWidth, e.Inner())
	return max(0, e.Width-width) / 2, width
}

// Header returns the rows that name a screen. note is faint, and both are made safe.
func (e *Env) Header(title, note string) []string {
	row := text.Spaces(Margin) + e.Theme.Title.Paint("billet") + e.Theme.Faint.Paint("  /  ")
	row += text.Bold.Paint(text.Clean(title)) + "  " + e.Theme.Faint.Paint(text.Clean(note))
	return []string{"", text.Truncate(row, e.Width-Margin), ""}
}

// Message returns a few calm words for a screen that has nothing else to show.
// Each action is offered with its key.
func (e *Env) Message(headline string, offers ...*keys.Action) []string {
	rows := []string{""}
	rows = append(rows, text.Wrap(text.Clean(headline), min(ProseWidth, e.Inner()-Margin))...)
	rows = append(rows, "")
	width := 0
	for _, a := range offers {
		width = max(width, text.Width(e.Key(a))+3)
	}
	for _, a := range offers {
		if a.Role <= e.Role() {
			rows = append(rows, e.Theme.Accent.Paint(text.Fit(e.Key(a), width))+e.Theme.Faint.Paint(a.Help))
		}
	}
	return e.Clipped(text.Indent(rows, 2*Margin))
}

// Clipped cuts rows to the screen's width.
func (e *Env) Clipped(rows []string) []string {
	for i, row := range rows {
		rows[i] = text.Truncate(row, e.Width)
	}
	return rows
}

// Rule is a thin line.
func (e *Env) Rule(width int) string {
	return e.Theme.Rule.Paint(strings.Repeat("─", max(0, width)))
}

// Bar returns the two cells that show whether a row is the chosen one.
func (e *Env) Bar(chosen bool) string {
	if chosen {
		return e.Theme.Accent.Paint("▌") + " "
	}
	return "  "
}

// Label returns the style of a row's label, which stands out if the row is the chosen one.
func (e *Env) Label(chosen bool) text.Style {
	if chosen {
		return e.Theme.Title
	}
	return text.Bold
}

// Progress returns a bar that is filled to a fraction.
func (e *Env) Progress(fraction float64, width int) string {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '─'))
	bar.FullColor = lipgloss.Color(e.Theme.Palette.Accent)
	bar.EmptyColor = lipgloss.Color(e.Theme.Palette.Rule)
	return bar.ViewAs(fraction)
}
