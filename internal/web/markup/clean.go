package markup

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// policy is all that may reach a page.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(strings.Fields(`abbr b bdi blockquote br caption cite code dd del details dfn div dl dt em
		figcaption figure h1 h2 h3 h4 h5 h6 hr i ins kbd li mark ol p pre q rp rt ruby s samp small span strike
		strong sub summary sup table tbody td tfoot th thead tr tt u ul var wbr address`)...)
	p.AllowNoAttrs().OnElements("a", "address", "kbd")
	p.AllowAttrs("id", "title", "lang", "dir").Globally()
	ownClasses := regexp.MustCompile(`^(hl-[a-z]+|footnotes|footnote-[a-z]+|embed|missing|alert)$`)
	p.AllowAttrs("class").Matching(ownClasses).Globally()
	p.AllowAttrs("href", "name").OnElements("a")
	p.AllowAttrs("rel").Matching(regexp.MustCompile(`^nofollow ugc$`)).OnElements("a")
	p.AllowAttrs("src", "alt", "width", "height", "loading").OnElements("img")
	p.AllowAttrs("align", "colspan", "rowspan").OnElements("td", "th")
	p.AllowAttrs("start", "reversed").OnElements("ol")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("type", "checked", "disabled").OnElements("input")
	p.AllowRelativeURLs(true)
	p.AllowURLSchemes(linkSchemes...)
	p.AllowURLSchemes("data") // for images; cleaner has already taken it off any link that a user wrote
	return p
})

var linkSchemes = []string{"https", "http", "mailto", "tel", "ftp", "irc", "xmpp"}

// cleaner points links and images at the site's own pages and files, and makes
// links of whatever a browser would fetch from elsewhere.
type cleaner struct {
	Resolver
	comment bool
}

func (c cleaner) clean(made string) string {
	// Parsing also closes what was left open, so that text can't break the page around it.
	body := element(atom.Div)
	nodes, err := html.ParseFragment(strings.NewReader(made), body)
	if err != nil { // it is nested too deeply
		return "<pre>" + html.EscapeString(made) + "</pre>"
	}
	for _, node := range nodes {
		body.AppendChild(node)
	}
	c.visit(body, false)
	var out strings.Builder
	for node := range body.ChildNodes() {
		_ = html.Render(&out, node) // writing to a strings.Builder can't fail
	}
	return policy().Sanitize(out.String())
}

func (c cleaner) visit(parent *html.Node, linked bool) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		if c.comment { // or its ids could hijack links to the post's own anchors
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "id" || a.Key == "name" })
		}
		switch n.DataAtom {
		case atom.A:
			c.link(n)
		case atom.Img:
			c.image(n, linked)
		case atom.Iframe, atom.Video, atom.Audio, atom.Embed, atom.Object:
			embed(n, linked)
		case atom.Blockquote:
			alert(n)
		case atom.Input:
			if get(n, "type") != "checkbox" {
				parent.RemoveChild(n)
			}
			set(n, "disabled", "")
		case atom.Script, atom.Style, atom.Svg, atom.Template, atom.Noscript, atom.Noembed, atom.Noframes,
			atom.Textarea, atom.Select, atom.Plaintext, atom.Xmp:
			parent.RemoveChild(n)
			continue
		}
		c.visit(n, linked || n.DataAtom == atom.A)
	}
}

func (c cleaner) link(n *html.Node) {
	address := get(n, "href")
	scheme, _, _ := strings.Cut(address, ":")
	if outside, ok := remote(address); ok {
		address = outside
	} else if address != "" && address[0] != '#' && !slices.Contains(linkSchemes, strings.ToLower(scheme)) {
		address = c.Link(address)
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" })
	if address != "" {
		set(n, "href", strings.ReplaceAll(address, " ", "%20"))
	}
	if c.comment {
		set(n, "rel", "nofollow ugc")
	}
}

func (c cleaner) image(n *html.Node, linked bool) {
	address, label := get(n, "src"), cmp.Or(get(n, "alt"), get(n, "title"))
	if _, outside := remote(address); outside {
		standIn(n, address, cmp.Or(label, "Image"), linked)
		return
	}
	if c.comment || !strings.HasPrefix(address, "data:image/") {
		address = c.Image(address)
	}
	if address == "" {
		become(n, atom.Span, "missing", cmp.Or(label, "Image"))
		return
	}
	set(n, "src", address)
	set(n, "loading", "lazy")
}

func embed(n *html.Node, linked bool) {
	address := cmp.Or(get(n, "src"), get(n, "data"))
	for source := range n.Descendants() {
		address = cmp.Or(address, get(source, "src"))
	}
	address = strings.Replace(address, "youtube.com/embed/", "youtu.be/", 1)
	kind := "Embedded page"
	switch n.DataAtom {
	case atom.Video:
		kind = "Video"
	case atom.Audio:
		kind = "Audio"
	}
	standIn(n, address, "▶ "+cmp.Or(get(n, "title"), kind), linked)
}

// standIn replaces an element with a link to what it would have fetched.
func standIn(n *html.Node, address, label string, linked bool) {
	address, outside := remote(address)
	parsed, err := url.Parse(address)
	switch {
	case !outside || err != nil:
		become(n, atom.Span, "missing", label)
	case linked:
		become(n, atom.Span, "embed", label)
	default:
		become(n, atom.A, "embed", label+" · "+parsed.Hostname())
		set(n, "href", address)
		set(n, "rel", "nofollow ugc")
	}
}

// remote reports whether an address is on another site, and returns it whole.
func remote(address string) (string, bool) {
	if strings.HasPrefix(address, "//") {
		address = "https:" + address
	}
	return address, isWeb(strings.ToLower(address))
}

// alertMark starts the first line of a quote that is a notice, as in [!NOTE].
const alertMark = "[!"

func alert(quote *html.Node) {
	for n := range quote.Descendants() {
		if n.Type != html.TextNode || strings.TrimSpace(n.Data) == "" {
			continue
		}
		rest, marked := strings.CutPrefix(n.Data, alertMark)
		kind, rest, closed := strings.Cut(rest, "]")
		if marked && closed && n.Parent.DataAtom == atom.P {
			label := &html.Node{}
			become(label, atom.Strong, "alert", kind)
			n.Parent.InsertBefore(label, n)
			n.Data = rest
		}
		return
	}
}

func element(name atom.Atom) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String()}
}

// become makes n another element, which holds only text.
func become(n *html.Node, name atom.Atom, class, text string) {
	n.Type, n.DataAtom, n.Data = html.ElementNode, name, name.String()
	n.Attr = []html.Attribute{{Key: "class", Val: class}}
	n.FirstChild, n.LastChild = nil, nil
	n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

func get(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func set(n *html.Node, key, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}
