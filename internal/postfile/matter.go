package postfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"billet/model"
)

type syntax string

const (
	noMatter   syntax = ""
	yamlMatter syntax = "YAML"
	tomlMatter syntax = "TOML"
	jsonMatter syntax = "JSON"
)

// parts is a file cut in four. Joined, they are the file again.
type parts struct {
	syntax                         syntax
	opening, matter, closing, body string
}

var (
	openingFence = regexp.MustCompile(`\A(?:[ \t]*\r?\n)*(---(?:yaml|toml|json|js)?|\+\+\+)[ \t]*(?:\r?\n|\r)`)
	closingFence = map[byte]*regexp.Regexp{
		'-': regexp.MustCompile(`(?m)(?:^|\r)((?:---|\.\.\.)[ \t]*(?:\r?\n|\r|\z))`),
		'+': regexp.MustCompile(`(?m)(?:^|\r)(\+\+\+[ \t]*(?:\r?\n|\r|\z))`),
	}
	jsonOpening = regexp.MustCompile(`\A\s*\{\s*["}]`)
	// looksLikeKey tells front matter that isn't closed from a post that opens with a rule.
	looksLikeKey = regexp.MustCompile(`\A\s*[\w-]+\s*[:=]`)
	restOfLine   = regexp.MustCompile(`\A[ \t]*\r?\n?`)
)

func split(text string) (parts, error) {
	if jsonOpening.MatchString(text) {
		decoder := json.NewDecoder(strings.NewReader(text))
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return parts{}, jsonError(err, text, 0)
		}
		rest := text[decoder.InputOffset():]
		closing := restOfLine.FindString(rest)
		return parts{jsonMatter, "", text[:decoder.InputOffset()], closing, rest[len(closing):]}, nil
	}
	opening := openingFence.FindStringSubmatch(text)
	if opening == nil {
		return parts{body: text}, nil
	}
	fence, rest := opening[1], text[len(opening[0]):]
	closing := closingFence[fence[0]].FindStringSubmatchIndex(rest)
	switch {
	case fence == "---js":
		return parts{}, errors.New("line 1: front matter in JavaScript can't be read; write it as YAML")
	case closing == nil && looksLikeKey.MatchString(rest):
		return parts{}, fmt.Errorf("line 1: the front matter has no closing %s", fence[:3])
	case closing == nil:
		return parts{body: text}, nil
	}
	p := parts{yamlMatter, opening[0], rest[:closing[2]], rest[closing[2]:closing[3]], rest[closing[3]:]}
	switch fence {
	case "+++", "---toml":
		p.syntax = tomlMatter
	case "---json":
		p.syntax = jsonMatter
	}
	return p, nil
}

// mapping is front matter, whatever its syntax, as YAML's tree.
type mapping struct{ *yaml.Node }

func newMapping() mapping { return mapping{&yaml.Node{Kind: yaml.MappingNode}} }

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (p parts) tree() (mapping, error) {
	if len(p.matter) > 2*model.MaxExtraBytes { // the fields that billet knows come on top
		return mapping{}, fmt.Errorf("line 1: the front matter is over the limit of %d KiB", model.MaxExtraBytes>>10)
	}
	above := strings.Count(p.opening, "\n")
	var values map[string]any
	switch p.syntax {
	case tomlMatter:
		err := toml.Unmarshal([]byte(p.matter), &values)
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return mapping{}, fmt.Errorf("line %d: invalid TOML: %s", above+line, strings.TrimPrefix(bad.Error(), "toml: "))
		} else if err != nil {
			return mapping{}, fmt.Errorf("line %d: invalid %w", above+1, err)
		}
	case jsonMatter:
		if err := json.Unmarshal([]byte(p.matter), &values); err != nil {
			return mapping{}, jsonError(err, p.matter, above)
		}
	default:
		return yamlTree(p.matter, above)
	}
	tree := newMapping()
	return tree, tree.Encode(datesAsText(values))
}

func yamlTree(text string, above int) (mapping, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	// A line indented less than the first ends the document, and must not go unread.
	if err == nil {
		err = cmp.Or(decoder.Decode(new(yaml.Node)), errors.New("there is a second document"))
	}
	if !errors.Is(err, io.EOF) {
		line, cause := 1, err.Error()
		if found := yamlLine.FindStringSubmatch(cause); found != nil {
			line, _ = strconv.Atoi(found[1])
			cause = cause[len(found[0]):]
		}
		if strings.HasPrefix(cause, "mapping values are not allowed") {
			cause += ` (a value with ": " in it needs quotes)`
		}
		return mapping{}, fmt.Errorf("line %d: invalid YAML: %s", above+max(line, 1), cause)
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return newMapping(), nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return mapping{}, errNoMapping
	}
	return mapping{document.Content[0]}, nil
}

// errNoMapping is text between two rules, rather than front matter.
var errNoMapping = errors.New("line 2: the front matter has no keys, as in title: Soup")

func jsonError(err error, text string, above int) error {
	line := strings.Count(text, "\n")
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = strings.Count(text[:min(int(bad.Offset), len(text))], "\n")
	}
	return fmt.Errorf("line %d: invalid JSON: %w", above+line+1, err)
}

// datesAsText spells out TOML's dates, which YAML has no types for.
func datesAsText(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			v[key] = datesAsText(v[key])
		}
	case []any:
		for i := range v {
			v[i] = datesAsText(v[i])
		}
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case fmt.Stringer:
		return v.String()
	}
	return value
}

// index returns where a key stands, in any case, or -1. Of two, the last counts.
func (m mapping) index(key string) int {
	for i := len(m.Content) - 2; i >= 0; i -= 2 {
		if strings.EqualFold(m.Content[i].Value, key) {
			return i
		}
	}
	return -1
}

// get returns the value at a path such as taxonomies.tags, or nil.
func (m mapping) get(path string) *yaml.Node {
	key, rest, nested := strings.Cut(path, ".")
	i := m.index(key)
	if i < 0 {
		return nil
	}
	value := resolved(m.Content[i+1])
	if !nested {
		return value
	}
	if value.Kind != yaml.MappingNode {
		return nil
	}
	return mapping{value}.get(rest)
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// remove drops a path, and a mapping that this leaves empty.
func (m mapping) remove(path string) {
	key, rest, nested := strings.Cut(path, ".")
	for i := m.index(key); i >= 0; i = m.index(key) {
		if inner := (mapping{m.Content[i+1]}); nested {
			if inner.Kind != yaml.MappingNode {
				return
			}
			if inner.remove(rest); len(inner.Content) > 0 {
				return
			}
		}
		removed := m.Content[i+1]
		m.Content = slices.Delete(m.Content, i, i+2)
		inline(m.Node, removed)
	}
}

// inline moves an anchor whose value has gone to the first alias of it.
func inline(within, removed *yaml.Node) (moved bool) {
	for i, child := range within.Content {
		if child.Kind == yaml.AliasNode && child.Alias == removed {
			within.Content[i] = removed
			return true
		}
		if inline(child, removed) {
			return true
		}
	}
	return false
}

func dropComments(node *yaml.Node) {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	for _, child := range node.Content {
		dropComments(child)
	}
}

func (m mapping) set(key string, value *yaml.Node) {
	if i := m.index(key); i >= 0 {
		m.Content[i+1] = value
		return
	}
	m.Content = append(m.Content, textNode(key), value)
}

func (m mapping) yaml() string {
	if len(m.Content) == 0 {
		return ""
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	block := *m.Node
	block.Style = 0
	_ = encoder.Encode(&block) // it holds only what was parsed, or made here
	return text.String()
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// Jekyll reads these as booleans, and block scalars don't keep every space.
	if _, boolean := truth[strings.ToLower(text)]; boolean || strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func listNode(items []string) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		list.Content = append(list.Content, textNode(item))
	}
	return list
}

// scalar returns a value's text, or "" if it is none or no single value.
func scalar(node *yaml.Node) string {
	if node == nil || node.Kind != yaml.ScalarNode || node.Tag == "!!null" {
		return ""
	}
	return node.Value
}

// scalars returns a value, or those of a list.
func scalars(node *yaml.Node) []string {
	if text := scalar(node); text != "" {
		return []string{text}
	}
	var texts []string
	if node != nil && node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			if text := scalar(resolved(item)); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
