package textarea

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"billet/model"
	"billet/ui/text"
)

// showing returns the starts of the rows that show, and the end of the last,
// with the colours of their Markdown.
func (m *Model) showing() (bounds []int, c canvas) {
	bounds = append(make([]int, 0, m.height+1), m.top)
	for more := true; more && len(bounds) <= m.height; {
		var next int
		next, more = m.rowAfter(bounds[len(bounds)-1])
		bounds = append(bounds, next)
	}
	c = canvas{m.top, make([]look, bounds[len(bounds)-1]-m.top)}
	if m.Markdown {
		m.colour(c)
	}
	return bounds, c
}

// VisibleWords returns the words to check the spelling of.
func (m *Model) VisibleWords() (words []string) {
	_, c := m.showing()
	m.prose(c, func(word model.Span) { words = append(words, m.Text(word)) })
	return words
}

// View returns the rows that have text, and where the cursor is among them, if it shows.
func (m *Model) View(focused bool) (rows []string, cursor *tea.Position) {
	if len(m.b) == 0 {
		if focused {
			cursor = &tea.Position{}
		}
		return []string{m.env.Theme.Faint.Paint(text.Truncate(m.Placeholder, m.width))}, cursor
	}
	bounds, c := m.showing()
	m.mark(c, focused)
	for y := range len(bounds) - 1 {
		start, end := bounds[y], bounds[y+1]
		rows = append(rows, m.paint(c, start, end))
		if focused && start <= m.cursor && m.cursor <= end && start == m.rowStart(m.cursor) {
			cursor = &tea.Position{X: m.env.Cells.StringWidth(m.paint(c, start, m.cursor)), Y: y}
		}
	}
	return rows, cursor
}

func (m *Model) mark(c canvas, focused bool) {
	if len(m.Wrong) > 0 {
		m.prose(c, func(word model.Span) {
			// A word that is still being typed isn't wrong yet.
			if m.Wrong[string(m.b[word.Start:word.End])] && (word.End != m.cursor || m.open == none) {
				c.add(word.Start, word.End, misspelt)
			}
		})
	}
	for _, span := range m.Found {
		c.add(span.Start, span.End, found)
	}
	if selection := m.Selection(); focused || len(m.Found) > 0 {
		c.add(selection.Start, selection.End, selected)
	}
	if m.Hide != nil {
		span := m.Hide(m.String())
		c.add(span.Start, span.End, hidden)
	}
}

func (m *Model) paint(c canvas, start, end int) string {
	var row strings.Builder
	row.Grow(end - start + 32)
	current, styled := ^look(0), false
	for i, column := start, 0; i < end; {
		size, cells := text.Glyph(m.b[i:], column)
		l, glyph := c.looks[i-c.from], m.b[i:i+size]
		if l != current {
			if styled {
				row.WriteString(ansi.ResetStyle)
			}
			style := m.style(l)
			row.WriteString(string(style))
			current, styled = l, style != ""
		}
		switch first := glyph[0]; {
		case glyph[size-1] == '\n':
			if l&selected != 0 && i != m.cursor {
				row.WriteByte(' ')
			}
		case l&hidden != 0:
			row.WriteString(strings.Repeat("•", cells))
		case first == '\t':
			row.WriteString(text.Spaces(cells))
		case size == 1 && ' ' <= first && first < utf8.RuneSelf-1:
			row.WriteByte(first)
		default:
			for _, r := range string(glyph) {
				row.WriteRune(text.Visible(r))
			}
		}
		i, column = i+size, column+cells
	}
	if styled {
		row.WriteString(ansi.ResetStyle)
	}
	return row.String()
}

func (m *Model) style(l look) text.Style {
	t, style := m.env.Theme, m.Style
	for _, s := range [...]struct {
		look  look
		style text.Style
	}{
		{quoted | emphasis, text.Italic}, {strong, text.Bold}, {heading, t.Title}, {link | marker, t.Accent},
		{code, t.Code}, {syntax, t.Faint}, {misspelt, t.Misspelt},
	} {
		if l&s.look != 0 {
			style += s.style
		}
	}
	switch {
	case l&selected != 0 && l&found != 0:
		return t.Found
	case l&(selected|found) != 0:
		return style + t.Selected
	}
	return style
}
