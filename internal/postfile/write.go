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
	if post.Status != "" && post.Draft() && post.Status != model.Scheduled {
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
	text := map[field]string{titleField: post.Title, slugField: post.Slug, summaryField: post.Summary, bylineField: post.Byline, langField: post.Lang}[which]
	switch {
	case which == dateField && !post.Date.IsZero():
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!timestamp", Value: model.FormatDate(post.Date)}
	case which == tagsField && len(post.Tags) > 0:
		return listNode(post.Tags)
	case text != "":
		return textNode(text)
	}
	return nil
}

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
		if old := tree.get(key); old == nil || old.Tag != flag.Tag || !strings.EqualFold(old.Value, flag.Value) {
			edits = append(edits, edit{key, flag})
		}
	}
	return encodeLike(data, f.parts.edited(tree, edits)), nil
}

// edited returns the file's text with some edits made. tree is its front matter.
func (p parts) edited(tree mapping, edits []edit) string {
	if len(edits) > 0 && p.syntax == noMatter {
		newline := plain.Newline(p.body)
		p.syntax, p.opening, p.closing = yamlMatter, "---"+newline, "---"+newline
	}
	if p.syntax != noMatter && p.body != "" && !strings.ContainsAny(p.closing, "\r\n") {
		p.closing += plain.Newline(p.opening + p.matter)
	}
	for _, e := range edits {
		e.applyTo(tree)
		p.matter = e.patch(p, tree)
	}
	// Each syntax has other ways to write a key, which a patch may have missed.
	if patched, err := p.tree(); err != nil || canonical(patched) != canonical(tree) {
		p.matter = plain.Splice([]string{plain.Newline(p.opening + p.matter)}, 0, 1, p.syntax.write(tree))
		if p.opening == "" { // bare JSON, whose last newline is its closing
			p.matter = strings.TrimSpace(p.matter)
		}
	}
	return p.opening + p.matter + p.closing + p.body
}

// encodeLike writes text in the encoding that a file's byte-order mark names.
func encodeLike(file []byte, text string) []byte {
	for mark, as := range map[string]encoding.Encoding{
		"\ufeff":   encoding.Nop,
		"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(file, []byte(mark)) {
			encoded, _ := as.NewEncoder().String(text) // it is valid
			return []byte(mark + encoded)
		}
	}
	return []byte(text)
}

// edit sets the key at a path, or without a value removes it.
type edit struct {
	path  string
	value *yaml.Node
}

func (f File) edits(tree mapping, was, now model.Post, dialect Dialect) (edits []edit) {
	for which := titleField; which < draftField; which++ {
		value := valueOf(now, which)
		if which == tagsField {
			edits = append(edits, f.tagEdits(tree, was, now, dialect)...)
		} else if scalar(valueOf(was, which)) != scalar(value) {
			edits = append(edits, edit{append(f.from[which], spellings[which][0])[0], value})
		}
	}
	// A date ahead keeps a post back by itself.
	hidden := func(p model.Post) bool { return p.Draft() && p.Status != model.Scheduled }
	if hidden(was) != hidden(now) {
		keys := f.from[draftField]
		if keys == nil { // a draft without a flag was one by its section or its site, which the flag overrules
			keys = []string{dialect.draftKey()}
		}
		for _, key := range keys {
			edits = append(edits, edit{key, draftNode(key, hidden(now))})
		}
	}
	before, _ := yamlTree(was.Extra, 0)
	after, _ := yamlTree(now.Extra, 0)
	if was.Extra != now.Extra && before.Node != nil && after.Node != nil {
		for _, side := range []mapping{before, after} {
			for i := 0; i < len(side.Content); i += 2 {
				key := side.Content[i].Value
				if value := after.get(key); canonical(mapping{before.get(key)}) != canonical(mapping{value}) {
					edits = append(edits, edit{key, value})
				}
			}
		}
	}
	return edits
}

// tagEdits leaves each tag under its own key, be that categories, and puts new ones with the tags.
func (f File) tagEdits(tree mapping, was, now model.Post, dialect Dialect) (edits []edit) {
	added := slices.DeleteFunc(slices.Clone(now.Tags), func(tag string) bool { return slices.Contains(was.Tags, tag) })
	keys := f.from[tagsField]
	home := slices.IndexFunc(keys, func(key string) bool { return strings.HasSuffix(key, "tags") })
	if home < 0 {
		home, keys = len(keys), append(slices.Clone(keys), "tags")
		if tree.get("taxonomies") != nil {
			keys[home] = "taxonomies.tags"
		}
	}
	for i, key := range keys {
		var old []string
		node := tree.get(key)
		if node != nil {
			old = tagsIn(node, key, dialect)
		}
		tags := slices.DeleteFunc(slices.Clone(old), func(tag string) bool {
			return !now.HasTag(tag) || slices.Contains(was.Tags, tag) && !slices.Contains(now.Tags, tag)
		})
		if i == home {
			tags = append(tags, added...)
		}
		switch list := listNode(tags); {
		case slices.Equal(tags, old):
		case len(tags) == 0:
			edits = append(edits, edit{key, nil})
		default:
			if node != nil && node.Kind == yaml.SequenceNode && len(node.Content) > 0 {
				list.Style = node.Style
			}
			edits = append(edits, edit{key, list})
		}
	}
	return edits
}

func (e edit) applyTo(tree mapping) {
	switch table, key, nested := strings.Cut(e.path, "."); {
	case e.value == nil:
		tree.remove(e.path)
	case nested && tree.get(table) != nil:
		mapping{tree.get(table)}.set(key, e.value)
	default:
		tree.set(e.path, e.value)
	}
}

// patch returns the front matter with the lines of one key replaced. tree has the edit already.
func (e edit) patch(p parts, tree mapping) string {
	top, inner, nested := strings.Cut(e.path, ".")
	entry := newMapping()
	if i := tree.index(top); i >= 0 {
		entry.Content = tree.Content[i : i+2]
		top = entry.Content[0].Value
	}
	switch p.syntax {
	case tomlMatter:
		table, key, line := "", top, ""
		if nested {
			table, key = top, inner
		}
		if e.value != nil {
			line = plain.TOMLLine(key, mapping{e.value}.value())
		}
		return plain.SetTOML(p.matter, table, key, line)
	case jsonMatter:
		return patchJSON(p.matter, top, entry)
	}
	old, _ := p.tree()
	lines := slices.Collect(strings.Lines(p.matter))
	from, to := len(lines), len(lines)
	if old.Node == nil {
		return p.matter
	}
	if i := old.index(top); i >= 0 {
		if from = min(old.Content[i].Line-1, to); i+2 < len(old.Content) {
			to = max(from, min(old.Content[i+2].Line-1, to))
		}
		for to > from+1 && plain.IsFiller(lines[to-1]) {
			to--
		}
	}
	if len(entry.Content) > 0 {
		entry.Content = []*yaml.Node{textNode(top), entry.Content[1]} // without the comments around it, which stay
	}
	return strings.TrimPrefix(plain.Splice(append([]string{p.opening}, lines...), from+1, to+1, entry.yaml()), p.opening)
}

// patchJSON replaces the value of a key that is there. Other changes are left to a fresh write.
func patchJSON(text, key string, entry mapping) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	for _, err := decoder.Token(); err == nil && decoder.More() && len(entry.Content) > 0; {
		var name json.Token
		var old json.RawMessage
		if name, err = decoder.Token(); err == nil {
			err = decoder.Decode(&old)
		}
		if end := int(decoder.InputOffset()); err == nil && name == key {
			return text[:end-len(old)] + canonical(mapping{entry.Content[1]}) + text[end:]
		}
	}
	return text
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
