package markdown

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	gtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	xhtml "golang.org/x/net/html"

	"billet/ui/text"
)

// Glamour decodes entities and backslash escapes, even in code and sometimes twice,
// and lets escape sequences through. So it is given a copy of each block that is
// already decoded and cleaned. In the copy, & and \ are disguised as two code points
// that text.Clean removes from all other text.
var (
	disguise   = strings.NewReplacer("&", "\ufdd0", `\`, "\ufdd1").Replace
	undisguise = strings.NewReplacer("\ufdd0", "&", "\ufdd1", `\`).Replace
)

// Link is a link in a post.
type Link struct{ Text, URL string }

// copier makes the copy of one block.
type copier struct {
	from, to []byte
	links    []Link
	// lineBreak is what a <br> becomes.
	lineBreak string
}

func (c *copier) segment(safe string) gtext.Segment {
	c.to = append(c.to, safe...)
	return gtext.NewSegment(len(c.to)-len(safe), len(c.to))
}

func (c *copier) text(parent ast.Node, words string) {
	parent.AppendChild(parent, ast.NewTextSegment(c.segment(disguise(text.Clean(words)))))
}

var escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w{1,32};`)

func unescape(written []byte) string {
	if !strings.ContainsAny(string(written), `\&`) {
		return string(written)
	}
	return escapeOrEntity.ReplaceAllStringFunc(string(written), func(found string) string {
		if found[0] == '\\' {
			return found[1:]
		}
		return html.UnescapeString(found)
	})
}

// inlines copies the children of a node.
func (c *copier) inlines(to, from ast.Node) ast.Node {
	for node := from.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			c.text(to, unescape(n.Value(c.from)))
			if n.HardLineBreak() {
				c.breakLine(to)
			} else if n.SoftLineBreak() && !joinsUnspaced(n, c.from) {
				c.text(to, " ")
			}
		case *ast.CodeSpan:
			code := ast.NewCodeSpan()
			c.text(code, plainText(n, c.from))
			to.AppendChild(to, code)
		case *ast.Emphasis:
			to.AppendChild(to, c.inlines(ast.NewEmphasis(n.Level), n))
		case *east.Strikethrough:
			to.AppendChild(to, c.inlines(east.NewStrikethrough(), n))
		case *ast.Link:
			c.link(to, c.inlines(ast.NewLink(), n), plainText(n, c.from), unescape(n.Destination))
		case *ast.AutoLink:
			address := string(n.URL(c.from))
			if n.AutoLinkType == ast.AutoLinkEmail {
				address = "mailto:" + strings.TrimPrefix(address, "mailto:")
			}
			c.label(to, string(n.Label(c.from)), address)
		case *ast.Image:
			c.image(to, plainText(n, c.from), unescape(n.Destination))
		case *ast.RawHTML:
			c.tag(to, string(n.Segments.Value(c.from)))
		case *east.FootnoteLink:
			c.label(to, footnoteMark(n.Index), "#"+footnoteAnchor(n.Index))
		}
	}
	return to
}

func (c *copier) breakLine(parent ast.Node) {
	parent.AppendChild(parent, ast.NewTextSegment(c.segment(c.lineBreak)))
}

// joinsUnspaced reports whether a line ends between two characters of Japanese or Chinese.
func joinsUnspaced(n *ast.Text, source []byte) bool {
	next, ok := n.NextSibling().(*ast.Text)
	if !ok || n.Segment.Len() <= 0 || next.Segment.Len() <= 0 {
		return false
	}
	before := util.ToRune(source, n.Segment.Stop-1)
	after := util.ToRune(source, next.Segment.Start)
	return util.IsEastAsianWideRune(before) && util.IsEastAsianWideRune(after)
}

// link adds a link, which Glamour is given by its number: an address could hold anything.
func (c *copier) link(parent, link ast.Node, words, address string) {
	c.links = append(c.links, Link{text.Clean(words), text.Clean(address)})
	link.(*ast.Link).Destination = fmt.Appendf(nil, "link:%d", len(c.links)-1)
	parent.AppendChild(parent, link)
}

func (c *copier) label(parent ast.Node, words, address string) {
	link := ast.NewLink()
	c.text(link, words)
	c.link(parent, link, words, address)
}

func (c *copier) image(parent ast.Node, alt, address string) {
	words := strings.TrimSuffix("Image: "+strings.TrimSpace(alt), ": ")
	if parent.Kind() == ast.KindLink {
		c.text(parent, "["+words+"]")
	} else {
		c.label(parent, "["+words+"]", address)
	}
}

// tag copies the inline HTML tags that show something by themselves: breaks and images.
func (c *copier) tag(parent ast.Node, written string) {
	tokens := xhtml.NewTokenizer(strings.NewReader(written))
	tokens.Next()
	tag := tokens.Token()
	attributes := map[string]string{}
	for _, attribute := range tag.Attr {
		attributes[attribute.Key] = attribute.Val
	}
	switch tag.Data {
	case "br":
		c.breakLine(parent)
	case "img":
		c.image(parent, attributes["alt"], attributes["src"])
	}
}

// plainText returns the words within a node.
func plainText(parent ast.Node, source []byte) string {
	var words strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		n, ok := node.(*ast.Text)
		switch {
		case !ok:
			words.WriteString(plainText(node, source))
		case n.IsRaw():
			words.Write(n.Value(source))
		case n.SoftLineBreak():
			words.WriteString(unescape(n.Value(source)) + " ")
		default:
			words.WriteString(unescape(n.Value(source)))
		}
	}
	return words.String()
}

func (c *copier) table(from *east.Table) ast.Node {
	c.lineBreak = " "
	table := east.NewTable()
	table.Alignments = from.Alignments
	for row := from.FirstChild(); row != nil; row = row.NextSibling() {
		var copied ast.Node = east.NewTableRow(from.Alignments)
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			content := east.NewTableCell()
			if row.Kind() == east.KindTableHeader {
				content.AppendChild(content, c.inlines(ast.NewEmphasis(2), cell))
			} else {
				c.inlines(content, cell)
			}
			copied.AppendChild(copied, content)
		}
		if row.Kind() == east.KindTableHeader {
			copied = east.NewTableHeader(copied.(*east.TableRow))
		}
		table.AppendChild(table, copied)
	}
	return table
}

func (c *copier) code(language, code string) ast.Node {
	block := ast.NewFencedCodeBlock(ast.NewTextSegment(c.segment(language)))
	block.Lines().Append(c.segment(code))
	return block
}

func footnoteAnchor(index int) string { return fmt.Sprintf("fn:%d", index) }
