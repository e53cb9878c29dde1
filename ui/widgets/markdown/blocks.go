// Package markdown renders a post for a terminal. Glamour paints each block;
// the nesting and wrapping are done here, so that every row knows where in the
// post it comes from, and no stored text reaches Glamour unchecked.
package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gtext "github.com/yuin/goldmark/text"

	"billet/internal/bounded"
	"billet/internal/fromhtml"
	"billet/internal/shortcode"
	"billet/ui/text"
	"billet/ui/theme"
)

var sharedParser = sync.OnceValue(func() parser.Parser {
	extensions := goldmark.WithExtensions(extension.GFM, extension.Footnote, extension.DefinitionList)
	return goldmark.New(bounded.Parsing(), extensions).Parser()
})

// block is a paragraph, heading, rule, table or piece of code.
type block struct {
	node   ast.Node
	source []byte
	// line is the line of the post that it starts on, from 0.
	line int
	// first goes before its first row, and rest before the others.
	first, rest text.Line
	// gap, if set, is an empty row above it.
	gap *text.Line
}

// splitter takes a post apart into blocks.
type splitter struct {
	theme  *theme.Theme
	source []byte
	// starts are the offsets of the lines. It is nil within converted HTML.
	starts []int
	blocks []block

	// These are for the next block.
	line        int
	first, rest text.Line
	gap         *text.Line
}

func split(body string, t *theme.Theme) []block {
	body, _ = shortcode.Expand(strings.TrimPrefix(body, "\ufeff"))
	s := splitter{theme: t, source: []byte(body), starts: []int{0}}
	for line := range strings.Lines(body) {
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
	}
	s.children(sharedParser().Parse(gtext.NewReader(s.source)), true)
	return s.blocks
}

// children adds what a container holds, with empty rows between if they are to be apart.
func (s *splitter) children(parent ast.Node, apart bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if apart && node.PreviousSibling() != nil && node.Kind() != east.KindDefinitionDescription {
			s.leaveGap()
		}
		s.add(node)
	}
}

func (s *splitter) leaveGap() {
	if len(s.blocks) > 0 {
		s.gap = new(s.rest)
	}
}

// nest adds a container's children behind a marker.
func (s *splitter) nest(node ast.Node, apart bool, first, rest text.Line) {
	outer, before := s.rest, len(s.blocks)
	// Deeper than this, the markers would leave no room for the text.
	if len(outer.Text) < 48 {
		s.first, s.rest = s.first.Plus(first), s.rest.Plus(rest)
	}
	s.children(node, apart)
	if len(s.blocks) == before { // an empty container still shows its marker
		s.leaf(ast.NewParagraph())
	}
	s.first, s.rest = outer, outer
}

// hang is nest with a marker before the first row, and the other rows indented to match.
func (s *splitter) hang(node ast.Node, apart bool, marker string) {
	s.nest(node, apart, text.Plain(marker, s.theme.Accent), text.Plain(text.Spaces(text.Width(marker)), ""))
}

func (s *splitter) add(node ast.Node) {
	switch n := node.(type) {
	case *ast.Blockquote:
		bar := text.Plain("│ ", s.theme.Faint)
		s.nest(n, true, bar, bar)
	case *ast.List:
		s.list(n)
	case *east.DefinitionList:
		s.children(n, true)
	case *east.DefinitionDescription:
		s.hang(n, !n.IsTight, "  ")
	case *east.FootnoteList:
		s.line = len(s.starts) // wherever they were written, they stand last
		s.leaf(ast.NewThematicBreak())
		s.leaveGap()
		s.children(n, false)
	case *east.Footnote:
		s.hang(n, true, footnoteMark(n.Index)+" ")
	case *ast.HTMLBlock:
		s.html(n)
	case *ast.LinkReferenceDefinition:
	default:
		if node.HasChildren() || node.Kind() != ast.KindTextBlock {
			s.leaf(node)
		}
	}
}

func (s *splitter) list(list *ast.List) {
	digits := len(fmt.Sprint(list.Start + list.ChildCount() - 1))
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := checkbox(item)
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d. %s", digits, number, marker)
		}
		if !list.IsTight && item.PreviousSibling() != nil {
			s.leaveGap()
		}
		s.hang(item, !list.IsTight, cmp.Or(marker, "• "))
		number++
	}
}

// checkbox returns the box of an item that is a task, or "".
func checkbox(item ast.Node) string {
	if !item.HasChildren() {
		return ""
	}
	box, isTask := item.FirstChild().FirstChild().(*east.TaskCheckBox)
	switch {
	case !isTask:
		return ""
	case box.IsChecked:
		return "[x] "
	}
	return "[ ] "
}

// html adds the blocks of the Markdown that says the same.
func (s *splitter) html(n *ast.HTMLBlock) {
	if s.starts == nil {
		return
	}
	s.locate(n)
	fragment := n.Lines().Value(s.source)
	if n.HasClosure() {
		fragment = slices.Concat(fragment, n.ClosureLine.Value(s.source))
	}
	converted, err := fromhtml.Markdown(string(fragment))
	if err != nil {
		code := ast.NewCodeBlock()
		code.SetLines(n.Lines())
		s.leaf(code)
		return
	}
	source, starts := s.source, s.starts
	s.source, s.starts = []byte(converted), nil
	s.children(sharedParser().Parse(gtext.NewReader(s.source)), true)
	s.source, s.starts = source, starts
}

// locate moves s.line on to where a node starts.
func (s *splitter) locate(node ast.Node) {
	for ; node != nil && node.Type() == ast.TypeBlock; node = node.FirstChild() {
		if node.Lines().Len() > 0 {
			s.line = max(s.line, sort.SearchInts(s.starts, node.Lines().At(0).Start+1)-1)
			return
		}
	}
}

func (s *splitter) leaf(node ast.Node) {
	s.locate(node)
	s.blocks = append(s.blocks, block{node, s.source, s.line, s.first, s.rest, s.gap})
	s.first, s.gap = s.rest, nil
}

func footnoteMark(index int) string { return fmt.Sprintf("[%d]", index) }
