// Package refs finds the local images that a post refers to.
package refs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"billet/internal/bounded"
	"billet/internal/shortcode"
	"billet/model"
)

var extensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif"}

var scheme = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`)

// Of returns the Ref of the attachment that an address means, if it is that of
// a local image: the address as it was written, less any query or anchor.
func Of(address string) (ref string, ok bool) {
	ref = strings.TrimSpace(address)
	if end := strings.IndexAny(ref, "?#"); end >= 0 {
		ref = ref[:end]
	}
	return ref, IsImage(ref) && !scheme.MatchString(ref)
}

// IsImage goes by a file's name.
func IsImage(name string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(name))) }

var (
	// attribute finds addresses in HTML and in the arguments of shortcodes.
	attribute = regexp.MustCompile(`=\s*(?:"([^"\n]+)"|'([^'\n]+)')`)
	tags      = regexp.MustCompile(`\{\{[^{}]*\}\}`)
	// value finds them in YAML.
	value    = regexp.MustCompile(`(?m)(?:: |- )["']?([^"'\s][^"'\n]*?)["']?$`)
	markdown = sync.OnceValue(func() goldmark.Markdown { return goldmark.New(bounded.Parsing()) })
)

// In returns the refs in a post's text and front matter, each once.
func In(post model.Post) (refs []string) {
	add := func(address string) {
		if ref, ok := Of(address); ok && !slices.Contains(refs, ref) && post.Mentions(ref) {
			refs = append(refs, ref)
		}
	}
	addAll := func(pattern *regexp.Regexp, within string) {
		for _, found := range pattern.FindAllStringSubmatch(within, -1) {
			add(strings.Join(found[1:], ""))
		}
	}
	if mayHaveImage(post.Extra) {
		addAll(value, post.Extra)
	}
	if !mayHaveImage(post.Body) {
		return refs
	}
	expanded, _ := shortcode.Expand(post.Body)
	source := []byte(expanded)
	document := markdown().Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *ast.Image:
			add(string(n.Destination))
		case *ast.Link:
			add(string(n.Destination))
		case *ast.RawHTML:
			addAll(attribute, string(n.Segments.Value(source)))
		case *ast.HTMLBlock:
			addAll(attribute, string(n.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	for _, tag := range tags.FindAllString(post.Body, -1) {
		// A tag in code, or an escaped one, is only an example.
		if !strings.Contains(expanded, tag) && !strings.Contains(tag, "/*") {
			addAll(attribute, tag)
		}
	}
	return refs
}

// Possible reports, quickly, whether a post can refer to an image at all.
func Possible(post model.Post) bool { return mayHaveImage(post.Body) || mayHaveImage(post.Extra) }

// mayHaveImage spares most posts from being parsed.
func mayHaveImage(text string) bool {
	for {
		dot := strings.IndexByte(text, '.')
		if dot < 0 {
			return false
		}
		text = text[dot:]
		for _, extension := range extensions {
			if len(text) >= len(extension) && strings.EqualFold(text[:len(extension)], extension) {
				return true
			}
		}
		text = text[1:]
	}
}
