package markdown

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"billet/ui/text"
	"billet/ui/theme"
)

func render(t interface{ Fatal(...any) }, body string, width int) Page {
	page, err := Render(context.Background(), body, Options{Theme: theme.Dark, Width: width})
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func plain(page Page) string {
	var rows []string
	for _, row := range page.Rows {
		rows = append(rows, strings.TrimRight(row.Text, " "))
	}
	return strings.Join(rows, "\n")
}

func TestRender(t *testing.T) {
	for body, want := range map[string]string{
		"Tea[^a].\n\n[^a]: Hot.":                               "Tea[1].\n\n────────────\n\n[1] Hot.",
		"a<br>b  \nc\nd":                                       "a\nb\nc d",
		`<img alt="cat"> ![dog](d.png)`:                        "[Image: cat] [Image: dog]",
		`<img alt="cat" src="c.png">`:                          "[Image: cat]",
		`<img alt="cat">`:                                      "[Image: cat]",
		"`&amp;` &amp;amp; \\&amp; `\\*`":                      `&amp; &amp; &amp; \*`,
		"[`a\\*b`](x)":                                         `a\*b`,
		"&#27;[2J \x1b[2J `\x1b`":                              "␛[2J ␛[2J ␛",
		"```\n\tx\x1b[2J\n```":                                 "      x␛[2J",
		"```go\n\tx := `\\*&lt;`\n```":                         "      x := `\\*&lt;`",
		"- one two three four five six seven\n  1. b\n- [x] c": "• one two three four five six\n  seven\n  1. b\n[x] c",
		"> a\n>\n> b\n\nc":                                     "│ a\n│\n│ b\n\nc",
		"日本\n語\r\n\r\nx":                                       "日本語\n\nx",
		"| a | b |\n|---|--:|\n| `\\*` | 2 |":                  " a     │    b\n───────┼──────\n \\*    │    2",
		"<div>\n<h2>Hi</h2><script>x</script>\n</div>":         "Hi",
		"[a][r]\n\n[r]: http://x\n\nb":                         "a\n\nb",
	} {
		if got := plain(render(t, body, 30)); got != want {
			t.Errorf("%q\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestEveryRowOfALinkLeadsToAllOfIt(t *testing.T) {
	url := "https://example.org/?a=1&b=" + strings.Repeat("x", 83)
	rows := render(t, url, 40).Strings(0, 10)
	for _, row := range rows {
		if !strings.Contains(row, ";"+url+"\a") || len(rows) != 3 {
			t.Errorf("got %q", row)
		}
	}
	if row := render(t, "[a](file:///etc/passwd)", 40).Strings(0, 1)[0]; strings.Contains(row, "passwd") {
		t.Errorf("a local file is linked: %q", row)
	}
}

var pieces = rapid.SampledFrom([]string{
	"word ",
	"春夏秋冬",
	"\n",
	"\n\n",
	"# ",
	"> ",
	"- ",
	"1. ",
	"[ ] ",
	"    ",
	"\t",
	"*",
	"**",
	"~~",
	"`",
	"```go\n",
	"---\n",
	"| a | b |\n|-|-|\n",
	"|",
	"[",
	"](http://x/\x1b\a)",
	"![",
	"[^1]",
	"[^1]: ",
	": ",
	"<br>",
	"<div>",
	"<a href='\x1b]'>",
	"&#27;",
	"&#x9b;",
	"\x1b[2J",
	"\u009b",
	"\\",
	"{{< x >}}",
	"a@b.cd",
})

func TestAnyPostIsOnlyTextAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "body"), ""), rapid.IntRange(4, 60).Draw(t, "width")
		for _, row := range render(t, body, width).Rows {
			if strings.ContainsFunc(row.Text, unicode.IsControl) || text.Width(row.Text) > width ||
				text.Parse(row.String()).Text != row.Text {
				t.Fatalf("got the row %q", row.String())
			}
		}
	})
}

func TestALongPostRendersTheSameInParts(t *testing.T) {
	body := strings.Repeat("## Part\n\nSome *text* with [a link](http://x) to wrap around.\n\n- a\n- b\n\n", 400)
	o := Options{Theme: theme.Dark, Width: 30}
	page := render(t, body, 30)
	opening := Opening(body, 40, o)
	if len(opening.Rows) < 40 || !reflect.DeepEqual(opening.Rows, page.Rows[:len(opening.Rows)]) {
		t.Errorf("the opening differs:\n%s", plain(opening))
	}
	if !reflect.DeepEqual(Opening(body, len(body), o), page) {
		t.Error("the page differs from one rendered block by block")
	}
}

func TestAPlaceIsKeptAcrossWidths(t *testing.T) {
	body := "Intro.\n\n" + strings.Repeat("filler ", 100) + "needle " + strings.Repeat("filler ", 100)
	narrow, wide := render(t, body, 7), render(t, body, 100)
	for _, row := range narrow.Rows {
		if got := wide.Rows[wide.RowAt(row.Position)].Text; row.Text == "needle" && !strings.Contains(got, "needle") {
			t.Errorf("got %q", got)
		}
	}
}
