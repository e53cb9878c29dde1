// Package markup turns what people wrote into HTML that runs nothing and
// fetches nothing from outside.
package markup

import (
	"bufio"
	"cmp"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"billet/internal/bounded"
	"billet/internal/shortcode"
	"billet/model"
)

// Resolver says where the addresses lead that name no other site.
// It returns "" for one that leads nowhere.
type Resolver interface {
	Link(address string) string
	Image(address string) string
}

func newMarkdown(options ...renderer.Option) goldmark.Markdown {
	return goldmark.New(
		bounded.Parsing(),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.Linkify, extension.TaskList,
			extension.Footnote, extension.DefinitionList,
		),
		goldmark.WithParserOptions(parser.WithAutoHeadingID(), parser.WithHeadingAttribute(),
			parser.WithParagraphTransformers(util.Prioritized(unstyler{}, 0))),
		// What this lets through is for clean to judge.
		goldmark.WithRendererOptions(append(options, html.WithUnsafe())...),
	)
}

var (
	plain       = sync.OnceValue(func() goldmark.Markdown { return newMarkdown() })
	highlighted = sync.OnceValue(func() goldmark.Markdown {
		return newMarkdown(renderer.WithNodeRenderers(util.Prioritized(highlighter{}, 0)))
	})
)

// Post returns a post's body, and the names of the shortcodes in it that billet doesn't know.
func Post(post model.Post, r Resolver) (body template.HTML, unknown []string) {
	expanded, unknown := shortcode.Expand(post.Body)
	made, harmless := convert(highlighted(), expanded, post.Title)
	if !harmless {
		made = cleaner{Resolver: r}.clean(made)
	}
	return template.HTML(made), unknown
}

// Comment returns a comment's text. It has no images, and its links are nofollow.
func Comment(source string) template.HTML {
	made, _ := convert(plain(), source, "")
	return template.HTML(cleaner{Resolver: nowhere{}, comment: true}.clean(made))
}

type nowhere struct{}

func (nowhere) Link(string) string  { return "" }
func (nowhere) Image(string) string { return "" }

// convert returns HTML without a first heading that repeats the title, and
// whether it can do without cleaning, which costs more than making it.
func convert(markdown goldmark.Markdown, written, title string) (made string, harmless bool) {
	source := []byte(written)
	withAnchors := parser.WithContext(parser.NewContext(parser.WithIDs(anchors{})))
	document := markdown.Parser().Parse(text.NewReader(source), withAnchors)
	first, isHeading := document.FirstChild().(*ast.Heading)
	if isHeading && title != "" && wording(string(first.Lines().Value(source))) == wording(title) {
		document.RemoveChild(document, first)
	}
	harmless = !strings.Contains(written, alertMark)
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		harmless = harmless && (!entering || isHarmless(node, source))
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	out.Grow(2 * len(source))
	_ = markdown.Renderer().Render(bufio.NewWriterSize(&out, 512), source, document) // a strings.Builder can't fail
	return out.String(), harmless
}

// wording is text less its case, spacing and emphasis.
func wording(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("*_`\\", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func isHarmless(node ast.Node, source []byte) bool {
	switch n := node.(type) {
	case *ast.RawHTML, *ast.HTMLBlock, *ast.Image:
		return false
	case *ast.Link:
		return isWeb(string(n.Destination))
	case *ast.AutoLink:
		return isWeb(string(n.URL(source)))
	case *ast.Heading:
		return len(n.Attributes()) <= 1 // its id
	}
	return true
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// styling is a line such as {.wide} or {: width="9"}, with which Hugo and Jekyll style the block above.
var styling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\{:?(?:\s*(?:[.#][\w-]+|[\w-]+="[^"]*"))+\s*\}\s*$`)
})

// unstyler drops such a line from the end of a paragraph.
type unstyler struct{}

func (unstyler) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	if n := lines.Len() - 1; n > 0 {
		last := lines.At(n)
		if styling().Match(last.Value(reader.Source())) {
			lines.SetSliced(0, n)
		}
	}
}

// anchors names headings as GitHub and Hugo do, so that links to them still work.
type anchors map[string]int

func (a anchors) Generate(heading []byte, _ ast.NodeKind) []byte {
	id := cmp.Or(strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, string(heading)), "section")
	a[id]++
	if a[id] > 1 {
		id += "-" + strconv.Itoa(a[id]-1)
	}
	return []byte(id)
}

func (a anchors) Put(id []byte) { a[string(id)]++ }
