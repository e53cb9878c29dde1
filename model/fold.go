package model

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Letters that people type plainly, but that Unicode doesn't decompose.
var plainLetters = map[rune]string{
	'æ': "ae", 'œ': "oe", 'ß': "ss", 'ø': "o", 'đ': "d", 'ð': "d", 'ł': "l", 'þ': "th", 'ı': "i", 'ħ': "h",
}

// Fold returns text in the form in which searches compare it: without case,
// accents or width. Marks that make another letter, as in が and й, stay.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	text = dropAccents(text, unicode.Latin, unicode.Greek, unicode.Arabic, unicode.Hebrew)
	return strings.ReplaceAll(strings.ReplaceAll(text, "ς", "σ"), "ё", "е")
}

// dropAccents lowers text and drops the marks on letters of the given scripts.
func dropAccents(text string, scripts ...*unicode.RangeTable) string {
	var out strings.Builder
	out.Grow(len(text))
	var base rune
	for _, r := range norm.NFKD.String(text) {
		if r >= utf8.RuneSelf && unicode.IsMark(r) {
			if unicode.In(base, scripts...) || unicode.Is(unicode.Variation_Selector, r) || !isWordStart(base) {
				continue
			}
		} else {
			r = unicode.ToLower(r)
			base = r
		}
		if r >= utf8.RuneSelf && plainLetters[r] != "" {
			out.WriteString(plainLetters[r])
		} else {
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isWordStart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Unspaced reports whether r belongs to a script written without spaces.
func Unspaced(r rune) bool {
	const firstThai = 0x0E00 // none of the scripts begins earlier
	return r >= firstThai && (r == 'ー' || unicode.In(r, unspacedScripts...))
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}
