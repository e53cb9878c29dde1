// Package plain reads and changes the text files that people also edit by hand.
package plain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file as text, without any byte-order mark.
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := string(data)
	if err != nil || utf8.ValidString(text) {
		return text, err
	}
	line := slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return !utf8.ValidString(line) })
	return "", fmt.Errorf("line %d: the text isn't UTF-8; save the file in that encoding", line+1)
}

// Newline returns the line ending that text uses.
func Newline(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

// Splice replaces lines[from:to] with text, in the line ending that they use.
func Splice(lines []string, from, to int, text string) string {
	before := strings.Join(lines[:from], "")
	newline := Newline(strings.Join(lines, ""))
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += newline
	}
	return before + strings.ReplaceAll(text, "\n", newline) + strings.Join(lines[to:], "")
}

// IsFiller reports whether a line of YAML or TOML is blank or a comment.
func IsFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// TOMLLine returns "key = value" and a newline.
func TOMLLine[V any](key string, value V) string {
	var line strings.Builder
	// A value that can't be encoded is noticed when the file is read back.
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]V{key: value})
	return line.String()
}

var tomlHeader = regexp.MustCompile(`^\s*\[+\s*([^\]]*?)\s*\]`)

// SetTOML replaces the lines that set a key of a table ("" is the top) with
// line, which may be empty, and leaves all others as they are.
func SetTOML(text, table, key, line string) string {
	lines := slices.Collect(strings.Lines(text))
	currentTable := ""
	tableEnd := -1 // where a new key would go, once the table is found
	if table == "" {
		tableEnd = 0
	}
	for next := 0; next < len(lines); {
		start := next
		next++
		if IsFiller(lines[start]) {
			continue
		}
		name := ""
		if header := tomlHeader.FindStringSubmatch(lines[start]); header != nil {
			currentTable = header[1]
		} else {
			name, next = tomlKeyAt(lines, start)
		}
		if !strings.EqualFold(currentTable, table) {
			continue
		}
		if name != "" && strings.EqualFold(name, key) {
			return Splice(lines, start, next, line)
		}
		tableEnd = next
	}
	switch {
	case line == "":
		return text
	case tableEnd < 0:
		return Splice(lines, len(lines), len(lines), "\n["+table+"]\n"+line)
	}
	return Splice(lines, tableEnd, tableEnd, line)
}

// tomlKeyAt returns the key that is set at lines[start], and where its value ends:
// after the first line with which it parses.
func tomlKeyAt(lines []string, start int) (key string, end int) {
	for end = start + 1; end <= len(lines); end++ {
		var pair map[string]any
		if err := toml.Unmarshal([]byte(strings.Join(lines[start:end], "")), &pair); err != nil {
			continue
		}
		for key := range pair {
			return key, end
		}
	}
	return "", len(lines)
}
