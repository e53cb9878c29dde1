package postfile

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"billet/model"
)

// Over returns post with what the file says in place of its own. A key that
// the file leaves empty is removed, and one that it doesn't name stays.
func (f File) Over(post model.Post) model.Post {
	post.Body = f.Body
	post.Slug = cmp.Or(f.Slug, post.Slug)
	post.Title = f.textOver(titleField, f.Title, post.Title)
	post.Summary = f.textOver(summaryField, f.Summary, post.Summary)
	post.Byline = f.textOver(bylineField, f.Byline, post.Byline)
	post.Lang = f.textOver(langField, f.Lang, post.Lang)
	post.Extra = mergeExtra(post.Extra, f.Extra)
	if f.from[tagsField] != nil {
		post.Tags = slices.Clone(f.Tags)
	}
	return f.dateOver(post, f.emptied[dateField])
}

// Instead is Over for a file that Format made of the post, so that a key which
// it lacks was removed on purpose.
func (f File) Instead(post model.Post) model.Post {
	if !f.HasMatter {
		return f.Over(post)
	}
	post.Title = f.Title
	post.Body = f.Body
	post.Tags = f.Tags
	post.Summary = f.Summary
	post.Byline = f.Byline
	post.Lang = f.Lang
	post.Extra = f.Extra
	post.Slug = cmp.Or(model.SlugFor(f.Slug), post.Slug)
	return f.dateOver(post, true)
}

func (f File) textOver(which field, text, old string) string {
	if f.emptied[which] {
		return text
	}
	return cmp.Or(text, old)
}

// dateOver gives a post the file's date. Only a draft can be without one.
func (f File) dateOver(post model.Post, emptied bool) model.Post {
	switch {
	case !f.Date.IsZero():
		post.Date = f.Date
		if post.Status == model.Undated {
			post.Status = model.Draft
		}
	case emptied && post.Draft():
		post.Status = model.Undated
	}
	return post
}

// Empty reports whether the file has neither text nor a key.
func (f File) Empty() bool {
	return strings.TrimSpace(f.Body) == "" && len(f.from) == 0 && len(f.emptied) == 0 && f.Extra == ""
}

// emptiedIn returns the fields that front matter names without a value.
func emptiedIn(tree mapping) map[field]bool {
	emptied := map[field]bool{}
	for which, keys := range spellings {
		for _, key := range keys {
			if node := tree.get(key); node != nil && isEmpty(node) {
				emptied[which] = true
			}
		}
	}
	return emptied
}

func isEmpty(node *yaml.Node) bool { return scalar(node) == "" && len(node.Content) == 0 }

// mergeExtra returns further front matter with the keys of changes set or removed.
func mergeExtra(extra, changes string) string {
	if changes == "" {
		return extra
	}
	tree := treeWithoutAliases(extra)
	tree.merge(treeWithoutAliases(changes))
	return tree.yaml()
}

func (m mapping) merge(changes mapping) {
	for pair := range slices.Chunk(changes.Content, 2) {
		key, value := pair[0].Value, pair[1]
		i := m.index(key)
		if value.Kind == yaml.MappingNode && !isEmpty(value) {
			inner := newMapping()
			if i >= 0 && m.Content[i+1].Kind == yaml.MappingNode {
				inner = mapping{m.Content[i+1]}
			}
			inner.merge(mapping{value})
			value = inner.Node
		}
		if !isEmpty(value) {
			m.set(key, value)
		} else if i >= 0 {
			m.Content = slices.Delete(m.Content, i, i+2)
		}
	}
}

// treeWithoutAliases spells out YAML's aliases, which a merge could part from their anchors.
func treeWithoutAliases(text string) mapping {
	tree, err := yamlTree(text, 0)
	if err != nil {
		return newMapping()
	}
	if !hasAlias(tree.Node) {
		return tree
	}
	spelt := newMapping()
	values := tree.value()
	if values == nil {
		return tree
	}
	if err := spelt.Encode(values); err != nil {
		return tree
	}
	return spelt
}

func hasAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, hasAlias)
}
