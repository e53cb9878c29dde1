package wordpress

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"billet/internal/fromhtml"
	"billet/model"
)

var (
	caption = regexp.MustCompile(`(?s)\[(?:wp_)?caption([^\]]*)\]\s*` +
		`((?:<a\b[^>]*>\s*)?<img\b[^>]*>(?:\s*</a>)?)(.*?)\[/(?:wp_)?caption\]`)
	captionAttribute = regexp.MustCompile(`caption="([^"]*)"`)
	sourceCode       = regexp.MustCompile(`(?s)\[(?:sourcecode|code)\b(?:[^\]]*?lang(?:uage)?=["']?(\w+))?[^\]]*\]` +
		`(.*?)\[/(?:sourcecode|code)\]`)
	// verbatim matches the HTML whose line endings mean neither a paragraph nor a break.
	verbatim = regexp.MustCompile(`(?is)<pre\b.*?</pre>|<script\b.*?</script>|<style\b.*?</style>` +
		`|<!--.*?-->|<[a-z][^<>]*\n[^<>]*>`)
	blockTag = `</?(?i:address|article|aside|blockquote|caption|col|colgroup|dd|details|div|dl|dt|figcaption|figure` +
		`|footer|form|h[1-6]|header|hr|li|ol|p|section|summary|table|tbody|td|tfoot|th|thead|tr|ul)\b[^<>]*>`
	besideTags = regexp.MustCompile(`\s*(` + blockTag + `)\s*|(<br\s*/?>)[ \t]*\n?`)
	blankLine  = regexp.MustCompile(`\n\s*\n`)
	// placeholder stands for a piece of verbatim HTML, by its number.
	placeholder = regexp.MustCompile("\x00\\d+\x00")
	// The converter escapes these, which would hide them from package shortcode.
	escapedShortcode = regexp.MustCompile(`\\\[(/?(?:embed|gallery|audio|video|youtube)\b[^\]\n]*?)\\?\]`)
	bareAddress      = regexp.MustCompile(`(?m)(?:^|\[embed\])https?://\S+`)
)

// markdown converts a post's HTML, from the classic or the block editor.
func markdown(content string) (string, error) {
	content = model.Newlines(content)
	content = sourceCode.ReplaceAllStringFunc(content, func(whole string) string {
		part := sourceCode.FindStringSubmatch(whole)
		code := html.UnescapeString(strings.Trim(part[2], "\n"))
		return `<pre><code class="language-` + part[1] + `">` + html.EscapeString(code) + "</code></pre>"
	})
	content = caption.ReplaceAllStringFunc(content, func(whole string) string {
		part := caption.FindStringSubmatch(whole)
		if attribute := captionAttribute.FindStringSubmatch(part[1]); attribute != nil {
			part[3] = attribute[1]
		}
		return "<p>" + part[2] + "<br><em>" + strings.TrimSpace(part[3]) + "</em></p>"
	})
	if !strings.Contains(content, "<!-- wp:") {
		content = paragraphs(content)
	}
	converted, err := fromhtml.Markdown(content)
	converted = escapedShortcode.ReplaceAllString(converted, "[$1]")
	converted = bareAddress.ReplaceAllStringFunc(converted, func(address string) string {
		return strings.ReplaceAll(address, `\`, "")
	})
	if converted != "" {
		converted += "\n"
	}
	return converted, err
}

// paragraphs spells out what the classic editor leaves to the page: a blank
// line parts paragraphs, and any other line ending is a break.
func paragraphs(content string) string {
	var kept []string
	content = verbatim.ReplaceAllStringFunc(content, func(whole string) string {
		kept = append(kept, whole)
		return fmt.Sprintf("\x00%d\x00", len(kept)-1)
	})
	content = besideTags.ReplaceAllString(strings.TrimSpace(content), "$1$2")
	content = strings.ReplaceAll(blankLine.ReplaceAllString(content, "<p>"), "\n", "<br>")
	return placeholder.ReplaceAllStringFunc(content, func(found string) string {
		i, err := strconv.Atoi(strings.Trim(found, "\x00"))
		if err != nil || i >= len(kept) {
			return ""
		}
		return kept[i]
	})
}
