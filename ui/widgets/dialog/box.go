// Package dialog has the small screens that stand over another: a question, a
// form, a choice and a progress bar.
package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
	"billet/ui/text"
)

// box is a frame in the middle of the screen.
type box struct {
	screen.Base
	title string
}

func newBox(env *screen.Env, title string) box {
	b := box{screen.NewBase(env), text.Clean(title)}
	b.Overlay = true
	return b
}

const padding = 3

// inner is the width of the content.
func (b *box) inner() int { return max(1, min(68, b.Width-2*padding-2)) }

// origin is where content of some height starts on the screen.
func (b *box) origin(height int) tea.Position {
	return tea.Position{X: max(0, b.Width-b.inner()) / 2, Y: max(0, b.Height-height-4)/3 + 2}
}

// frame returns the rows of the screen, empty above the frame and with content in it.
func (b *box) frame(content []string, origin tea.Position) []string {
	rule, width := b.Theme.Rule, b.inner()+2*(padding-1)
	title := text.Truncate(" "+b.title+" ", width-2)
	rows := []string{rule.Paint("╭─") + b.Theme.Title.Paint(title) + b.Rule(width-1-text.Width(title)) + rule.Paint("╮")}
	for _, row := range append(append([]string{""}, content...), "") {
		rows = append(rows, rule.Paint("│")+"  "+text.Fit(row, b.inner())+"  "+rule.Paint("│"))
	}
	rows = append(rows, rule.Paint("╰"+strings.Repeat("─", width)+"╯"))
	return b.Clipped(append(make([]string, origin.Y-2), text.Indent(rows, origin.X-padding)...))
}

func (b *box) view(content []string) screen.View {
	return screen.View{Rows: b.frame(content, b.origin(len(content)))}
}

// prose wraps text that may come from a user or a store.
func (b *box) prose(words string, style text.Style) []string {
	return text.Plain(text.CleanLines(words), style).Wrap(b.inner())
}
