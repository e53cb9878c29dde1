package ui

import (
	"strings"
	"testing"

	"billet/ui/screen"
)

// BenchmarkKey is our own Update and View for one key, with the preview on.
func BenchmarkKey(b *testing.B) {
	const prose = "Some **bold** words, `code` and [a link](https://example.org) in a sentence that goes on. "
	for name, body := range map[string]string{
		"5KB":                strings.Repeat(prose+prose+"\n\n", 28),
		"1MB":                strings.Repeat(prose+prose+"\n\n", 5500),
		"paragraph-100KB":    strings.Repeat(prose, 1100),
		"paragraph-100KB-ja": strings.Repeat("春夏秋冬、日本語の文章が続きます。", 2000),
	} {
		for _, place := range []string{"ctrl+home", "ctrl+end"} {
			b.Run(name+"/"+strings.TrimPrefix(place, "ctrl+"), func(b *testing.B) {
				long := post("long", 0)
				long.Body = body
				v := newMachine(
					b,
					long,
				).open(screen.ToEditor{Slug: "long"}).
					resize(140, 40).
					sees("words ·").
					presses(place)
				v.until("the preview", func() bool {
					return strings.Contains(v.shown(), "Some bold") || strings.Contains(v.shown(), "│  春")
				})
				letter, backspace := keyNamed("x"), keyNamed("backspace")
				for b.Loop() {
					letter, backspace = backspace, letter
					v.send(backspace).View()
				}
			})
		}
	}
}
