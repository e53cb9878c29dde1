package wordpress

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestHTMLBecomesMarkdown(t *testing.T) {
	for content, want := range map[string]string{
		"Sun.\r\n\r\nRain,\nwind.": "Sun.\n\nRain,  \nwind.",
		"Sun.\r\rRain,\rwind.":     "Sun.\n\nRain,  \nwind.",

		"<h2>A</h2>\nText\n<ul>\n<li>b</li>\n\n<li>c</li>\n</ul>\nEnd": "## A\n\nText\n\n- b\n- c\n\nEnd",

		"<pre>a\n\n\tb</pre>\n\nc": "```\na\n\n\tb\n```\n\nc",
		"<!-- wp:paragraph -->\n<p>One\nline.</p>\n<!-- /wp:paragraph -->\n\n<p>b</p>": "One line.\n\nb",
		`[caption id="x"]<img src="c.png" alt="cat" /> A cat[/caption]`:                "![cat](c.png)  \n*A cat*",
		"[code lang=\"go\"]\na &lt; b\n[/code]":                                        "```go\na < b\n```",

		"[gallery columns=2]\n\nhttps://example.org/a_b_c":        "[gallery columns=2]\n\nhttps://example.org/a_b_c",
		`<iframe src="//example.org/v"></iframe>`:                 "[Embedded page](<https://example.org/v>)",
		"<table><tr><td>a</td></tr>\n<tr><td>b</td></tr></table>": "| a |\n|---|\n| b |",
	} {
		if got, err := markdown(content); err != nil || got != want+"\n" {
			t.Errorf("%q\n got %q, %v\nwant %q", content, got, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(
		`<rss><item><title>a</title><post_type>post</post_type><status>draft</status>` +
			`<encoded>[caption]<![CDATA[<img>b[/caption]<pre>c</pre>]]></encoded></item></rss>`,
	)
	f.Fuzz(func(t *testing.T, export string) {
		for item, err := range Read(strings.NewReader(export)) {
			if err == nil &&
				(!utf8.ValidString(item.Post.Body) || !item.Post.Draft() && !strings.Contains(export, "publish")) {
				t.Errorf("got %+v", item)
			}
		}
	})
}
