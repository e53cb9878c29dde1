package postfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mapping is front matter, whatever its syntax, as YAML's tree.
type mapping struct{ *yaml.Node }

func newMapping() mapping { return mapping{&yaml.Node{Kind: yaml.MappingNode}} }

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
		if nested {
			inner := mapping{m.Content[i+1]}
			if inner.Kind != yaml.MappingNode {
				return
			}
			inner.remove(rest)
			if len(inner.Content) > 0 {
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
	// Unquoted, Jekyll would read words such as yes as booleans, and YAML's block scalars don't keep every space.
	_, boolean := booleans[strings.ToLower(text)]
	if boolean || strings.ContainsAny(text, "\n\r\u0085\u2028\u2029") || text == "<<" {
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
