package model

import "strings"

// Newlines ends each line with \n, for reading only. Markdown also takes \r\n
// and a lone \r, and a stored body keeps the ones that it came with.
func Newlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
