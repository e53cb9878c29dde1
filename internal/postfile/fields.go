package postfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"billet/model"
)

type field int

const (
	titleField field = iota
	dateField
	slugField
	tagsField
	summaryField
	bylineField
	langField
	draftField
)

// spellings are the keys that the site generators know each field by, in the
// order in which they count. billet writes the first.
var spellings = map[field][]string{
	titleField:   {"title"},
	dateField:    {"date", "publishDate", "pubDate", "pubDatetime", "published", "created"},
	slugField:    {"slug"},
	tagsField:    {"tags", "tag", "taxonomies.tags", "categories", "category", "taxonomies.categories"},
	summaryField: {"summary", "description", "excerpt"},
	bylineField:  {"author", "authors"},
	langField:    {"language", "lang"},
}

var booleans = map[string]bool{
	"true": true, "yes": true, "on": true, "y": true, "1": true,
	"false": false, "no": false, "off": false, "n": false, "0": false,
}

func (f *File) read(tree mapping, dialect Dialect) error {
	if title := tree.get("title"); title != nil && title.Kind != yaml.ScalarNode {
		return f.errorAt("title", errors.New("the title isn't text; put it in quotes"))
	}
	upTo := func(limit int) func(string) bool {
		return func(text string) bool { return utf8.RuneCountInString(text) <= limit }
	}
	always := func(string) bool { return true }
	f.Title = f.readText(tree, titleField, scalar, always)
	f.Slug = f.readText(tree, slugField, scalar, always)
	f.Summary = f.readText(tree, summaryField, scalar, upTo(model.MaxSummaryChars))
	f.Byline = f.readText(tree, bylineField, names, upTo(model.MaxBylineChars))
	f.Lang = f.readText(tree, langField, scalar, model.IsLanguage)
	if err := f.readDate(tree, dialect); err != nil {
		return err
	}
	f.readTags(tree, dialect)
	f.readDraftFlags(tree)
	f.readPrivacy(tree)
	f.readSchedule(tree, dialect)
	return nil
}

// readText takes the first spelling of a field whose value is valid.
func (f *File) readText(tree mapping, which field, textOf func(*yaml.Node) string, valid func(string) bool) string {
	for _, key := range spellings[which] {
		text := textOf(tree.get(key))
		if text != "" && valid(text) {
			f.from[which] = []string{key}
			return text
		}
	}
	return ""
}

// fileDate matches Eleventy's words for a file's own dates.
var fileDate = regexp.MustCompile(`(?i)^(git )?(last modified|created)$`)

func (f *File) readDate(tree mapping, dialect Dialect) error {
	for _, key := range spellings[dateField] {
		text := scalar(tree.get(key))
		if text == "" || fileDate.MatchString(text) || key == "published" && !isDate(text) {
			continue
		}
		date, err := dialect.parseDate(text)
		if err != nil {
			return f.errorAt(key, err)
		}
		f.Date = date
		f.from[dateField] = []string{key}
		return nil
	}
	return nil
}

// isDate tells "published: 2024-03-31" from "published: false".
func isDate(text string) bool { return len(text) > 4 && strings.ContainsAny(text, "0123456789") }

func names(node *yaml.Node) string {
	if node != nil && node.Kind == yaml.MappingNode && len(node.Content) == 2 {
		return scalar(mapping{node}.get("name"))
	}
	return strings.Join(strings.Fields(strings.Join(scalars(node), ", ")), " ")
}

func (f *File) readTags(tree mapping, dialect Dialect) {
	for _, key := range spellings[tagsField] {
		node := tree.get(key)
		if node == nil || node.Kind == yaml.MappingNode {
			continue
		}
		tags := tagsIn(node, key, dialect)
		f.Tags = append(f.Tags, tags...)
		f.from[tagsField] = append(f.from[tagsField], key)
		if strings.HasPrefix(key, "categor") {
			f.Categories = append(f.Categories, tags...)
		}
	}
	f.Tags = model.CleanTags(f.Tags)
}

func tagsIn(node *yaml.Node, key string, dialect Dialect) []string {
	if dialect.Jekyll && node.Kind == yaml.ScalarNode && strings.HasSuffix(key, "s") {
		return strings.Fields(strings.ReplaceAll(scalar(node), ", ", " "))
	}
	return scalars(node)
}

// keepAsDraft is for any doubt: what may not have been public isn't published.
func (f *File) keepAsDraft(reason string) {
	f.Status = model.Draft
	f.Notes = append(f.Notes, reason+", so it stays a draft")
}

func (f *File) readDraftFlags(tree mapping) {
	for _, key := range []string{"draft", "published"} {
		node := tree.get(key)
		if node == nil || node.Tag == "!!null" || key == "published" && isDate(scalar(node)) {
			continue
		}
		f.from[draftField] = append(f.from[draftField], key)
		on, known := booleans[strings.ToLower(strings.TrimSpace(scalar(node)))]
		switch {
		case !known:
			f.keepAsDraft(fmt.Sprintf("%s: %s is neither true nor false", key, scalar(node)))
		case key == "draft" && on, key == "published" && !on:
			f.Status = model.Draft
		case f.Status == "":
			f.Status = model.Published
		}
	}
}

// privateSettings are those with which some generator or theme hides a post.
var privateSettings = []struct{ key, value string }{
	{"private", "true"},
	{"headless", "true"},
	{"status", "draft"},
	{"status", "private"},
	{"visibility", "private"},
	{"permalink", "false"},
	{"build.render", "never"},
	{"_build.render", "never"},
}

func (f *File) readPrivacy(tree mapping) {
	for _, setting := range privateSettings {
		if strings.EqualFold(scalar(tree.get(setting.key)), setting.value) {
			f.keepAsDraft("it has " + setting.key + ": " + setting.value)
		}
	}
	if scalar(tree.get("password")) != "" {
		f.keepAsDraft("it has a password")
	}
}

// readSchedule reads the dates between which Hugo shows a post.
func (f *File) readSchedule(tree mapping, dialect Dialect) {
	if node := tree.get("expiryDate"); node != nil {
		expiry, err := dialect.parseDate(scalar(node))
		if err == nil && expiry.Before(time.Now()) {
			f.keepAsDraft("it has expired")
		}
	}
	if node := tree.get("publishDate"); node != nil {
		due, err := dialect.parseDate(scalar(node))
		if err == nil && due.After(time.Now()) && due.After(f.Date) {
			f.Date = due
			f.from[dateField] = []string{"publishDate"}
		}
	}
}
