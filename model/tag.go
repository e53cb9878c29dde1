package model

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Tag is a tag in use, and the number of published posts that have it.
type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// TagKey is the spelling that all forms of one tag share.
func TagKey(tag string) string {
	tag = strings.TrimSpace(tag)
	if isASCII(tag) {
		return strings.ToLower(tag)
	}
	return norm.NFC.String(cases.Lower(language.Und).String(tag))
}

// CleanTags trims tags and drops blanks and repeats. The first spelling stays.
func CleanTags(tags []string) []string {
	var clean []string
	seen := make(map[string]bool, len(tags))
	for _, tag := range tags {
		if key := TagKey(tag); key != "" && !seen[key] {
			seen[key] = true
			clean = append(clean, strings.TrimSpace(tag))
		}
	}
	return clean
}

// HasTag reports whether the post has the tag, in any spelling.
func (h Head) HasTag(tag string) bool {
	key := TagKey(tag)
	return slices.ContainsFunc(h.Tags, func(own string) bool { return TagKey(own) == key })
}

// ReplaceTag returns tags with from renamed to to, or merged into it.
func ReplaceTag(tags []string, from, to string) []string {
	tags = slices.Clone(tags)
	for i, tag := range tags {
		if TagKey(tag) == TagKey(from) {
			tags[i] = to
		}
	}
	return CleanTags(tags)
}
