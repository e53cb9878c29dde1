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
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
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
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]V{key: value}) // a bad value shows when it is read back
	return line.String()
}

var tomlHeader = regexp.MustCompile(`^\s*\[+\s*([^\]]*?)\s*\]`)

// SetTOML replaces the lines that set a key of a table ("" is the top) with
// line, which may be empty, and leaves all others as they are.
func SetTOML(text, table, key, line string) string {
	lines := slices.Collect(strings.Lines(text))
	current, end := "", -1
	if table == "" {
		end = 0
	}
	for i := 0; i < len(lines); i++ {
		from := i
		if header := tomlHeader.FindStringSubmatch(lines[i]); header != nil {
			current = header[1]
		} else if IsFiller(lines[i]) {
			continue
		} else {
			// A value ends on the first line with which it parses.
			var pair map[string]any
			for toml.Unmarshal([]byte(strings.Join(lines[from:i+1], "")), &pair) != nil && i+1 < len(lines) {
				i++
			}
			for name := range pair {
				if strings.EqualFold(current, table) && strings.EqualFold(name, key) {
					return Splice(lines, from, i+1, line)
				}
			}
		}
		if strings.EqualFold(current, table) {
			end = i + 1
		}
	}
	if line == "" {
		return text
	}
	if end < 0 {
		end, line = len(lines), "\n["+table+"]\n"+line
	}
	return Splice(lines, end, end, line)
}
