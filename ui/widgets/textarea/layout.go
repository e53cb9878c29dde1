package textarea

import (
	"bytes"
	"sort"

	"billet/ui/text"
)

// layout knows where some rows start. They are only worked out near what is
// looked at, and kept so that a long paragraph isn't wrapped again for each key.
type layout struct {
	width, height int
	// top is the start of the first row that shows.
	top int
	// starts are consecutive rows. The first begins a line.
	starts []int
}

// spare is the room beside the text for a hanging space and the cursor after it.
const spare = 2

// Resize sets the size in cells.
func (m *Model) Resize(width, height int) {
	width, height = max(1, width-spare), max(1, height)
	if width != m.width {
		m.starts = nil
	}
	if width != m.width || height != m.height {
		m.width, m.height = width, height
		m.reveal()
	}
}

// Grow sets the width, and makes the height what the text needs, up to a limit.
func (m *Model) Grow(width, limit int) (height int) {
	m.Resize(width, m.height)
	height = 1
	for start, more := m.rowAfter(0); more && height < limit; start, more = m.rowAfter(start) {
		height++
	}
	m.top = 0
	m.Resize(width, height)
	m.reveal()
	return height
}

// forget drops the rows that a change at an offset may move. A word can fall
// back into the row before its own, so that one goes too.
func (l *layout) forget(offset int) {
	keep := sort.SearchInts(l.starts, offset+1)
	l.starts = l.starts[:max(min(keep, 1), keep-3)]
}

func (m *Model) rowEnd(start int) int { return start + text.RowEnd(m.b[start:], m.width) }

func (m *Model) rowAfter(start int) (next int, exists bool) {
	next = m.rowEnd(start)
	return next, next < len(m.b) || next > start && m.b[next-1] == '\n'
}

// rowStart returns the start of the row that holds an offset.
func (m *Model) rowStart(offset int) int {
	const near = 16 << 10
	if len(m.starts) == 0 || offset < m.starts[0] {
		m.starts = append(m.starts[:0], m.lineStart(offset))
	} else if last := m.starts[len(m.starts)-1]; offset-last > near {
		if i := bytes.LastIndexByte(m.b[last:offset], '\n'); i >= 0 {
			m.starts = append(m.starts[:0], last+i+1)
		}
	}
	for last := m.starts[len(m.starts)-1]; last <= offset; {
		var exists bool
		last, exists = m.rowAfter(last)
		if !exists {
			break
		}
		m.starts = append(m.starts, last)
	}
	return m.starts[sort.SearchInts(m.starts, offset+1)-1]
}

// rowsFrom returns the start of the row that lies n rows on, or back, as far as there are any.
func (m *Model) rowsFrom(start, n int) int {
	for ; n < 0 && start > 0; n++ {
		start = m.rowStart(start - 1)
	}
	for ; n > 0; n-- {
		next, exists := m.rowAfter(start)
		if !exists {
			break
		}
		start = next
	}
	return start
}

// reveal scrolls as little as shows the cursor, with some rows around it if there is room.
func (m *Model) reveal() {
	context := min(2, m.height/8)
	row := m.rowStart(m.cursor)
	m.top = min(m.top, m.rowsFrom(row, -context))
	for above := 0; row > m.top; above++ {
		if above == m.height-1-context {
			m.top = row
			return
		}
		row = m.rowStart(row - 1)
	}
	m.top = row
}

// columnOf returns how many cells into its row an offset is.
func (m *Model) columnOf(offset int) (column int) {
	for i := m.rowStart(offset); i < offset; {
		size, cells := text.Glyph(m.b[i:], column)
		i, column = i+size, column+cells
	}
	return column
}

// offsetAt returns the last offset in a row that isn't beyond a column.
func (m *Model) offsetAt(start, column int) int {
	end, hasNext := m.rowAfter(start)
	for at := 0; start < end; {
		size, cells := text.Glyph(m.b[start:], at)
		// The end of a row is the start of the next, and the cursor would show there.
		at += cells
		if at > column || hasNext && start+size == end {
			break
		}
		start += size
	}
	return start
}

func (m *Model) glyphAfter(offset int) int {
	if offset >= len(m.b) {
		return len(m.b)
	}
	size, _ := text.Glyph(m.b[offset:], 0)
	return offset + size
}

func (m *Model) glyphBefore(offset int) int {
	if offset == 0 {
		return 0
	}
	start := m.rowStart(offset - 1)
	for next := m.glyphAfter(start); next < offset; next = m.glyphAfter(start) {
		start = next
	}
	return start
}
