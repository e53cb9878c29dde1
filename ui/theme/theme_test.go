package theme

import (
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

func TestColoursSurviveATerminalOf256(t *testing.T) {
	for _, theme := range []*Theme{Dark, Light, Either} {
		p := theme.Palette
		for i, hex := range []string{p.Faint, p.Rule, p.Accent, p.Good, p.Bad, p.Keyword, p.Literal, p.Name} {
			if r, g, b, _ := ansi.Convert256(lipgloss.Color(hex)).RGBA(); (r == g && g == b) != (i < 2) {
				t.Errorf("%s becomes %02x%02x%02x", hex, r>>8, g>>8, b>>8)
			}
		}
	}
}
