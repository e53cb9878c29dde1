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

func (d Dialect) parseDate(text string) (time.Time, error) {
	return model.ParseDate(text, cmp.Or(d.Zone, time.Local))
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
		p = parts{body: text}
		tree = newMapping()
	} else if err != nil {
		return File{}, err
	}
	f := File{HasMatter: p.syntax != noMatter, parts: p, from: map[field][]string{}, emptied: emptiedIn(tree)}
	f.Body = p.body
	f.Front = encodeLike(data, p.opening+p.matter+p.closing)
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

// errorAt names the line on which a key stands.
func (f *File) errorAt(key string, err error) error {
	span := regexp.MustCompile(`(?im)^\W*` + key + `\W*[:=]`).FindStringIndex(f.parts.matter)
	above := f.parts.opening
	if span != nil {
		above += f.parts.matter[:span[1]]
	}
	return fmt.Errorf("line %d: %w", strings.Count(above, "\n")+1, err)
}

var heading = regexp.MustCompile(`\A(?:[ \t]*\n|<!--(?s:.*?)-->)*` +
	`(?: {0,3}#{1,6}[ \t]+(.+?)(?:[ \t]+#+)?|(\S.*?)\n {0,3}=+)[ \t]*(?:\n|\z)`)

var anyHeading = regexp.MustCompile("(?m)^(?:```|~~~|#{1,6}[ \t]+\\S)")

// Heading returns the text of the body's first heading, or "".
func Heading(body string) string {
	body = model.Newlines(body)
	found := heading.FindStringSubmatch(body)
	// A # line after a fence has opened may be a comment in the code.
	span := anyHeading.FindStringIndex(body)
	if found == nil && span != nil {
		found = heading.FindStringSubmatch(body[span[0]:])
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
