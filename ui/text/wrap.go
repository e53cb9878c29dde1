package text

import (
	"strings"
	"unicode/utf8"

	"billet/model"
)

// Japanese and Chinese break between any two characters, but for these.
const (
	neverFirst = "、。，．・：；？！ー）」』】〕〉》々ぁぃぅぇぉっゃゅょァィゥェォッャュョ…,.:;?!)]”’"
	neverLast  = "（「『【〔〈《([“‘"
)

// RowEnd returns where the first row of b ends when wrapped at words. The row
// includes its line ending, or one space that hangs beyond the width.
func RowEnd(b []byte, width int) int {
	column, breakAt := 0, 0
	var before rune
	for i := 0; i < len(b); {
		size, cells := Glyph(b[i:], column)
		r := rune(b[i])
		if r >= utf8.RuneSelf {
			r, _ = utf8.DecodeRune(b[i:])
		}
		if b[i+size-1] == '\n' {
			return i + size
		}
		if i > 0 && breaksBetween(before, r) {
			breakAt = i
		}
		hangs := r == ' ' && size == 1 && column == width
		column += cells
		if column > width && i > 0 && !hangs {
			if breakAt == 0 {
				return i
			}
			return breakAt
		}
		before = r
		i += size
	}
	return len(b)
}

func breaksBetween(before, after rune) bool {
	if before == ' ' || before == '\t' {
		return true
	}
	if before < 0x2000 && after < 0x2000 || after == ' ' || before == '\u00a0' || after == '\u00a0' {
		return false
	}
	if !wide(before) && !wide(after) {
		return false
	}
	return !strings.ContainsRune(neverFirst, after) && !strings.ContainsRune(neverLast, before)
}

func wide(r rune) bool {
	return r >= 0x3000 && (r <= 0x9fff || 0xff00 <= r && r <= 0xff60 || model.Unspaced(r))
}

// Wrap breaks text that is safe to show into rows.
func Wrap(text string, width int) []string { return Plain(text, "").Wrap(width) }

// Unbroken returns text that wraps as one word.
func Unbroken(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") }
