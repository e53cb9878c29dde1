// Package shortcode turns the template tags of Hugo, Jekyll, Zola and WordPress
// into the Markdown that they stand for.
package shortcode

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"billet/model"
)

// PostScheme starts the link that a reference to another post becomes. What
// follows is the name that the site knew it by.
const PostScheme = "post:"

// The marks around the name of a shortcode that billet doesn't know.
const (
	Open  = "‹"
	Close = "›"
)

var (
	tag = regexp.MustCompile(`(?s)\A(?:\{\{[<%](.*?)[>%]\}\}|\{%-?(.*?)-?%\}|\{\{-?(.*?)-?\}\}` +
		`|\[(/?(?:caption|wp_caption|embed|gallery|audio|video|youtube|sourcecode)\b[^\]\n]*)\])`)
	// argument is name=value or a bare value, in any of the quotes in use.
	argument = regexp.MustCompile(`(?:([\w-]+)\s*=\s*)?` +
		"(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|`([^`]*)`|([^\\s,()]+))")
	fence    = regexp.MustCompile("\\A[ \t>]*(?:[-*+] +|\\d+[.)] +)?(```+|~~~+)")
	datePart = regexp.MustCompile(`^\d{4}-\d\d-\d\d-`)
	filtered = regexp.MustCompile(`^\s*["']([^"']*)["']\s*\|\s*(?:relative_url|absolute_url|url|prepend:.*)\s*$`)
	call     = regexp.MustCompile(`(?s)^\s*\w+\(.*\)\s*$`)
)

// longest bounds a tag, so that one which never closes costs little.
const longest = 2000

// Expand returns Markdown without shortcodes, and the names of those that it
// didn't know, which become placeholders. Code is left as it is, and so is the
// number of lines, which all end in \n.
func Expand(source string) (markdown string, unknown []string) {
	source = model.Newlines(source)
	if !strings.Contains(source, "{{") && !strings.Contains(source, "{%") && !wordPress.MatchString(source) {
		return source, nil
	}
	e := expander{}
	e.out.Grow(len(source))
	for i := 0; i < len(source); {
		if i == 0 || source[i-1] == '\n' {
			e.startLine(source[i:min(len(source), i+200)])
		}
		i += e.next(source[i:min(len(source), i+longest)])
	}
	return e.out.String(), e.unknown
}

var wordPress = regexp.MustCompile(`\[(?:caption|wp_caption|embed|gallery|audio|video|youtube|sourcecode)[ \]=]`)

type expander struct {
	out     strings.Builder
	unknown []string
	// fence is what opened the block of code that we are in, and span the code span.
	fence, span string
	// raw is within a block that is shown as it is, and hidden within a comment.
	raw, hidden bool
	caption     string
}

func (e *expander) startLine(line string) {
	e.span = ""
	found := fence.FindStringSubmatch(line)
	switch {
	case found == nil || e.hidden:
	case e.fence == "":
		rest, _, _ := strings.Cut(line[len(found[0]):], "\n")
		if !strings.Contains(rest, "`") {
			e.fence = found[1]
		}
	case strings.HasPrefix(found[1], e.fence):
		e.fence = ""
	}
}

// next writes what the start of text becomes, and returns how much of it that was.
func (e *expander) next(text string) int {
	n := max(1, strings.IndexAny(text, "{[`\n"))
	switch text[0] {
	case '`':
		n = len(text) - len(strings.TrimLeft(text, "`"))
		line, _, _ := strings.Cut(text[n:], "\n")
		if e.span == text[:n] {
			e.span = ""
		} else if e.span == "" && strings.Contains(line, text[:n]) {
			e.span = text[:n]
		}
	case '{', '[':
		closed := text[0] == '[' || strings.Contains(text, "}}") || strings.Contains(text, "%}")
		if !closed {
			break
		}
		found := tag.FindStringSubmatch(text)
		isLink := found != nil && text[0] == '[' && strings.HasPrefix(text[len(found[0]):], "(")
		if found != nil && !isLink {
			made := e.expand(found)
			lostLines := strings.Count(found[0], "\n") - strings.Count(made, "\n")
			e.out.WriteString(made + strings.Repeat("\n", max(0, lostLines)))
			return len(found[0])
		}
	}
	if e.hidden {
		e.out.WriteString(strings.Repeat("\n", strings.Count(text[:n], "\n")))
	} else {
		e.out.WriteString(text[:n])
	}
	return n
}

func (e *expander) expand(found []string) string {
	whole, variable := found[0], found[3]
	inner := strings.TrimSpace(found[1] + found[2] + variable + found[4])
	name, args := parse(inner)
	inCode := e.fence != "" || e.span != ""
	switch {
	case e.hidden:
		e.hidden = name != "/comment" && name != "endcomment"
		return ""
	case strings.HasPrefix(inner, "/*") && strings.HasSuffix(inner, "*/"): // escaped, to be shown
		return strings.Replace(strings.Replace(whole, "/*", "", 1), "*/", "", 1)
	case name == "raw" || name == "endraw":
		e.raw = name == "raw"
		return ""
	case e.raw:
		return whole
	case e.fence == "highlight" && (name == "/highlight" || name == "endhighlight" || name == "/sourcecode"):
		e.fence = ""
		return "~~~~"
	case inCode:
		return whole
	case variable != "" && !call.MatchString(variable):
		return expandVariable(whole, inner)
	}
	switch name {
	case "highlight", "sourcecode":
		e.fence = "highlight"
		return "~~~~" + args.get("language", "lang", "0")
	case "ref", "relref", "post_url", "link":
		return PostScheme + Target(args.get("path", "0"))
	case "figure", "img", "image":
		caption := args.get("caption", "title")
		image := "![" + escape(cmp.Or(args.get("alt"), caption)) + "](<" + args.get("src", "path", "0") + ">)"
		if caption != "" {
			image += "<br>*" + strings.TrimSpace(caption) + "*"
		}
		return image
	case "youtube":
		id := strings.TrimPrefix(args.get("id", "0"), "=")
		if !strings.Contains(id, "://") {
			id = "https://www.youtube.com/watch?v=" + id
		}
		return "[▶ " + escape(cmp.Or(args.get("title"), "Video on YouTube")) + "](<" + id + ">)"
	case "comment":
		e.hidden = !strings.HasSuffix(inner, "/") && len(args) == 0
		return ""
	case "video", "audio":
		if source := args.get("src", "mp4", "mp3"); source != "" {
			return "[▶ " + escape(cmp.Or(args.get("title"), path.Base(source))) + "](<" + source + ">)"
		}
	case "vimeo":
		return "[▶ Video on Vimeo](<https://vimeo.com/" + args.get("id", "0") + ">)"
	case "caption", "wp_caption":
		e.caption = args.get("caption")
		return ""
	case "/caption", "/wp_caption":
		if e.caption == "" {
			return ""
		}
		return "<br>*" + e.caption + "*"
	case "embed":
		return ""
	}
	if name == "" || name[0] == '/' || strings.HasPrefix(name, "end") {
		return ""
	}
	e.unknown = append(e.unknown, name)
	return Open + escape(name) + Close
}

func expandVariable(whole, name string) string {
	if found := filtered.FindStringSubmatch(name); found != nil {
		return found[1]
	}
	name, _, _ = strings.Cut(name, " ")
	switch {
	case name == "site.url" || name == "site.baseurl":
		return ""
	case strings.HasPrefix(name, "site.") || strings.HasPrefix(name, "page."):
		return Open + name + Close // without spaces, a link around it is still a link
	}
	return whole
}

type arguments map[string]string

// parse returns a tag's name and arguments. Those without a name are numbered from "0".
func parse(inner string) (name string, args arguments) {
	end := strings.IndexAny(inner+" ", " \t\r\n(=")
	args, position := arguments{}, 0
	for _, found := range argument.FindAllStringSubmatch(inner[end:], -1) {
		key := found[1]
		if key == "" {
			key = strconv.Itoa(position)
			position++
		}
		value := strings.ReplaceAll(found[2], `\"`, `"`) + found[3] + found[4] + found[5]
		args[key] = strings.Join(strings.Fields(value), " ")
	}
	return inner[:end], args
}

func (a arguments) get(names ...string) string {
	for _, name := range names {
		if a[name] != "" {
			return a[name]
		}
	}
	return ""
}

var escape = strings.NewReplacer("[", `\[`, "]", `\]`, "*", `\*`, "_", `\_`, "<", `\<`).Replace

// Target reduces a site's reference to a post, such as /blog/2020-01-02-soup.md#stock,
// to the name that its slug was made of, and any anchor.
func Target(reference string) string {
	reference, anchor, anchored := strings.Cut(reference, "#")
	name := path.Base("/" + reference)
	if strings.HasPrefix(name, "index.") {
		name = path.Base(path.Dir("/" + reference))
	}
	for _, extension := range []string{".md", ".markdown", ".mdx", ".html"} {
		name = strings.TrimSuffix(name, extension)
	}
	name = strings.Trim(datePart.ReplaceAllString(name, ""), "/")
	name = strings.ReplaceAll(name, " ", "-")
	if anchored {
		name += "#" + anchor
	}
	return name
}
