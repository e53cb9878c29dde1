package text

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestWrap(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  string
	}{
		{"one two three", 7, "one two|three"},
		{"abcdefgh ij", 3, "abc|def|gh|ij"},
		{"oh quoi\u00a0!", 8, "oh|quoi\u00a0!"},
		{"Go 春夏秋冬春夏", 9, "Go 春夏秋|冬春夏"},
		{"春夏秋冬。春「夏」", 8, "春夏秋|冬。春|「夏」"},
		{"a\n\nb", 9, "a||b"},
	} {
		if got := strings.Join(Wrap(c.text, c.width), "|"); got != c.want {
			t.Errorf("%q at %d: got %q, want %q", c.text, c.width, got, c.want)
		}
	}
}

func TestWrappingLosesNothingAndOverflowsNever(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "\n", "春", "。", "e\u0301", "👨‍👩‍👧", "🇫🇷", "\u00a0", "❤️"})
	rapid.Check(t, func(t *rapid.T) {
		text, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(6, 30).Draw(t, "width")
		rows := Wrap(text, width)
		squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
		if squeeze(strings.Join(rows, "")) != squeeze(text) {
			t.Fatalf("got %q", rows)
		}
		for _, row := range rows {
			if Width(row) > width {
				t.Fatalf("%q is too wide", row)
			}
		}
	})
}

func TestCleanTextHasNoControls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		if got := Clean(
			text,
		) + strings.ReplaceAll(
			CleanLines(text),
			"\n",
			"",
		); strings.ContainsFunc(got, unicode.IsControl) ||
			strings.ToValidUTF8(got, "") != got {
			t.Fatalf("got %q", got)
		}
	})
}

func TestTabsLineUp(t *testing.T) {
	if got := CleanLines("\ta\tb\r\n山\tc\rd"); got != "    a   b\n山  c\nd" {
		t.Errorf("got %q", got)
	}
}
