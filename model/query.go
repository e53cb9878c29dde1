package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query is a search: every word must begin a word of the post. Nothing in it
// is syntax.
type Query struct{ terms []term }

type term struct {
	text     string
	unspaced bool
}

// ParseQuery reads what someone typed.
func ParseQuery(typed string) Query {
	var q Query
	typed = Fold(typed)
	for word := range Words(typed) {
		q.terms = append(q.terms, term{typed[word.Start:word.End], word.Unspaced})
	}
	return q
}

// IsEmpty reports whether there is no word to look for.
func (q Query) IsEmpty() bool { return len(q.terms) == 0 }

// Prefixes returns what to look up in an index of Tokens. A post that matches
// has a token for each; one that has them all may still not match.
func (q Query) Prefixes() []string {
	var prefixes []string
	for _, t := range q.terms {
		if t.unspaced {
			pairs(t.text, func(pair string) { prefixes = append(prefixes, pair) })
		} else {
			prefixes = append(prefixes, t.text)
		}
	}
	slices.Sort(prefixes)
	return slices.Compact(prefixes)
}

// SearchText is the folded text that searches look at.
func (p Post) SearchText() string {
	return Fold(p.Title + "\n" + strings.Join(p.Tags, "\n") + "\n" + p.Body)
}

// Matches reports whether a post with this SearchText is a result.
func (q Query) Matches(searchText string) bool {
	return !q.IsEmpty() && !slices.ContainsFunc(q.terms, func(t term) bool { return !t.in(searchText) })
}

func (t term) in(text string) bool {
	from := 0
	for {
		i := strings.Index(text[from:], t.text)
		if i < 0 {
			return false
		}
		if t.unspaced || beginsWord(text, from+i) {
			return true
		}
		from += i + 1
	}
}

// beginsWord agrees with Words on whether a spaced word starts at text[i].
func beginsWord(text string, i int) bool {
	before := strings.TrimRightFunc(text[:i], unicode.IsMark)
	r, _ := utf8.DecodeLastRuneInString(before)
	return !isWordStart(r) || Unspaced(r)
}

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Find returns the first spans, up to limit, in which unfolded text has a word of q.
func (q Query) Find(text string, limit int) []Span {
	var found []Span
	for word := range Words(text) {
		written := text[word.Start:word.End]
		folded := Fold(written)
		for _, t := range q.terms {
			i := strings.Index(folded, t.text)
			if i < 0 || i > 0 && !t.unspaced {
				continue
			}
			span := Span{word.Start, word.End}
			// Folding seldom moves anything in a phrase; if it did, all of it is the match.
			if t.unspaced && strings.HasPrefix(written[min(i, len(written)):], t.text) {
				span = Span{word.Start + i, word.Start + i + len(t.text)}
			}
			found = append(found, span)
			break
		}
		if len(found) >= limit {
			break
		}
	}
	return found
}

// Passage returns a line of the body that shows why it matched, or its opening
// if only the title or a tag did.
func (q Query) Passage(body string) string {
	const lead, length = 30, 240
	start := 0
	if found := q.Find(body, 1); len(found) > 0 {
		start = max(0, found[0].Start-lead)
		if line := strings.LastIndexByte(body[start:found[0].Start], '\n'); line >= 0 {
			start += line + 1
		} else if space := strings.IndexByte(body[start:found[0].Start], ' '); start > 0 && space >= 0 {
			start += space + 1
		}
	}
	end := min(start+length, len(body))
	passage := strings.Join(strings.Fields(strings.ToValidUTF8(body[start:end], "")), " ")
	if start > 0 && body[start-1] != '\n' {
		passage = "…" + passage
	}
	if end < len(body) {
		passage += "…"
	}
	return passage
}
