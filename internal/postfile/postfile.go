// Package postfile reads and writes a post as Markdown with front matter.
package postfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"billet/internal/plain"
	"billet/model"
)

// MaxBytes is more than any file within the limits has, even in UTF-16.
const MaxBytes = 2 * (model.MaxBodyBytes + 2*model.MaxExtraBytes)

// Read reads a file, but no more of it than a post can be.
func Read(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is too large: the limit of a body is %d bytes (1 MiB)", model.MaxBodyBytes)
	}
	return data, err
}

// Dialect is what the file alone doesn't tell.
type Dialect struct {
	// Zone is that of a date without an offset.
	Zone *time.Location
	// Jekyll reads "tags: a b" as two tags.
	Jekyll bool
}

// File is what a file says. What it leaves open is zero in the Post.
type File struct {
	model.Post
	HasMatter bool
	// Front is the file less its body, which is all that Rewrite needs of it.
	Front []byte
	// Categories are those of the Tags that the file calls so.
	Categories []string
	// Notes say what was decided for the author.
	Notes []string

	parts parts
	// from gives the keys that each field was read from.
	from map[field][]string
	// emptied has the fields that it names without a value.
	emptied map[field]bool
}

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

var truth = map[string]bool{"true": true, "yes": true, "on": true, "y": true, "1": true, "false": false, "no": false, "off": false, "n": false, "0": false}

// Parse reads a Markdown file. Errors name their line.
func Parse(data []byte, dialect Dialect) (File, error) {
	text, err := plain.Text(data)
	if err != nil {
		return File{}, err
	}
	p, err := split(text)
	if err != nil {
		return File{}, err
	}
	tree, err := p.tree()
	if errors.Is(err, errNoMapping) && !looksLikeKey.MatchString(p.matter) {
		p, tree = parts{body: text}, newMapping()
	} else if err != nil {
		return File{}, err
	}
	f := File{HasMatter: p.syntax != noMatter, parts: p, from: map[field][]string{}, emptied: emptiedIn(tree)}
	f.Body, f.Front = p.body, encodeLike(data, p.opening+p.matter+p.closing)
	if err := f.read(tree, dialect); err != nil {
		return File{}, err
	}
	for _, keys := range f.from {
		for _, key := range keys {
			tree.remove(key)
		}
	}
	for _, keys := range spellings {
		if blank := tree.get(keys[0]); blank != nil && blank.Kind == yaml.ScalarNode && scalar(blank) == "" {
			tree.remove(keys[0])
		}
	}
	dropComments(tree.Node) // they would cling to whichever keys are left
	f.Extra = tree.yaml()
	return f, nil
}

func (f *File) read(tree mapping, dialect Dialect) error {
	// first takes the first spelling of a field whose value is acceptable.
	first := func(which field, value func(*yaml.Node) string, acceptable func(string) bool) string {
		for _, key := range spellings[which] {
			if text := value(tree.get(key)); text != "" && acceptable(text) {
				f.from[which] = []string{key}
				return text
			}
		}
		return ""
	}
	upTo := func(limit int) func(string) bool {
		return func(text string) bool { return utf8.RuneCountInString(text) <= limit }
	}
	always := func(string) bool { return true }

	if title := tree.get("title"); title != nil && title.Kind != yaml.ScalarNode {
		return f.errorAt("title", errors.New("the title isn't text; put it in quotes"))
	}
	f.Title = first(titleField, scalar, always)
	f.Slug = first(slugField, scalar, always)
	f.Summary = first(summaryField, scalar, upTo(model.MaxSummaryChars))
	f.Byline = first(bylineField, names, upTo(model.MaxBylineChars))
	f.Lang = first(langField, scalar, model.IsLanguage)
	flag := tree.get("published")
	date := func(node *yaml.Node) string {
		if node == flag && !isDate(scalar(flag)) {
			return ""
		}
		return scalar(node)
	}
	if written := first(dateField, date, func(text string) bool { return !fileDate.MatchString(text) }); written != "" {
		var err error
		if f.Date, err = model.ParseDate(written, cmp.Or(dialect.Zone, time.Local)); err != nil {
			return f.errorAt(f.from[dateField][0], err)
		}
	}
	for _, key := range spellings[tagsField] {
		if node := tree.get(key); node != nil && node.Kind != yaml.MappingNode {
			f.Tags, f.from[tagsField] = append(f.Tags, tagsIn(node, key, dialect)...), append(f.from[tagsField], key)
			if strings.HasPrefix(key, "categor") {
				f.Categories = append(f.Categories, tagsIn(node, key, dialect)...)
			}
		}
	}
	f.Tags = model.CleanTags(f.Tags)
	f.readStatus(tree, dialect)
	return nil
}

// fileDate matches Eleventy's words for a file's own dates.
var fileDate = regexp.MustCompile(`(?i)^(git )?(last modified|created)$`)

// isDate tells "published: 2024-03-31" from "published: false".
func isDate(text string) bool { return len(text) > 4 && strings.ContainsAny(text, "0123456789") }

func names(node *yaml.Node) string {
	if node != nil && node.Kind == yaml.MappingNode && len(node.Content) == 2 {
		return scalar(mapping{node}.get("name"))
	}
	return strings.Join(strings.Fields(strings.Join(scalars(node), ", ")), " ")
}

func tagsIn(node *yaml.Node, key string, dialect Dialect) []string {
	if dialect.Jekyll && node.Kind == yaml.ScalarNode && strings.HasSuffix(key, "s") {
		return strings.Fields(strings.ReplaceAll(scalar(node), ", ", " "))
	}
	return scalars(node)
}

// readStatus errs towards a draft: whatever may not have been public isn't.
func (f *File) readStatus(tree mapping, dialect Dialect) {
	hide := func(note string) {
		f.Status = model.Draft
		if note != "" {
			f.Notes = append(f.Notes, note+", so it stays a draft")
		}
	}
	for _, key := range []string{"draft", "published"} {
		node := tree.get(key)
		if node == nil || node.Tag == "!!null" || key == "published" && isDate(scalar(node)) {
			continue
		}
		f.from[draftField] = append(f.from[draftField], key)
		if on, known := truth[strings.ToLower(strings.TrimSpace(scalar(node)))]; !known {
			hide(fmt.Sprintf("%s: %s is neither true nor false", key, scalar(node)))
		} else if on == (key == "draft") {
			hide("")
		} else if f.Status == "" {
			f.Status = model.Published
		}
	}
	for _, sign := range []string{"private true", "headless true", "status draft", "status private", "visibility private", "permalink false", "build.render never", "_build.render never"} {
		if key, value, _ := strings.Cut(sign, " "); strings.EqualFold(scalar(tree.get(key)), value) {
			hide("it has " + key + ": " + value)
		}
	}
	if scalar(tree.get("password")) != "" {
		hide("it has a password")
	}
	date := func(key string) (time.Time, bool) {
		if tree.get(key) == nil {
			return time.Time{}, false
		}
		date, err := model.ParseDate(scalar(tree.get(key)), cmp.Or(dialect.Zone, time.Local))
		return date, err == nil
	}
	if expiry, ok := date("expiryDate"); ok && expiry.Before(time.Now()) {
		hide("it has expired")
	}
	if due, ok := date("publishDate"); ok && due.After(time.Now()) && due.After(f.Date) {
		f.Date, f.from[dateField] = due, []string{"publishDate"}
	}
}

// errorAt names the line on which a key stands.
func (f *File) errorAt(key string, err error) error {
	place := regexp.MustCompile(`(?im)^\W*` + key + `\W*[:=]`).FindStringIndex(f.parts.matter)
	above := f.parts.opening
	if place != nil {
		above += f.parts.matter[:place[1]]
	}
	return fmt.Errorf("line %d: %w", strings.Count(above, "\n")+1, err)
}

var heading = regexp.MustCompile(`\A(?:[ \t]*\n|<!--(?s:.*?)-->)*(?: {0,3}#{1,6}[ \t]+(.+?)(?:[ \t]+#+)?|(\S.*?)\n {0,3}=+)[ \t]*(?:\n|\z)`)

var anyHeading = regexp.MustCompile("(?m)^(?:```|~~~|#{1,6}[ \t]+\\S)")

// Heading returns the text of the body's first heading, or "".
func Heading(body string) string {
	body = model.Newlines(body)
	found := heading.FindStringSubmatch(body)
	// A # line after a fence has opened may be a comment in the code.
	if place := anyHeading.FindStringIndex(body); found == nil && place != nil {
		found = heading.FindStringSubmatch(body[place[0]:])
	}
	if found == nil {
		return ""
	}
	return strings.TrimSpace(found[1] + found[2])
}

// Extra reads the texts under some keys of a post's further front matter.
func Extra(post model.Post, keys ...string) (texts []string) {
	if post.Extra == "" {
		return nil
	}
	if tree, err := yamlTree(post.Extra, 0); err == nil {
		for _, key := range keys {
			texts = append(texts, scalars(tree.get(key))...)
		}
	}
	return texts
}

// WithExtra returns further front matter with a key set to a text, or to a list of several.
func WithExtra(extra, key string, texts ...string) string {
	tree, err := yamlTree(extra, 0)
	if err != nil {
		return extra
	}
	if len(texts) == 1 && key != "aliases" {
		tree.set(key, textNode(texts[0]))
	} else {
		tree.set(key, listNode(texts))
	}
	return tree.yaml()
}
