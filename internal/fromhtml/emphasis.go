package fromhtml

import (
	"unicode"
	"unicode/utf8"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
)

// emphasisAsHTML keeps emphasis as HTML where Markdown would show its asterisks:
// between a letter outside and punctuation inside, as in **Note:**text.
func emphasisAsHTML(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	clash := func(outside, inside rune) bool {
		inWord := unicode.IsLetter(outside) || unicode.IsNumber(outside)
		return inWord && (unicode.IsPunct(inside) || unicode.IsSymbol(inside))
	}
	first, last := utf8.DecodeRuneInString, utf8.DecodeLastRuneInString
	atStart := clash(edge(n.PrevSibling, last), edge(n.FirstChild, first))
	atEnd := clash(edge(n.NextSibling, first), edge(n.LastChild, last))
	if !atStart && !atEnd {
		return converter.RenderTryNext
	}
	_, _ = w.WriteString("<" + n.Data + ">")
	ctx.RenderChildNodes(ctx, w, n)
	_, _ = w.WriteString("</" + n.Data + ">")
	return converter.RenderSuccess
}

// edge returns the character at one end of a node. An element's Markdown has punctuation at both.
func edge(n *html.Node, decode func(string) (rune, int)) rune {
	switch {
	case n == nil:
		return ' '
	case n.Type != html.TextNode:
		return '['
	}
	r, _ := decode(n.Data)
	return r
}
