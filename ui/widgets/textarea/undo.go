package textarea

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"billet/model"
)

type history struct {
	done, undone []step
	// open is the kind of change that may still join the last step.
	open kind
}

// step is one change, as the author thinks of it.
type step struct {
	at       int
	old, new string
	// cursor and anchor are where they were before it.
	cursor, anchor int
}

type kind int

const (
	none kind = iota
	typing
	erasing
)

func (m *Model) edit(span model.Span, content string, k kind) {
	if span.Start == span.End && content == "" {
		return
	}
	next := step{span.Start, m.Text(span), content, m.cursor, m.anchor}
	if k == none || k != m.open || !m.done[len(m.done)-1].join(next) {
		m.done = append(m.done, next)
	}
	m.undone = nil
	m.splice(span.Start, span.End-span.Start, content)
	m.MoveTo(span.Start+len(content), false)
	m.open = k
}

// join makes next a part of the step, unless it starts on another word.
func (s *step) join(next step) bool {
	switch {
	case next.old == "" && next.at == s.at+len(s.new) && !wordStarts(s.new, next.new):
		s.new += next.new
	case next.new == "" && next.at+len(next.old) == s.at && !wordStarts(next.old, s.old):
		s.at, s.old = next.at, next.old+s.old
	case next.new == "" && next.at == s.at && s.new == "" && !wordStarts(s.old, next.old):
		s.old += next.old
	default:
		return false
	}
	return true
}

func wordStarts(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (unicode.IsSpace(last) || strings.ContainsRune("、。，", last)) && !unicode.IsSpace(first)
}

func (m *Model) undo() {
	if s, ok := shift(&m.done, &m.undone); ok {
		m.splice(s.at, len(s.new), s.old)
		m.MoveTo(s.cursor, false)
		m.anchor = s.anchor
	}
}

func (m *Model) redo() {
	if s, ok := shift(&m.undone, &m.done); ok {
		m.splice(s.at, len(s.old), s.new)
		m.MoveTo(s.at+len(s.new), false)
	}
}

func shift(from, to *[]step) (step, bool) {
	if len(*from) == 0 {
		return step{}, false
	}
	s := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, s)
	return s, true
}
