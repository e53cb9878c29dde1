package text

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"billet/model"
)

// Find returns each occurrence of needle in haystack, in any case.
func Find(haystack []byte, needle string) []model.Span {
	if needle == "" {
		return nil
	}
	var found []model.Span
	hay, wanted := lower(haystack), lower([]byte(needle))
	for at := 0; ; at += len(wanted) {
		i := bytes.Index(hay[at:], wanted)
		if i < 0 {
			return found
		}
		at += i
		found = append(found, model.Span{Start: at, End: at + len(wanted)})
	}
}

// lower leaves alone the few letters whose lower case has another length, so that offsets hold.
func lower(b []byte) []byte {
	lowered := bytes.Clone(b)
	for i := 0; i < len(b); i++ {
		if c := b[i]; 'A' <= c && c <= 'Z' {
			lowered[i] = c + 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(b[i:])
			r = unicode.ToLower(r)
			if utf8.RuneLen(r) == size {
				utf8.EncodeRune(lowered[i:], r)
			}
			i += size - 1
		}
	}
	return lowered
}
