package textarea

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"billet/model"
)

// class tells apart the characters that don't make a word together. Japanese
// has no spaces, but changes script at about the right places.
func class(r rune) int {
	for i, script := range []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana} {
		if unicode.Is(script, r) {
			return 2 + i
		}
	}
	switch {
	case r == 'ー':
		return 4
	case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\'' || r == '’':
		return 1
	case unicode.IsSpace(r):
		return 0
	}
	return -1
}

func (m *Model) classAt(offset int) int {
	r, _ := utf8.DecodeRune(m.b[offset:])
	return class(r)
}

func (m *Model) wordAfter(offset int) int {
	for offset < len(m.b) && m.classAt(offset) == 0 {
		offset = m.glyphAfter(offset)
	}
	for word := m.classAt(offset); offset < len(m.b) && m.classAt(offset) == word; {
		offset = m.glyphAfter(offset)
	}
	return offset
}

func (m *Model) wordBefore(offset int) int {
	for word := 0; offset > 0; {
		before := m.glyphBefore(offset)
		if word != 0 && m.classAt(before) != word {
			break
		}
		offset, word = before, m.classAt(before)
	}
	return offset
}

// Word returns the word that the cursor is in or just behind.
func (m *Model) Word() model.Span {
	start := m.cursor
	if before := m.glyphBefore(start); start > 0 && m.classAt(before) > 0 {
		start = m.wordBefore(start)
	}
	if start == len(m.b) || m.classAt(start) <= 0 {
		return model.Span{Start: m.cursor, End: m.cursor}
	}
	return model.Span{Start: start, End: m.wordAfter(start)}
}

func (m *Model) blankAt(lineStart int) bool {
	return len(bytes.TrimSpace(m.b[lineStart:m.nextLine(lineStart)])) == 0
}

func (m *Model) paragraphAfter(offset int) int {
	for offset, gap := m.lineStart(offset), false; offset < len(m.b); offset = m.nextLine(offset) {
		if gap && !m.blankAt(offset) {
			return offset
		}
		gap = m.blankAt(offset)
	}
	return len(m.b)
}

func (m *Model) paragraphBefore(offset int) int {
	for offset > 0 {
		offset = m.lineStart(offset - 1)
		if offset > 0 && !m.blankAt(offset) && m.blankAt(m.lineStart(offset-1)) {
			break
		}
	}
	return offset
}
