package markup

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"billet/model"
)

// oneOfEach is a site with one post and one image.
type oneOfEach struct{}

func (oneOfEach) Link(address string) string {
	return map[string]string{"post:soup": "../soup/"}[address]
}
func (oneOfEach) Image(address string) string {
	return map[string]string{"cat.png": "stored.png"}[address]
}

func render(body string) string {
	made, _ := Post(model.Post{Head: model.Head{Title: "On Tea"}, Body: body}, oneOfEach{})
	return string(made)
}

func TestRendering(t *testing.T) {
	for _, c := range []struct{ body, want, never string }{
		{"# On *tea*\n\nHot.", "<p>Hot.</p>", "<h1"},
		{"# On coffee", "On coffee</h1>", "<p>"},
		{"## Été 題\n\n## Été 題", `id="été-題-1"`, "section"},
		{"## Stock {#broth}", `<h2 id="broth">Stock</h2>`, "{"},
		{"## Stock {style=\"color:red\"}", "Stock</h2>", "red"},
		{"a[^n]\n\n[^n]: The note.", `href="#fn:1"`, "[^n]"},
		{"a<br>b[^n]\n\n[^n]: The note.", `<li id="fn:1">`, "&lt;br"},
		{"|a|\n|-:|\n|<kbd>b</kbd>|", `<td align="right"><kbd>b</kbd>`, "|"},
		{"Wide.\n{: .a style=\"b\"}", "<p>Wide.</p>", "{"},
		{"`&amp;`", "<code>&amp;amp;</code>", "`"},
		{"```go,linenos\nfunc f() {}\n```\n<b>x</b>", `<span class="hl-keyword">func</span>`, "linenos"},
		{"```nosuch\n<i>\ta\n```", "&lt;i&gt;\ta", "<span"},
		{"- [x] done <b>now</b>", `checked=""`, "[x]"},
		{"> [!NOTE]\n> Mind.", `<strong class="alert">NOTE</strong>`, "[!"},
		{"<details open><summary>More</summary>Text", "</details>", "&lt;"},
		{"</div></main>text", "text", "</"},
		{"![cat](cat.png)", `src="stored.png"`, "cat.png"},
		{"![dog](dog.png)", `<span class="missing">dog</span>`, "<img"},
		{"![cat](//example.org/c.png)", `href="https://example.org/c.png"`, "<img"},
		{
			"[![badge](https://example.org/b.svg)](https://example.org/)",
			`<span class="embed">badge</span></a>`, "b.svg",
		},
		{`<iframe src="https://example.org/v"></iframe>`, `href="https://example.org/v"`, "<iframe"},
		{`<video><source src="https://example.org/v.mp4"></video>`, "▶ Video", "<source"},
		{`[soup]({{< ref "soup.md" >}})`, `href="../soup/"`, "post:"},
		{"[write](mailto:a@example.org)", `href="mailto:a@example.org"`, "missing"},
		{"[run](javascript:alert(1))", "run", "href"},
	} {
		if got := render(c.body); !strings.Contains(got, c.want) || strings.Contains(got, c.never) {
			t.Errorf("%q gave %q, want %q and no %q", c.body, got, c.want, c.never)
		}
	}
}

func TestCommentsHaveNoImagesAnchorsOrWeight(t *testing.T) {
	got := string(Comment("# Hi\n[me](https://example.org) ![x](data:image/png;base64,AAAA)"))
	if !strings.Contains(got, `rel="nofollow ugc"`) || strings.Contains(got, "<img") || strings.Contains(got, "id=") {
		t.Error(got)
	}
}

func TestExcerpt(t *testing.T) {
	for body, want := range map[string]string{
		"# Head\n\nA *b* &amp; [c](d)[^1] <!-- private -->\n\n```\ncode\n```\n\n[^1]: e": "A b & c",
		"{{< odd >}} a<br>b<script>c</script>":                                           "a b",

		// A link is defined below the opening.
		"[a][b] " + strings.Repeat("word ", 99) + "\n\n[b]: https://a.test": "a" + strings.Repeat(" word", 39) + "…",

		strings.Repeat("春", 300): strings.Repeat("春", 100) + "…",
	} {
		if got := Excerpt(body); got != want {
			t.Errorf("%q gave %q, want %q", body, got, want)
		}
	}
}

func TestNoMixOfMarkupRunsOrFetches(t *testing.T) {
	pieces := []string{
		"<script>",
		"</script>",
		"<img src=",
		"<img srcset=",
		"<a href=",
		"<iframe src=",
		"<link href=",
		"<svg>",
		"<math>",
		"<style>",
		"</style>",
		"<noembed>",
		"</noembed>",
		"&lt;/noembed&gt;",
		"<table>",
		"<form action=",
		"<input type=image src=",
		"<meta http-equiv=refresh>",
		"<p style=",
		"<base href=",
		"<object data=",
		"<!--",
		"-->",
		" onerror=x ",
		">",
		"<",
		`"`,
		"'",
		"[a](",
		"![a](",
		")",
		"[a]: ",
		"[a]",
		"# h {onclick=x}",
		"javascript:x",
		"JaVa&#9;ScRiPt:x",
		"&#106;avascript:x",
		"data:text/html,x",
		"https://example.org/x",
		"//example.org/x",
		`\\example.org`,
		"cat.png",
		"\n",
		"\n\n",
		" ",
		"```",
		"```html\n",
		`{{< figure src="`,
		`" >}}`,
		"\x00",
	}
	elements := strings.Fields(
		"html head body p a img span pre code h1 h2 table thead tbody tr td blockquote em strong br",
	)
	attributes := strings.Fields("href src alt loading class id rel title")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var body string
		for range 1 + random.IntN(12) {
			body += pieces[random.IntN(len(pieces))]
		}
		for _, made := range []string{render(body), string(Comment(body))} {
			document, err := html.Parse(strings.NewReader(made))
			if err != nil {
				t.Fatal(err)
			}
			for n := range document.Descendants() {
				safe := n.Type != html.ElementNode || slices.Contains(elements, n.Data)
				for _, a := range n.Attr {
					safe = safe && slices.Contains(attributes, a.Key) && (a.Key != "src" || a.Val == "stored.png")
					if address, err := url.Parse(a.Val); a.Key == "href" && !strings.HasPrefix(a.Val, "https://") {
						safe = safe && err == nil && address.Scheme == ""
					}
				}
				if !safe {
					t.Fatalf("%q gave %q", body, made)
				}
			}
		}
	}
}
