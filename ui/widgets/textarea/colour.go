package textarea

import (
	"bytes"
	"sort"
	"unicode"
	"unicode/utf8"

	"billet/model"
)

// look is how one byte is shown. It only hints at the Markdown, quickly and
// from what is near; the preview has the last word.
type look uint16

const (
	syntax look = 1 << iota
	heading
	strong
	emphasis
	code
	link
	marker
	quoted
	misspelt
	found
	selected
	hidden
)

// fences knows where blocks of code open and close, up to an offset.
type fences struct {
	scanned int
	lines   []fence
}

// fence is a line's end, and the fence that is open from there on, if any.
type fence struct {
	from int
	open string
}

func (f *fences) forget(b []byte, offset int) {
	if offset <= f.scanned {
		f.scanned = bytes.LastIndexByte(b[:offset], '\n') + 1
		f.lines = f.lines[:sort.Search(len(f.lines), func(i int) bool { return f.lines[i].from > f.scanned })]
	}
}

// fenceOn returns the run of backticks or tildes that a line starts with, and what follows.
func fenceOn(line []byte) (run, rest []byte) {
	line = bytes.TrimLeft(line, " \t>")
	if !bytes.HasPrefix(line, []byte("```")) && !bytes.HasPrefix(line, []byte("~~~")) {
		return nil, nil
	}
	rest = bytes.TrimLeft(line, string(line[:1]))
	if bytes.IndexByte(rest, '`') >= 0 {
		return nil, nil
	}
	return line[:len(line)-len(rest)], rest
}

// inCode reports whether a fence is open at the start of a line.
func (m *Model) inCode(lineStart int) bool {
	for m.scanned < lineStart {
		open := m.openFence(m.scanned)
		next := m.nextLine(m.scanned)
		switch run, rest := fenceOn(m.b[m.scanned:next]); {
		case run == nil:
		case open == "":
			m.fences.lines = append(m.fences.lines, fence{next, string(run)})
		case bytes.HasPrefix(run, []byte(open)) && len(bytes.TrimSpace(rest)) == 0:
			m.fences.lines = append(m.fences.lines, fence{next, ""})
		}
		m.scanned = next
	}
	return m.openFence(lineStart) != ""
}

func (f *fences) openFence(offset int) string {
	i := len(f.lines)
	if i > 0 && f.lines[i-1].from > offset {
		i = sort.Search(i, func(i int) bool { return f.lines[i].from > offset })
	}
	if i == 0 {
		return ""
	}
	return f.lines[i-1].open
}

// canvas is the looks of the bytes from an offset on.
type canvas struct {
	from  int
	looks []look
}

func (c canvas) add(start, end int, l look) {
	for i := max(0, start-c.from); i < min(len(c.looks), end-c.from); i++ {
		c.looks[i] |= l
	}
}

// lookAhead is how far beyond the rows that show a long line is read.
const lookAhead = 500

func (m *Model) colour(c canvas) {
	end := c.from + len(c.looks)
	// The rows that are laid out start on a line, which spares a search back through a long one.
	m.rowStart(c.from)
	start := m.starts[0]
	for i := sort.SearchInts(m.starts, c.from+1) - 1; i > 0; i-- {
		if m.b[m.starts[i]-1] == '\n' {
			start = m.starts[i]
			break
		}
	}
	for start < end {
		next := m.nextLine(max(start, c.from))
		line := m.b[start:min(next, end+lookAhead)]
		if run, _ := fenceOn(line); run != nil {
			c.add(start, next, syntax)
		} else if m.inCode(start) {
			c.add(start, next, code)
		} else {
			from := max(start+colourBlock(c, start, line), c.from-lookAhead)
			colourInline(c, from, m.b[from:start+len(line)])
		}
		start = next
	}
}

// colourBlock colours what a line starts with, and returns the length of that.
func colourBlock(c canvas, start int, line []byte) int {
	rest := bytes.TrimLeft(line, " \t>")
	at := func(rest []byte) int { return start + len(line) - len(rest) }
	if bytes.IndexByte(line[:len(line)-len(rest)], '>') >= 0 {
		c.add(start, at(rest), syntax)
		c.add(at(rest), at(nil), quoted)
	}
	word, after, spaced := bytes.Cut(rest[:min(len(rest), 12)], []byte(" "))
	switch trimmed := bytes.TrimSpace(rest); {
	case len(trimmed) >= 3 && len(bytes.Trim(trimmed, "-=*_|: ")) == 0:
		c.add(start, at(nil), syntax)
		return len(line)
	case !spaced || len(word) == 0:
		return at(rest) - start
	case len(word) <= 6 && len(bytes.Trim(word, "#")) == 0:
		c.add(at(rest), at(nil), heading)
	case isListMarker(word):
		if len(after) > 2 && after[0] == '[' && after[2] == ']' {
			word = rest[:len(word)+4]
		}
		c.add(at(rest), at(rest)+len(word), marker)
	default:
		return at(rest) - start
	}
	return at(rest) + len(word) - start
}

// isListMarker reports whether a word is a bullet, or a number with its dot or bracket.
func isListMarker(word []byte) bool {
	if len(word) == 1 {
		return bytes.ContainsAny(word, "-*+")
	}
	digits := bytes.TrimRight(word, ".)")
	return len(digits) == len(word)-1 && len(bytes.Trim(digits, "0123456789")) == 0
}

func colourInline(c canvas, start int, line []byte) {
	for i := 0; i < len(line); i++ {
		rest := line[i:min(len(line), i+lookAhead)]
		switch ch := line[i]; ch {
		case '\\':
			i++
		case '`':
			run := len(rest) - len(bytes.TrimLeft(rest, "`"))
			if length := bytes.Index(rest[run:], rest[:run]); length >= 0 {
				run += length + run
				c.add(start+i, start+i+run, code)
			}
			i += run - 1
		case '*', '_', '~':
			run := len(rest) - len(bytes.TrimLeft(rest, string(ch)))
			length := bytes.Index(rest[run:], rest[:run])
			inWord := ch == '_' && i > 0 && class(rune(line[i-1])) == 1
			if length > 0 && run <= 3 && rest[run] != ' ' && rest[run+length-1] != ' ' && !inWord &&
				!c.has(start+i, syntax) {
				c.add(start+i, start+i+run, syntax)
				c.add(start+i+run+length, start+i+2*run+length, syntax)
				if ch != '~' {
					c.add(start+i+run, start+i+run+length, []look{emphasis, strong, strong | emphasis}[run-1])
				}
			}
			i += run - 1
		case ']':
			open, length := bytes.LastIndexByte(line[max(0, i-lookAhead):i], '['), bytes.IndexByte(rest, ')')
			if open >= 0 && length > 0 && rest[1] == '(' {
				open += max(0, i-lookAhead)
				c.add(start+open, start+open+1, syntax)
				c.add(start+open+1, start+i, link)
				c.add(start+i, start+i+length+1, syntax)
				i += length
			}
		case '<':
			if length := bytes.IndexByte(rest, '>'); length > 1 && rest[1] != ' ' {
				c.add(start+i, start+i+length+1, syntax)
				i += length
			}
		case '|':
			c.add(start+i, start+i+1, syntax)
		case 'h':
			if bytes.HasPrefix(rest, []byte("http://")) || bytes.HasPrefix(rest, []byte("https://")) {
				length := bytes.IndexAny(append(rest[:len(rest):len(rest)], ' '), " \r\n]")
				c.add(start+i, start+i+length, syntax)
				i += length - 1
			}
		}
	}
}

func (c canvas) has(offset int, l look) bool {
	return offset >= c.from && offset < c.from+len(c.looks) && c.looks[offset-c.from]&l != 0
}

// isSpeltLetter reports whether r is a letter of a script that has spaces between its words.
func isSpeltLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !model.Unspaced(r)
}

// prose calls visit for each word that shows and whose spelling matters.
func (m *Model) prose(c canvas, visit func(model.Span)) {
	b := m.b[c.from : c.from+len(c.looks)]
	for i := 0; i < len(b); {
		start, end, plain := i, i, true
		for i < len(b) {
			r, size := rune(b[i]), 1
			if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRune(b[i:])
			}
			letter := isSpeltLetter(r)
			digit := '0' <= r && r <= '9'
			i += size
			if letter || digit {
				end, plain = i, plain && letter
			} else if end != i-size || end == start || r != '\'' && r != '’' {
				break
			}
		}
		if end-start > 1 && plain && c.looks[start]&(syntax|code) == 0 {
			visit(model.Span{Start: c.from + start, End: c.from + end})
		}
	}
}
