// Package fromhtml turns HTML into Markdown.
package fromhtml

import (
	"cmp"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

var shared = sync.OnceValue(func() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	))
	for _, tag := range []string{"iframe", "video", "audio", "embed"} {
		c.Register.RendererFor(tag, converter.TagTypeBlock, embedded, converter.PriorityEarly)
	}
	for _, tag := range []string{"strong", "b", "em", "i"} {
		c.Register.RendererFor(tag, converter.TagTypeInline, emphasisAsHTML, converter.PriorityEarly)
	}
	c.Register.RendererFor("img", converter.TagTypeInline, withoutSource, converter.PriorityEarly)
	return c
})

// withoutSource keeps the description of an image that has nothing else.
func withoutSource(_ converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	if dom.GetAttributeOr(n, "src", "") != "" {
		return converter.RenderTryNext
	}
	alt := strings.NewReplacer("[", "(", "]", ")", "\n", " ").Replace(dom.GetAttributeOr(n, "alt", ""))
	_, _ = w.WriteString("![" + alt + "]()")
	return converter.RenderSuccess
}

// embedded keeps as a link what Markdown can't embed.
func embedded(_ converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	address := dom.GetAttributeOr(n, "src", "")
	source := dom.FindFirstNode(n, func(n *html.Node) bool { return dom.NodeName(n) == "source" })
	if source != nil {
		address = cmp.Or(address, dom.GetAttributeOr(source, "src", ""))
	}
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	if address != "" && !strings.ContainsAny(address, "<>\n") {
		kind := strings.Replace(dom.NodeName(n), "iframe", "page", 1)
		_, _ = w.WriteString("\n\n[Embedded " + kind + "](<" + address + ">)\n\n")
	}
	return converter.RenderSuccess
}

// Markdown converts a piece of HTML.
func Markdown(fragment string) (string, error) { return shared().ConvertString(fragment) }
