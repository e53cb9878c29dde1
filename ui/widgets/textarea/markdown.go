package textarea

import (
	"regexp"
	"strconv"
	"strings"

	"billet/model"
	"billet/ui/text"
)

// linePrefix matches quote marks, indentation, and a list's marker with its space and box.
var linePrefix = regexp.MustCompile(`^((?:[ \t]*> ?)*)([ \t]*)(?:(?:([-*+])|(\d{1,9})([.)]))([ \t]+)(\[[ xX]\] )?)?`)

type prefix struct {
	quote, indent, bullet, number, dot, space, box string
	length                                         int
}

func (m *Model) prefixOf(lineStart int) prefix {
	part := linePrefix.FindStringSubmatch(string(m.b[lineStart:min(lineStart+200, m.lineEnd(lineStart))]))
	return prefix{part[1], part[2], part[3], part[4], part[5], part[6], part[7], len(part[0])}
}

func (p prefix) isItem() bool { return p.space != "" }

// next is the prefix of the line that follows.
func (p prefix) next() string {
	if n, err := strconv.Atoi(p.number); err == nil {
		p.number = strconv.Itoa(n + 1)
	}
	if p.box != "" {
		p.box = "[ ] "
	}
	return p.quote + p.indent + p.bullet + p.number + p.dot + p.space + p.box
}

// breakLine starts a new line that goes on with the list, quote or indentation
// of this one. On an item with no text it ends the list instead.
func (m *Model) breakLine() {
	at := m.Selection().Start
	start := m.lineStart(at)
	p := m.prefixOf(start)
	if m.inCode(start) {
		indent, _, _ := strings.Cut(p.quote+p.indent, ">")
		p = prefix{indent: indent, length: len(indent)}
	}
	empty := model.Span{Start: start, End: start + p.length}
	switch {
	case !m.Markdown || at < empty.End:
		m.Insert(m.newline)
	case m.lineEnd(at) > empty.End || !p.isItem() && p.quote == "" || m.Selection().End > at:
		m.Insert(m.newline + p.next())
	case p.indent != "" && p.isItem():
		m.Indent(-1)
	case p.quote != "" && p.isItem():
		m.Replace(empty, p.quote)
	default: // without a blank line, what follows would still belong to it
		m.Replace(empty, m.newline)
	}
}

// Indent moves the selected lines, or a list's item, in (1) or out (-1). On
// other lines, in is a tab. It reports whether anything changed.
func (m *Model) Indent(direction int) bool {
	selection := m.Selection()
	last := max(selection.Start, m.glyphBefore(selection.End))
	lines := model.Span{Start: m.lineStart(selection.Start), End: m.lineEnd(last)}
	p, code := m.prefixOf(lines.Start), m.inCode(lines.Start)
	several := strings.Contains(m.Text(selection), "\n")
	unit := "\t"
	switch {
	case code:
	case p.isItem():
		unit = text.Spaces(m.indentStep(lines.Start, p, direction))
	case p.quote != "":
		unit = "> "
	}
	if direction > 0 && unit == "\t" && !several {
		m.Insert(unit)
		return true
	}
	var moved strings.Builder
	for line := range strings.Lines(m.Text(lines)) {
		if p.isItem() && strings.HasPrefix(line, p.quote) {
			moved.WriteString(p.quote)
			line = line[len(p.quote):]
		}
		switch rest, had := strings.CutPrefix(line, unit); {
		case direction > 0 && strings.TrimSpace(line) != "":
			line = unit + line
		case direction < 0 && had:
			line = rest
		case direction < 0:
			line = line[min(len(line)-len(strings.TrimLeft(line, " \t")), text.TabWidth):]
		}
		moved.WriteString(line)
	}
	result := moved.String()
	if direction > 0 && p.number != "" && !several && !code { // only a list that starts at 1 can interrupt another
		result = strings.Replace(result, p.number, "1", 1)
	}
	if result == m.Text(lines) {
		return false
	}
	cursor := max(lines.Start, m.cursor+len(result)-(lines.End-lines.Start))
	m.Replace(lines, result)
	if several {
		m.Select(model.Span{Start: lines.Start, End: lines.Start + len(result)})
	} else {
		m.MoveTo(min(cursor, lines.Start+len(result)), false)
	}
	return true
}

// indentStep returns how far an item moves to nest under the one above, or to leave its parent.
func (m *Model) indentStep(lineStart int, p prefix, direction int) int {
	for looked := 0; lineStart > 0 && looked < 100; looked++ {
		lineStart = m.lineStart(lineStart - 1)
		switch above := m.prefixOf(lineStart); {
		case !above.isItem():
		case direction > 0 && len(above.indent) <= len(p.indent):
			return len(above.bullet + above.number + above.dot + above.space)
		case direction < 0 && len(above.indent) < len(p.indent):
			return len(p.indent) - len(above.indent)
		}
	}
	return 2
}

// target returns the selection without the spaces around it, or else the word at the cursor.
func (m *Model) target() model.Span {
	span := m.Selection()
	if span.Start == span.End {
		return m.Word()
	}
	selected := m.Text(span)
	span.End = span.Start + len(strings.TrimRight(selected, " \t\r\n"))
	span.Start = min(span.End, span.Start+len(selected)-len(strings.TrimLeft(selected, " \t\r\n")))
	return span
}

// Surround puts a mark such as ** around the selection or word, or takes it away.
// Just before a closing mark, it steps over that: the way out after typing within.
func (m *Model) Surround(mark string) {
	span, selected := m.target(), m.anchor >= 0 && m.anchor != m.cursor
	inner := m.Text(span)
	outer := model.Span{Start: max(0, span.Start-len(mark)), End: min(len(m.b), span.End+len(mark))}
	after := m.Text(model.Span{Start: span.End, End: min(len(m.b), span.End+3)})
	bold := strings.HasPrefix(after, "**") && after != "***" // and not italic as well
	closes := strings.HasPrefix(after, mark) && (mark != "*" || !bold)
	atEnd := !selected && m.cursor == span.End && m.cursor > 0
	switch {
	case closes && atEnd && !strings.HasSuffix(m.Text(model.Span{Start: outer.Start, End: m.cursor}), mark):
		m.MoveTo(outer.End, false)
	case closes && m.Text(outer) == mark+inner+mark:
		m.Replace(outer, inner)
		m.Select(model.Span{Start: outer.Start, End: outer.Start + len(inner)})
	case mark == "`" && strings.Contains(inner, "\n"):
		m.Replace(span, "```"+m.newline+inner+m.newline+"```")
	default:
		m.Replace(span, mark+inner+mark)
		if selected || inner == "" {
			m.Select(model.Span{Start: span.Start + len(mark), End: span.End + len(mark)})
		}
	}
}

// Link makes a link of the selection or word, with the cursor in the part that is missing.
func (m *Model) Link() {
	span := m.target()
	switch inner := m.Text(span); {
	case text.IsWebLink(inner):
		m.Replace(span, "[]("+inner+")")
		m.MoveTo(span.Start+1, false)
	case inner == "":
		m.Replace(span, "[]()")
		m.MoveTo(span.Start+1, false)
	default:
		m.Replace(span, "["+inner+"]()")
		m.MoveTo(m.cursor-1, false)
	}
}
