package postfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"billet/internal/plain"
	"billet/model"
)

// Format writes a post with YAML front matter. A post without a Status gets no draft flag.
func Format(post model.Post, dialect Dialect) []byte {
	return []byte("---\n" + matterOf(post, dialect).yaml() + "---\n" + post.Body)
}

func matterOf(post model.Post, dialect Dialect) mapping {
	tree := newMapping()
	for which := titleField; which < draftField; which++ {
		if value := valueOf(post, which); value != nil || which == titleField {
			tree.set(spellings[which][0], cmp.Or(value, textNode("")))
		}
	}
	if post.Status != "" && needsDraftFlag(post) {
		key := dialect.draftKey()
		tree.set(key, draftNode(key, true))
	}
	if extra, err := yamlTree(post.Extra, 0); err == nil {
		for i := 0; i+1 < len(extra.Content); i += 2 {
			if tree.index(extra.Content[i].Value) < 0 {
				tree.Content = append(tree.Content, extra.Content[i:i+2]...)
			}
		}
	}
	return tree
}

// valueOf returns a field as front matter, or nil if it is empty.
func valueOf(post model.Post, which field) *yaml.Node {
	switch {
	case which == dateField && !post.Date.IsZero():
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: model.FormatDate(post.Date)}
	case which == tagsField && len(post.Tags) > 0:
		return listNode(post.Tags)
	case textOf(post, which) != "":
		return textNode(textOf(post, which))
	}
	return nil
}

func textOf(post model.Post, which field) string {
	switch which {
	case titleField:
		return post.Title
	case slugField:
		return post.Slug
	case summaryField:
		return post.Summary
	case bylineField:
		return post.Byline
	case langField:
		return post.Lang
	}
	return ""
}

// needsDraftFlag is false for a scheduled post, which its date holds back.
func needsDraftFlag(post model.Post) bool { return post.Draft() && post.Status != model.Scheduled }

func (d Dialect) draftKey() string {
	if d.Jekyll {
		return "published"
	}
	return "draft"
}

func draftNode(key string, draft bool) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: strconv.FormatBool(draft == (key == "draft"))}
}

// Rewrite returns a file with the changes from was to now, and all else as it
// stood. was is the post that the file stood for, with whatever came from its name.
func Rewrite(data []byte, was, now model.Post, dialect Dialect) ([]byte, error) {
	f, err := Parse(data, dialect)
	if err != nil {
		return nil, err
	}
	p := f.parts
	p.body = now.Body
	tree, _ := p.tree() // Parse has read it
	return encodeLike(data, p.edited(tree, f.edits(tree, was, now, dialect))), nil
}

// AsDraft returns a file with the flags that hold it back in some dialects, and all else as it stood.
func AsDraft(data []byte, dialects ...Dialect) ([]byte, error) {
	f, err := Parse(data, Dialect{})
	if err != nil {
		return nil, err
	}
	tree, _ := f.parts.tree() // Parse has read it
	var edits []edit
	for _, dialect := range slices.Compact(dialects) {
		key := dialect.draftKey()
		flag := draftNode(key, true)
		old := tree.get(key)
		if old == nil || old.Tag != flag.Tag || !strings.EqualFold(old.Value, flag.Value) {
			edits = append(edits, edit{key, flag})
		}
	}
	return encodeLike(data, f.parts.edited(tree, edits)), nil
}

// edited returns the file's text with some edits made. tree is its front matter.
func (p parts) edited(tree mapping, edits []edit) string {
	if len(edits) > 0 && p.syntax == noMatter {
		newline := plain.Newline(p.body)
		p.syntax = yamlMatter
		p.opening, p.closing = "---"+newline, "---"+newline
	}
	if p.syntax != noMatter && p.body != "" && !strings.ContainsAny(p.closing, "\r\n") {
		p.closing += plain.Newline(p.opening + p.matter)
	}
	for _, e := range edits {
		e.applyTo(tree)
		p.matter = e.patch(p, tree)
	}
	// Each syntax has other ways to write a key, which a patch may have missed.
	patched, err := p.tree()
	if err != nil || canonical(patched) != canonical(tree) {
		p.matter = strings.ReplaceAll(p.syntax.write(tree), "\n", plain.Newline(p.opening+p.matter))
		if p.opening == "" { // bare JSON, whose last newline is its closing
			p.matter = strings.TrimSpace(p.matter)
		}
	}
	return p.opening + p.matter + p.closing + p.body
}

// encodeLike writes text in the encoding that a file's byte-order mark names.
func encodeLike(file []byte, text string) []byte {
	for bom, as := range map[string]encoding.Encoding{
		"\ufeff":   encoding.Nop,
		"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(file, []byte(bom)) {
			encoded, _ := as.NewEncoder().String(text) // it is valid
			return []byte(bom + encoded)
		}
	}
	return []byte(text)
}

// value returns a node as plain Go values, for the other syntaxes' encoders.
func (m mapping) value() (value any) {
	if m.Node != nil {
		_ = m.Decode(&value) // what can't be decoded is left out
	}
	return value
}

// canonical is the same text for trees that say the same.
func canonical(m mapping) string { return encodeJSON(datesAsText(m.value()), "") }

func encodeJSON(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

func (s syntax) write(tree mapping) string {
	switch s {
	case tomlMatter:
		text, _ := toml.Marshal(tree.value())
		return string(text)
	case jsonMatter:
		return encodeJSON(tree.value(), "  ") + "\n"
	}
	return tree.yaml()
}
