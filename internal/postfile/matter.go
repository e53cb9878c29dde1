package postfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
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

var yamlLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func (p parts) tree() (mapping, error) {
	if len(p.matter) > 2*model.MaxExtraBytes { // the fields that billet knows come on top
		return mapping{}, fmt.Errorf("line 1: the front matter is over the limit of %d KiB", model.MaxExtraBytes>>10)
	}
	above := strings.Count(p.opening, "\n") // the lines before the front matter
	var values map[string]any
	switch p.syntax {
	case tomlMatter:
		err := toml.Unmarshal([]byte(p.matter), &values)
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			cause := strings.TrimPrefix(bad.Error(), "toml: ")
			return mapping{}, fmt.Errorf("line %d: invalid TOML: %s", above+line, cause)
		}
		if err != nil {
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
