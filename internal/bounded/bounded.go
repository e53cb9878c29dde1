// Package bounded keeps the time that parsing Markdown takes in proportion to its length.
// goldmark's time grows with the square of a paragraph's punctuation, of the nesting, of the
// number of definitions and of a table's size. What lies past a bound is shown as it was written.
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
	// mostDelimiters counts the characters such as * and [ in one paragraph, heading or cell.
	mostDelimiters = 1000
	// deepest counts quotes, lists and their items.
	deepest = 64
	// mostDefinitions is for the footnotes of a text, and for the links defined in one run of lines.
	mostDefinitions = 2000
)

// Parsing is the option that sets the bounds.
func Parsing() goldmark.Option {
	return goldmark.WithParserOptions(
		parser.WithInlineParsers(util.Prioritized(delimiters{}, -1)),
		parser.WithBlockParsers(util.Prioritized(containers{parser.NewParagraphParser()}, -1)),
		parser.WithParagraphTransformers(util.Prioritized(paragraphs{}, -1)),
	)
}

// delimiters takes each line as plain text once a block has had too many of them.
type delimiters struct{}

type tally struct {
	block ast.Node
	count int
}

var tallyKey = parser.NewContextKey()

func (delimiters) Trigger() []byte { return []byte("[]!*_~`<(") }

func (delimiters) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	t := pc.ComputeIfAbsent(tallyKey, func() any { return &tally{} }).(*tally)
	if t.block != block {
		*t = tally{block: block}
	}
	t.count++
	if t.count <= mostDelimiters {
		return nil
	}
	_, rest := reader.PeekLine()
	rest = rest.TrimRightSpace(reader.Source())
	reader.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}

// containers opens a plain paragraph instead of a quote or list that is too deep, or a footnote too many.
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
	line, _ := reader.PeekLine()
	if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("[^")) {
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
	lines := paragraph.Lines()
	var size, columns, definitions int
	for i := range lines.Len() {
		line := lines.At(i)
		row := line.Value(reader.Source())
		if bytes.Contains(row, []byte("]:")) {
			definitions++
		}
		size += len(row)
		if len(bytes.Trim(row, "|-: \t\r\n")) == 0 { // the rule under a table's header
			columns = max(columns, bytes.Count(row, []byte("|")))
		}
	}
	if columns*lines.Len() > 2*size || definitions > mostDefinitions {
		code := ast.NewCodeBlock()
		code.SetLines(lines)
		paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, code)
	}
}
