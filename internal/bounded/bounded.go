// Package bounded keeps the cost of parsing Markdown near to its length.
// goldmark's grows with the square of a paragraph's marks, of the nesting, of the
// definitions and of a table's sides. What lies past a bound is shown as it was written.
package bounded

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const (
	// mostMarks is for one paragraph, heading or cell.
	mostMarks = 1000
	// deepest counts quotes, lists and their items.
	deepest = 64
	// mostDefinitions is for the footnotes of a text, and for the links defined in one run of lines.
	mostDefinitions = 2000
)

// Parsing is the option that sets the bounds.
func Parsing() goldmark.Option {
	return goldmark.WithParserOptions(
		parser.WithInlineParsers(util.Prioritized(marks{}, -1)),
		parser.WithBlockParsers(util.Prioritized(containers{parser.NewParagraphParser()}, -1)),
		parser.WithParagraphTransformers(util.Prioritized(paragraphs{}, -1)),
	)
}

// marks takes each line as text once a block has had too many.
type marks struct{}

type tally struct {
	block ast.Node
	marks int
}

var tallyKey = parser.NewContextKey()

func (marks) Trigger() []byte { return []byte("[]!*_~`<(") }

func (marks) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	t := pc.ComputeIfAbsent(tallyKey, func() any { return &tally{} }).(*tally)
	if t.block != block {
		*t = tally{block: block}
	}
	if t.marks++; t.marks <= mostMarks {
		return nil
	}
	_, rest := reader.PeekLine()
	rest = rest.TrimRightSpace(reader.Source())
	reader.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}

// containers opens a paragraph in place of one that is too deep, or a footnote too many.
type containers struct{ parser.BlockParser }

var footnotesKey = parser.NewContextKey()

func (containers) Trigger() []byte             { return []byte(">-+*:[0123456789") }
func (containers) CanInterruptParagraph() bool { return true }

func (c containers) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	levels := 0
	for node := parent; node != nil; node = node.Parent() {
		levels++
	}
	fits := levels <= deepest
	if line, _ := reader.PeekLine(); bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("[^")) {
		footnotes, _ := pc.Get(footnotesKey).(int)
		pc.Set(footnotesKey, footnotes+1)
		fits = fits && footnotes < mostDefinitions
	}
	if fits || parent.Kind() == ast.KindList { // a list holds only items
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

// paragraphs makes code of too many definitions, and of a table whose short rows
// would be filled up with far more cells than it has bytes.
type paragraphs struct{}

func (paragraphs) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, size, columns, definitions := paragraph.Lines(), 0, 0, 0
	for i := range lines.Len() {
		line := lines.At(i)
		row := line.Value(reader.Source())
		if bytes.Contains(row, []byte("]:")) {
			definitions++
		}
		if size += len(row); len(bytes.Trim(row, "|-: \t\r\n")) == 0 {
			columns = max(columns, bytes.Count(row, []byte("|")))
		}
	}
	if columns*lines.Len() > 2*size || definitions > mostDefinitions {
		code := ast.NewCodeBlock()
		code.SetLines(lines)
		paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, code)
	}
}
