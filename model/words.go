package model

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Word is a stretch of text that a search can match.
type Word struct {
	Start, End int
	// Unspaced words are whole phrases, and match anywhere within.
	Unspaced bool
}

// Words splits text into words. A word keeps a trailing + or #, so that c++
// and c# can be told from c.
func Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		word := Word{Start: -1} // between words
		inSuffix := false       // after a word's + or #, where no letter may follow
		for i, r := range text {
			var letter, unspaced, joins bool
			if r < utf8.RuneSelf {
				letter = 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
				joins = (r == '+' || r == '#') && !word.Unspaced
			} else {
				// ﾞ and ﾟ are letters to Unicode, but fold into the kana before them.
				joins = unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ'
				letter = !joins && isWordStart(r)
				unspaced = Unspaced(r)
			}
			if word.Start >= 0 {
				if joins || letter && unspaced == word.Unspaced && !inSuffix {
					inSuffix = inSuffix || joins && r < utf8.RuneSelf
					continue
				}
				word.End = i
				if !yield(word) {
					return
				}
				word.Start = -1
			}
			if letter {
				word = Word{Start: i, Unspaced: unspaced}
				inSuffix = false
			}
		}
		word.End = len(text)
		if word.Start >= 0 {
			yield(word)
		}
	}
}

// Tokens returns what a search index must hold for the post, each token once:
// its folded words, and the overlapping pairs of its unspaced phrases.
func (p Post) Tokens() []string {
	var tokens []string
	seen := make(map[string]struct{}, min(len(p.Body)/12, 4096))
	add := func(token string) {
		if _, ok := seen[token]; !ok {
			seen[token] = struct{}{}
			tokens = append(tokens, token)
		}
	}
	text := p.SearchText()
	for word := range Words(text) {
		if word.Unspaced {
			pairs(text[word.Start:word.End], add)
		} else {
			add(text[word.Start:word.End])
		}
	}
	return tokens
}

// pairs gives each character with the next one, and the last alone, so that
// every character begins a token.
func pairs(phrase string, add func(string)) {
	for i, r := range phrase {
		next := i + utf8.RuneLen(r)
		_, size := utf8.DecodeRuneInString(phrase[next:])
		add(phrase[i : next+size])
	}
}
