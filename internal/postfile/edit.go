package postfile

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"billet/internal/plain"
	"billet/model"
)

// edit sets the key at a path, or without a value removes it.
type edit struct {
	path  string
	value *yaml.Node
}

// edits returns what turns the front matter of was into that of now.
func (f File) edits(tree mapping, was, now model.Post, dialect Dialect) []edit {
	var edits []edit
	for which := titleField; which < draftField; which++ {
		value := valueOf(now, which)
		if which == tagsField {
			edits = append(edits, f.tagEdits(tree, was, now, dialect)...)
		} else if scalar(valueOf(was, which)) != scalar(value) {
			edits = append(edits, edit{f.keyOf(which), value})
		}
	}
	return slices.Concat(edits, f.draftEdits(was, now, dialect), extraEdits(was.Extra, now.Extra))
}

// keyOf returns the file's own spelling of a field, or else billet's.
func (f File) keyOf(which field) string {
	if keys := f.from[which]; len(keys) > 0 {
		return keys[0]
	}
	return spellings[which][0]
}

func (f File) draftEdits(was, now model.Post, dialect Dialect) (edits []edit) {
	if needsDraftFlag(was) == needsDraftFlag(now) {
		return nil
	}
	keys := f.from[draftField]
	if keys == nil { // its folder or its site's settings decided, and a flag overrules those
		keys = []string{dialect.draftKey()}
	}
	for _, key := range keys {
		edits = append(edits, edit{key, draftNode(key, needsDraftFlag(now))})
	}
	return edits
}

func extraEdits(was, now string) (edits []edit) {
	before, beforeErr := yamlTree(was, 0)
	after, afterErr := yamlTree(now, 0)
	if was == now || beforeErr != nil || afterErr != nil {
		return nil
	}
	for pair := range slices.Chunk(slices.Concat(before.Content, after.Content), 2) {
		key := pair[0].Value
		value := after.get(key)
		if canonical(mapping{before.get(key)}) != canonical(mapping{value}) {
			edits = append(edits, edit{key, value})
		}
	}
	return edits
}

// tagEdits leaves each tag under its own key, even if that is categories, and puts new ones with the tags.
func (f File) tagEdits(tree mapping, was, now model.Post, dialect Dialect) (edits []edit) {
	isOld := func(tag string) bool { return slices.Contains(was.Tags, tag) }
	isRemoved := func(tag string) bool { return !now.HasTag(tag) || isOld(tag) && !slices.Contains(now.Tags, tag) }
	keys, keyForNew := f.tagKeys(tree)
	for _, key := range keys {
		var old []string
		node := tree.get(key)
		if node != nil {
			old = tagsIn(node, key, dialect)
		}
		tags := slices.DeleteFunc(slices.Clone(old), isRemoved)
		if key == keyForNew {
			tags = append(tags, slices.DeleteFunc(slices.Clone(now.Tags), isOld)...)
		}
		switch {
		case slices.Equal(tags, old):
		case len(tags) == 0:
			edits = append(edits, edit{key, nil})
		default:
			list := listNode(tags)
			if node != nil && node.Kind == yaml.SequenceNode && len(node.Content) > 0 {
				list.Style = node.Style
			}
			edits = append(edits, edit{key, list})
		}
	}
	return edits
}

// tagKeys returns the keys that hold the file's tags, and the one among them that takes new tags.
func (f File) tagKeys(tree mapping) (keys []string, keyForNew string) {
	keys = slices.Clone(f.from[tagsField])
	for _, key := range keys {
		if strings.HasSuffix(key, "tags") {
			return keys, key
		}
	}
	keyForNew = "tags"
	if tree.get("taxonomies") != nil {
		keyForNew = "taxonomies.tags"
	}
	return append(keys, keyForNew), keyForNew
}

func (e edit) applyTo(tree mapping) {
	table, key, nested := strings.Cut(e.path, ".")
	switch {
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
	var topValue *yaml.Node
	if i := tree.index(top); i >= 0 {
		top = tree.Content[i].Value // as the file spells it
		topValue = tree.Content[i+1]
	}
	switch {
	case p.syntax == tomlMatter && nested:
		return patchTOML(p.matter, top, inner, e.value)
	case p.syntax == tomlMatter:
		return patchTOML(p.matter, "", top, e.value)
	case p.syntax == jsonMatter:
		return patchJSON(p.matter, top, topValue)
	}
	return patchYAML(p, top, topValue)
}

func patchTOML(text, table, key string, value *yaml.Node) string {
	line := ""
	if value != nil {
		line = plain.TOMLLine(key, mapping{value}.value())
	}
	return plain.SetTOML(text, table, key, line)
}

// patchYAML leaves the comments around the key where they are.
func patchYAML(p parts, key string, value *yaml.Node) string {
	old, _ := p.tree()
	if old.Node == nil {
		return p.matter
	}
	lines := slices.Collect(strings.Lines(p.matter))
	from, to := len(lines), len(lines)
	if i := old.index(key); i >= 0 {
		from = min(old.Content[i].Line-1, to)
		if i+2 < len(old.Content) {
			to = max(from, min(old.Content[i+2].Line-1, to))
		}
		for to > from+1 && plain.IsFiller(lines[to-1]) {
			to--
		}
	}
	entry := newMapping()
	if value != nil {
		entry.set(key, value)
	}
	// The opening fence tells Splice which line ending to use, even if the front matter is empty.
	lines = append([]string{p.opening}, lines...)
	return strings.TrimPrefix(plain.Splice(lines, from+1, to+1, entry.yaml()), p.opening)
}

// patchJSON replaces the value of a key that is there. Other changes are left to a fresh write.
func patchJSON(text, key string, value *yaml.Node) string {
	if value == nil {
		return text
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if _, err := decoder.Token(); err != nil { // the opening brace
		return text
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return text
		}
		var old json.RawMessage
		if err := decoder.Decode(&old); err != nil {
			return text
		}
		if name == key {
			end := int(decoder.InputOffset())
			return text[:end-len(old)] + canonical(mapping{value}) + text[end:]
		}
	}
	return text
}
