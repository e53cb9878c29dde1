package markup

import (
	"strings"

	"golang.org/x/net/html"

	"billet/internal/shortcode"
	"billet/model"
)

const excerptChars = 200

// Excerpt returns the opening of some Markdown, as plain text.
func Excerpt(source string) string {
	// The first paragraphs will do, unless they are few words or lean on a link defined below.
	if opening, _, cut := strings.Cut(source[min(len(source), 2*excerptChars):], "\n\n"); cut {
		text := Prose(source[:2*excerptChars+len(opening)])
		if len(text) > excerptChars/2 && !strings.Contains(text, "[") {
			return shorten(text)
		}
	}
	return shorten(Prose(source))
}

// Prose returns the text of the first paragraphs and lists, on one line.
func Prose(source string) string {
	expanded, unknown := shortcode.Expand(source)
	made, _ := convert(plain(), expanded, "")
	made, _, _ = strings.Cut(made, `<div class="footnotes"`)
	var text strings.Builder
	skipping := ""
	for tokens := html.NewTokenizer(strings.NewReader(made)); text.Len() < 5*excerptChars; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			break
		}
		if kind == html.TextToken && skipping == "" {
			text.Write(tokens.Text())
		}
		name, _ := tokens.TagName()
		switch string(name) {
		case "br":
			text.WriteByte(' ')
		case "h1", "h2", "h3", "h4", "h5", "h6", "pre", "table", "sup", "figure",
			"script", "style", "svg", "iframe", "video", "audio", "template", "noscript":
			if kind == html.StartTagToken && skipping == "" {
				skipping = string(name)
			} else if kind == html.EndTagToken && skipping == string(name) {
				skipping = ""
			}
		}
	}
	words := text.String()
	for _, name := range unknown {
		words = strings.ReplaceAll(words, shortcode.Open+name+shortcode.Close, "")
	}
	return strings.Join(strings.Fields(words), " ")
}

func shorten(text string) string {
	room := excerptChars
	for i, r := range text {
		room--
		if model.Unspaced(r) {
			room-- // these are twice as wide
		}
		if room < 0 {
			if space := strings.LastIndexByte(text[:i], ' '); space > i*3/4 {
				i = space
			}
			return strings.TrimRight(text[:i], ".,;:") + "…"
		}
	}
	return text
}
