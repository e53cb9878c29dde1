package markdown

import (
	"bytes"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"billet/ui/text"
	"billet/ui/theme"
)

// painter is Glamour, set up to paint single blocks. It is not for concurrent use.
type painter struct {
	styles glamour.StyleConfig
	// byWidth holds the renderers. That of width 0 doesn't wrap.
	byWidth map[int]renderer.Renderer
	out     bytes.Buffer
}

func newPainter(p theme.Palette) *painter {
	on := new(true)
	colour := func(hex string) glamour.StylePrimitive { return glamour.StylePrimitive{Color: &hex} }
	keyword, literal, name := colour(p.Keyword), colour(p.Literal), colour(p.Name)
	return &painter{byWidth: map[int]renderer.Renderer{}, styles: glamour.StyleConfig{
		Emph:          glamour.StylePrimitive{Italic: on},
		Strong:        glamour.StylePrimitive{Bold: on},
		Strikethrough: glamour.StylePrimitive{CrossedOut: on},
		LinkText:      colour(p.Accent),
		Code:          glamour.StyleBlock{StylePrimitive: literal},
		CodeBlock: glamour.StyleCodeBlock{Chroma: &glamour.Chroma{
			Comment:             colour(p.Faint),
			CommentPreproc:      keyword,
			Keyword:             keyword,
			KeywordReserved:     keyword,
			KeywordNamespace:    keyword,
			KeywordType:         name,
			NameBuiltin:         name,
			NameTag:             name,
			NameClass:           name,
			NameFunction:        name,
			NameDecorator:       keyword,
			NameAttribute:       keyword,
			LiteralString:       literal,
			LiteralStringEscape: colour(p.Accent),
			LiteralNumber:       colour(p.Accent),
			GenericDeleted:      colour(p.Bad),
			GenericInserted:     colour(p.Good),
			GenericSubheading:   colour(p.Faint),
		}},
	}}
}

// paint returns a copied block as Glamour shows it.
func (p *painter) paint(node ast.Node, source []byte, width int) (text.Line, error) {
	if p.byWidth[width] == nil {
		options := glamour.Options{
			Styles: p.styles, WordWrap: width, PreserveNewLines: true, InlineTableLinks: true,
			HyperlinkMode: glamour.HyperlinkModeInline, ChromaFormatter: "terminal16m",
		}
		nodes := util.Prioritized(glamour.NewRenderer(options), 1000)
		p.byWidth[width] = renderer.NewRenderer(renderer.WithNodeRenderers(nodes))
	}
	document := ast.NewDocument()
	document.AppendChild(document, node)
	p.out.Reset()
	err := p.byWidth[width].Render(&p.out, source, document)
	return withoutBlankRows(text.Parse(undisguise(p.out.String()))), err
}

// withoutBlankRows drops those at both ends, and keeps the first row's indent.
func withoutBlankRows(line text.Line) text.Line {
	firstLetter := len(line.Text) - len(strings.TrimLeft(line.Text, "\n "))
	start := strings.LastIndexByte(line.Text[:firstLetter], '\n') + 1
	return line.Slice(start, len(strings.TrimRight(line.Text, "\n ")))
}

// colourable remembers which languages Chroma knows: it is slow to find out that it doesn't.
var colourable sync.Map

// canColour reports whether code is worth giving to Chroma. Without a language
// it would guess, and on very long code it takes seconds.
func canColour(language, code string) bool {
	if language == "" || len(language) > 20 || len(code) > 32<<10 {
		return false
	}
	known, asked := colourable.Load(language)
	if !asked {
		known = lexers.Get(language) != nil
		colourable.Store(language, known)
	}
	return known.(bool)
}
