package text

import (
	"fmt"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"billet/model"
)

// CountWords counts the words that begin in b[from:to]. Two characters of
// Japanese or Chinese count as one, so the result is in halves of a word.
func CountWords(b []byte, from, to int) (halves int) {
	before, _ := utf8.DecodeLastRune(b[:from])
	for i := from; i < to; {
		r, size := rune(b[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(b[i:])
		}
		switch {
		case model.Unspaced(r):
			halves++
		case isLetter(r) && !continuesWord(before):
			halves += 2
		}
		before = r
		i += size
	}
	return halves
}

// continuesWord reports whether a letter that follows r is part of the same word.
func continuesWord(r rune) bool {
	return (isLetter(r) || r == '\'' || r == '’') && !model.Unspaced(r)
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// ReadingTime says how long some words take to read.
func ReadingTime(words int) string { return fmt.Sprintf("%d min", max(1, (words+110)/220)) }

// Count says how many of a thing there are: "1 post", "1,200 posts".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Number(n) + " " + thing
}

// Number writes n with its thousands set apart.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Day writes a date in its own zone.
func Day(date time.Time) string { return date.Format("2 Jan 2006") }

// Moment writes a time in the reader's zone.
func Moment(at time.Time) string { return at.Local().Format("2 Jan 2006, 15:04") }

// Duration writes a latency with two or three digits.
func Duration(d time.Duration) string {
	ms := float64(d) / float64(time.Millisecond)
	switch {
	case ms < 1:
		return fmt.Sprintf("%.0f µs", ms*1000)
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
