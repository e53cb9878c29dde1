package textarea

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/theme"
)

// open returns a widget on a text in which | is the cursor, or two are a selection.
func open(marked string) *Model {
	m := New(&screen.Env{Theme: theme.Dark})
	m.Markdown = true
	m.Reset(strings.ReplaceAll(marked, "|", ""))
	m.Resize(22, 6)
	if first := strings.Index(marked, "|"); first >= 0 {
		m.Select(model.Span{Start: first, End: max(first, strings.LastIndex(marked, "|")-1)})
	}
	return m
}

func (m *Model) marked() string { return string(m.b[:m.cursor]) + "|" + string(m.b[m.cursor:]) }

func (m *Model) typeIn(typed string) {
	for _, r := range typed {
		m.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func press(actions ...*keys.Action) func(*Model) {
	return func(m *Model) {
		for _, a := range actions {
			m.Update(a)
		}
	}
}

func TestEditing(t *testing.T) {
	indent := func(direction int) func(*Model) { return func(m *Model) { m.Indent(direction) } }
	bold := func(m *Model) { m.Surround("**") }
	for _, c := range []struct {
		before string
		do     func(*Model)
		after  string
	}{
		{"a👨‍👩‍👧|", press(keys.Backspace), "a|"},
		{"|e\u0301x", press(keys.Right), "e\u0301|x"},
		{"a\r\n|b", press(keys.Backspace, keys.Newline), "a\r\n|b"},
		{"one, two|", press(keys.WordLeft, keys.WordLeft, keys.WordLeft, keys.WordRight), "one|, two"},
		{"|日本語のテキスト", press(keys.WordRight, keys.WordRight), "日本語の|テキスト"},
		{"abcd|\nx\n山川山", press(keys.RowDown, keys.RowDown), "abcd\nx\n山川|山"},
		{"a|\nb\n\n\nc\n\nd", press(keys.ParagraphDown, keys.ParagraphDown, keys.ParagraphUp), "a\nb\n\n\n|c\n\nd"},
		{"|ab", press(keys.Mark, keys.Right, keys.DeleteRight), "|b"},
		{"- a|", press(keys.Newline), "- a\n- |"},
		{"> 9. [x] a|", press(keys.Newline), "> 9. [x] a\n> 10. [ ] |"},
		{"- a\n  - b|", press(keys.Newline, keys.Newline, keys.Newline), "- a\n  - b\n\n|"},
		{"```\n\t- a|", press(keys.Newline), "```\n\t- a\n\t|"},
		{"1. a\n2. b|", indent(1), "1. a\n   1. b|"},
		{"- a\n  - |b", indent(-1), "- a\n- |b"},
		{"> a|", indent(1), "> > a|"},
		{"a|b", indent(1), "a\t|b"},
		{"a wo|rd", bold, "a **word**|"},
		{"|a b |c", func(m *Model) { bold(m); bold(m) }, "a b| c"},
		{"|", func(m *Model) { bold(m); m.typeIn("a b"); bold(m) }, "**a b**|"},
		{"**|a|**", func(m *Model) { m.Surround("*") }, "***a|***"},
		{"see |this|", (*Model).Link, "see [this](|)"},
		{"|", func(m *Model) { m.typeIn("one two three"); m.undo() }, "one two |"},
		{"one two|", press(keys.Backspace, keys.Backspace, keys.Backspace, keys.Backspace, keys.Undo), "one |"},
		{"|", func(m *Model) { m.paste("one\r\nq\rtwo") }, "one\nq\ntwo|"},
		{"|", func(m *Model) { m.typeIn("a"); m.paste("one\nq\ntwo"); m.undo() }, "a|"},
		{"Tea tea|", func(m *Model) { m.Found = m.Find("TEA"); m.ReplaceFound("x") }, "|x x"},
	} {
		m := open(c.before)
		c.do(m)
		if m.marked() != c.after {
			t.Errorf("%q became %q, want %q", c.before, m.marked(), c.after)
		}
	}
}

func TestTheCursorCountsCells(t *testing.T) {
	m := open("")
	m.typeIn("山川x")
	if _, cursor := m.View(true); *cursor != (tea.Position{X: 5}) {
		t.Errorf("got %v", cursor)
	}
}

func TestTheMouseSelects(t *testing.T) {
	m := open("one two\n山川 three")
	m.Origin = tea.Position{X: 10, Y: 5}
	m.Update(tea.MouseClickMsg{X: 14, Y: 5, Button: tea.MouseLeft})
	m.Update(tea.MouseMotionMsg{X: 13, Y: 6, Button: tea.MouseLeft})
	if got := m.Text(m.Selection()); got != "two\n山" {
		t.Errorf("got %q", got)
	}
}

func TestSpellingSkipsCodeAndAddresses(t *testing.T) {
	m := open("It's `cod` [lnk](http://x.yz) l’été v2 日本\n```\nfunc\n```\nend")
	m.Resize(80, 9)
	if got := strings.Join(m.VisibleWords(), " "); got != "It's lnk l’été end" {
		t.Errorf("got %q", got)
	}
}

var pieces = rapid.SampledFrom([]string{
	"a",
	"word ",
	"averyveryverylongword",
	" ",
	"\n",
	"\r\n",
	"\t",
	"山",
	"。",
	"e\u0301",
	"\u0301",
	"🇫🇷",
	"👨‍👩‍👧",
	"\x1b",
	"- ",
	"1. ",
	"> ",
	"```\n",
	"*",
	"`",
	"[",
	"](",
	")",
	"# ",
	"http://",
})

func TestRandomEditsAgreeWithAPlainString(t *testing.T) {
	moves := append(slices.Clone(keys.Field.Actions[:6]), keys.Text.Actions[1:9]...)
	rapid.Check(t, func(t *rapid.T) {
		draw := func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "text"), "") }
		want := draw(t)
		m, past := open(want), []string{want}
		t.Repeat(map[string]func(*rapid.T){
			"move": func(t *rapid.T) { m.move(rapid.SampledFrom(moves).Draw(t, "move"), rapid.Bool().Draw(t, "select")) },
			"resize": func(t *rapid.T) {
				m.Resize(rapid.IntRange(8, 30).Draw(t, "width"), rapid.IntRange(1, 20).Draw(t, "height"))
			},
			"insert": func(t *rapid.T) {
				span, content := m.Selection(), draw(t)
				want = want[:span.Start] + content + want[span.End:]
				m.edit(span, content, typing)
			},
			"erase": func(*rapid.T) {
				span := m.Selection()
				if span.Start == span.End {
					span.Start = m.glyphBefore(span.End)
				}
				want = want[:span.Start] + want[span.End:]
				m.Update(keys.Backspace)
			},
			"shape": func(t *rapid.T) {
				rapid.SampledFrom([]func(){m.breakLine, m.Link,
					func() { m.Indent(1) }, func() { m.Indent(-1) }, func() { m.Surround("*") },
				}).
					Draw(t, "shape")()
				want = m.String()
			},
			"undo": func(t *rapid.T) {
				m.undo()
				if !slices.Contains(past, m.String()) {
					t.Fatalf("undo made %q, which never was", m.String())
				}
				want = m.String()
			},
			"": func(t *rapid.T) {
				if past = append(past, want); m.String() != want || !utf8.ValidString(want) {
					t.Fatalf("got %q, want %q", m.String(), want)
				}
				// What is cached must be what a fresh widget works out.
				fresh := open("")
				fresh.Reset(want)
				fresh.Resize(m.width+spare, m.height)
				fresh.cursor, fresh.anchor, fresh.top = m.cursor, m.anchor, fresh.rowStart(m.top)
				rows, cursor := m.View(true)
				if freshRows, _ := fresh.View(
					true,
				); !slices.Equal(rows, freshRows) || cursor == nil ||
					m.Words() != fresh.Words() {
					t.Fatalf("shows %q with the cursor at %v, want %q", rows, cursor, freshRows)
				}
				for _, row := range rows {
					if text.Width(row) > m.width+spare || strings.Contains(ansi.Strip(row), "\x1b") {
						t.Fatalf("got the row %q", row)
					}
				}
			},
		})
		steps := len(m.done)
		for range steps {
			m.undo()
		}
		if m.String() != past[0] {
			t.Fatalf("undoing all gave %q, want %q", m.String(), past[0])
		}
		for range steps {
			m.redo()
		}
		if m.String() != want {
			t.Fatalf("redoing all gave %q, want %q", m.String(), want)
		}
	})
}
