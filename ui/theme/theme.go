// Package theme holds billet's colours.
package theme

import (
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"billet/ui/text"
)

// Palette is colours as hex. Prose itself keeps the terminal's own colour.
type Palette struct {
	Accent, Faint, Rule, Good, Bad string
	// Keyword, Literal and Name colour code.
	Keyword, Literal, Name string
	// Wash lies behind a selection, and Ink is text on the accent.
	Wash, Ink string
}

// Theme is a palette, and the styles made of it.
type Theme struct {
	Palette Palette

	Accent, Faint, Rule, Good, Bad, Code text.Style
	Title, Badge, Selected, Found        text.Style
	Misspelt                             text.Style
}

// The themes. Their greys are exact, or a terminal of 256 colours would tint them.
// Either suits both backgrounds, for a terminal that doesn't tell which it has.
var (
	Dark = build(Palette{
		Accent: "#f0a868", Faint: "#949494", Rule: "#4e4e4e", Good: "#8fc98a", Bad: "#f47f7f",
		Keyword: "#c9a0e8", Literal: "#8fc9a8", Name: "#82b8e8", Wash: "#444444", Ink: "#1c1a18",
	})
	Light = build(Palette{
		Accent: "#b04a06", Faint: "#6c6c6c", Rule: "#c6c6c6", Good: "#0a7a14", Bad: "#c80a14",
		Keyword: "#7c3aad", Literal: "#007050", Name: "#1c5fa8", Wash: "#fadfc4", Ink: "#ffffff",
	})
	Either = build(Palette{
		Accent: "#cc6a1c", Faint: "#808080", Rule: "#808080", Good: "#3f9449", Bad: "#de4850",
		Keyword: "#a068cc", Literal: "#30946c", Name: "#4484cc", Ink: "#000000",
	})
)

// Named returns the theme that a setting asks for, or for "auto" the guess.
func Named(setting string, guess *Theme) *Theme {
	switch setting {
	case "dark":
		return Dark
	case "light":
		return Light
	}
	return guess
}

func build(p Palette) *Theme {
	fore := func(hex string) text.Style {
		return text.Style(ansi.Style{}.ForegroundColor(lipgloss.Color(hex)).String())
	}
	back := func(hex string) text.Style {
		return text.Style(ansi.Style{}.BackgroundColor(lipgloss.Color(hex)).String())
	}
	t := &Theme{
		Palette: p,
		Accent: fore(
			p.Accent,
		),
		Faint:    fore(p.Faint),
		Rule:     fore(p.Rule),
		Good:     fore(p.Good),
		Bad:      fore(p.Bad),
		Code:     fore(p.Literal),
		Title:    text.Bold + fore(p.Accent),
		Badge:    back(p.Accent) + fore(p.Ink),
		Selected: text.Reverse,
		Found:    fore(p.Accent) + text.Reverse,
		Misspelt: text.Underline + text.Style(ansi.Style{}.UnderlineColor(lipgloss.Color(p.Bad)).String()),
	}
	if p.Wash != "" {
		t.Selected = back(p.Wash)
	}
	return t
}

// Colourless returns the theme for a terminal that shows no colours, where a wash would be lost.
func (t *Theme) Colourless() *Theme {
	plain := *t
	plain.Selected, plain.Badge = text.Reverse, text.Reverse
	return &plain
}
