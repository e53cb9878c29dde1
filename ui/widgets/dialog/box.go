// Package dialog has the small screens that stand over another: a question, a
// form, a list to pick from, and work in progress. Each closes with an answer,
// which is a message to the screen that opened it.
package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"billet/ui/screen"
	"billet/ui/text"
)

// Cancelled is the answer of a dialog that has closed without another.
type Cancelled struct{}

// Box is a frame in the middle of the screen. A screen that embeds it is an overlay.
type Box struct {
	*screen.Env
	Title string
}

// IsOverlay implements screen.Overlay.
func (Box) IsOverlay() {}

// padding is the distance from the frame's outer edge to its content.
const padding = 3

// inner is the width of the content.
func (b Box) inner() int { return max(1, min(68, b.Width-2*padding-2)) }

// origin is where content of some height starts on the screen.
func (b Box) origin(height int) tea.Position {
	return tea.Position{X: max(0, b.Width-b.inner()) / 2, Y: max(0, b.Height-height-4)/3 + 2}
}

// frame returns the rows of the screen: empty ones, and then the frame with its content.
func (b Box) frame(content []string, origin tea.Position) []string {
	fitted := make([]string, len(content))
	for i, row := range content {
		fitted[i] = text.Fit(row, b.inner())
	}
	border := lipgloss.RoundedBorder()
	// Lip Gloss has no title in a border, so the top row is made here.
	body := lipgloss.NewStyle().
		Border(border, false, true, true, true).
		BorderForeground(lipgloss.Color(b.Theme.Palette.Rule)).
		Padding(1, padding-1).
		Render(strings.Join(fitted, "\n"))
	width := b.inner() + 2*(padding-1)
	title := text.Truncate(" "+text.Clean(b.Title)+" ", width-2)
	top := b.Theme.Rule.Paint(border.TopLeft+border.Top) + b.Theme.Title.Paint(title) +
		b.Rule(width-1-text.Width(title)) + b.Theme.Rule.Paint(border.TopRight)

	rows := text.Indent(strings.Split(top+"\n"+body, "\n"), origin.X-padding)
	return b.Clipped(append(make([]string, origin.Y-2), rows...))
}

// Show returns the view of some rows in the frame.
func (b Box) Show(content ...string) screen.View {
	return screen.View{Rows: b.frame(content, b.origin(len(content)))}
}

// prose wraps text that may come from a user or a store.
func (b Box) prose(words string, style text.Style) []string {
	return text.Plain(text.CleanLines(words), style).Wrap(b.inner())
}
