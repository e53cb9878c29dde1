// Package textarea is billet's text widget, for a field or a whole post. It
// keeps every byte, and a key costs the same in any length of text.
package textarea

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"billet/internal/plain"
	"billet/model"
	"billet/ui/screen"
	"billet/ui/text"
)

// Model is a text being edited. Offsets in it are bytes.
type Model struct {
	// Placeholder shows while there is no text.
	Placeholder string
	Style       text.Style
	// Markdown is coloured, and has its lists continued.
	Markdown bool
	// Hide returns the part of the text to show as dots.
	Hide func(string) model.Span
	// Found are the matches to highlight, in order.
	Found []model.Span
	// Wrong has the misspelt words.
	Wrong map[string]bool
	// Origin is where the widget stands on the screen, for the mouse.
	Origin tea.Position

	env       *screen.Env
	multiline bool
	newline   string

	// A plain slice will do: moving a megabyte takes less than 50 µs.
	b []byte
	// anchor is the other end of the selection, or -1.
	cursor, anchor int
	// marking makes moves select without shift.
	marking bool
	// column is where moves up and down aim, or -1.
	column int

	changes, halfWords int
	history
	layout
	fences
	mouse
}

// New returns an empty text of many lines.
func New(env *screen.Env) *Model {
	m := NewField(env, "")
	m.multiline = true
	return m
}

// NewField returns a field of one line.
func NewField(env *screen.Env, placeholder string) *Model {
	m := &Model{env: env, Placeholder: placeholder}
	m.Resize(screen.ProseWidth, 1)
	m.Reset("")
	return m
}

// Reset replaces the text and forgets what could be undone. A field's cursor goes to its
// end, and a longer text's to its start.
func (m *Model) Reset(content string) {
	m.b, m.newline = []byte(content), plain.Newline(content)
	m.cursor, m.anchor, m.column, m.top = 0, -1, -1, 0
	m.history, m.fences, m.starts, m.Found = history{}, fences{}, nil, nil
	m.halfWords = text.CountWords(m.b, 0, len(m.b))
	if !m.multiline {
		m.MoveTo(len(m.b), false)
	}
}

// String returns a copy of the text.
func (m *Model) String() string { return string(m.b) }

// Len is the text's size in bytes.
func (m *Model) Len() int { return len(m.b) }

// Changes grows with every change of the text.
func (m *Model) Changes() int { return m.changes }

// Words counts the words.
func (m *Model) Words() int { return (m.halfWords + 1) / 2 }

// Cursor is the cursor's offset.
func (m *Model) Cursor() int { return m.cursor }

// Line is the number of the cursor's line, from 0.
func (m *Model) Line() int { return bytes.Count(m.b[:m.cursor], []byte("\n")) }

// Find returns the spans where needle stands.
func (m *Model) Find(needle string) []model.Span { return text.Find(m.b, needle) }

// Selection returns the selected bytes, which may be none.
func (m *Model) Selection() model.Span {
	if m.anchor < 0 {
		return model.Span{Start: m.cursor, End: m.cursor}
	}
	return model.Span{Start: min(m.anchor, m.cursor), End: max(m.anchor, m.cursor)}
}

// Text returns a part of the text.
func (m *Model) Text(span model.Span) string { return string(m.b[span.Start:span.End]) }

// Select selects a span, with the cursor at its end.
func (m *Model) Select(span model.Span) {
	m.MoveTo(span.Start, false)
	m.MoveTo(span.End, true)
}

// Deselect drops the selection, and reports whether there was one.
func (m *Model) Deselect() bool {
	had := m.anchor >= 0 && m.anchor != m.cursor || m.marking
	m.anchor, m.marking = -1, false
	return had
}

// MoveTo moves the cursor, extending the selection or dropping it.
func (m *Model) MoveTo(offset int, extend bool) {
	if !extend {
		m.Deselect()
	} else if m.anchor < 0 {
		m.anchor = m.cursor
	}
	m.cursor, m.column, m.open = max(0, min(offset, len(m.b))), -1, none
	m.reveal()
}

// Insert puts text in place of the selection, as one step to undo.
func (m *Model) Insert(content string) { m.Replace(m.Selection(), content) }

// Replace puts text in place of a span, as one step to undo.
func (m *Model) Replace(span model.Span, content string) { m.edit(span, content, none) }

// SetText replaces all of the text as one step to undo, and leaves the cursor
// where the first difference is.
func (m *Model) SetText(content string) {
	if content == string(m.b) {
		return
	}
	same := 0
	for same < min(len(m.b), len(content)) && m.b[same] == content[same] {
		same++
	}
	for same > 0 && (same < len(content) && !utf8.RuneStart(content[same]) || content[same-1] == '\r') {
		same--
	}
	m.Replace(model.Span{Start: same, End: len(m.b)}, content[same:])
	if m.multiline {
		m.MoveTo(same, false)
	}
}

// ReplaceFound puts text in place of all that is Found, as one step to undo.
func (m *Model) ReplaceFound(content string) {
	var replaced strings.Builder
	from := 0
	for _, span := range m.Found {
		replaced.Write(m.b[from:span.Start])
		replaced.WriteString(content)
		from = span.End
	}
	replaced.Write(m.b[from:])
	m.SetText(replaced.String())
}

// paste inserts text from outside, whose line endings become the text's own.
func (m *Model) paste(content string) {
	newline := m.newline
	if !m.multiline {
		content, newline = strings.Trim(content, "\r\n"), " "
	}
	endings := strings.NewReplacer("\r\n", newline, "\r", newline, "\n", newline)
	m.Insert(endings.Replace(strings.ToValidUTF8(content, "\ufffd")))
}

// splice is the one place where the bytes change.
func (m *Model) splice(at, length int, content string) {
	// Whether a word begins somewhere depends on the character before it alone.
	_, next := utf8.DecodeRune(m.b[at+length:])
	m.halfWords -= text.CountWords(m.b, at, at+length+next)
	m.b = slices.Replace(m.b, at, at+length, []byte(content)...)
	m.halfWords += text.CountWords(m.b, at, at+len(content)+next)

	if m.top > at {
		m.top = max(at, m.top+len(content)-length)
	}
	m.changes++
	m.Found = nil
	m.layout.forget(at)
	m.fences.forget(m.b, at)
}

func (m *Model) lineStart(offset int) int { return bytes.LastIndexByte(m.b[:offset], '\n') + 1 }

// lineEnd returns where the line's text ends, before its line ending.
func (m *Model) lineEnd(offset int) int {
	return offset + len(withoutEnding(m.b[offset:m.nextLine(offset)]))
}

func (m *Model) nextLine(offset int) int {
	if i := bytes.IndexByte(m.b[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(m.b)
}

func withoutEnding(line []byte) []byte {
	if line, ended := bytes.CutSuffix(line, []byte("\n")); ended {
		return bytes.TrimSuffix(line, []byte("\r"))
	}
	return line
}
