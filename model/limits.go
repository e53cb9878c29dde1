package model

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// The limits are the same on every store.
const (
	MaxBodyBytes    = 1 << 20
	MaxExtraBytes   = 64 << 10
	MaxTitleChars   = 500
	MaxSummaryChars = 2000
	MaxBylineChars  = 1000
	MaxSlugBytes    = 200
	MaxTags         = 100
	MaxTagChars     = 100
)

var (
	handlePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	langPattern   = regexp.MustCompile(`^[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*$`)
)

// Check returns the first reason why the post can't be stored.
func (p Post) Check() error {
	if len(p.Tags) > MaxTags {
		return fmt.Errorf("the post has %d tags, and the limit is %d", len(p.Tags), MaxTags)
	}
	problems := []error{
		CheckBytes("the body", p.Body, MaxBodyBytes),
		CheckBytes("the front matter", p.Extra, MaxExtraBytes),
		CheckChars("the title", p.Title, MaxTitleChars),
		CheckChars("the summary", p.Summary, MaxSummaryChars),
		CheckChars("the byline", p.Byline, MaxBylineChars),
		CheckSlug(p.Slug),
		CheckHandle(p.Owner),
	}
	for _, tag := range p.Tags {
		problems = append(problems, CheckName("a tag", tag, MaxTagChars))
	}
	if !handlePattern.MatchString(p.ID) || len(p.ID) > 64 {
		problems = append(problems, errors.New("the post has no proper id"))
	}
	if p.Lang != "" && !IsLanguage(p.Lang) {
		problems = append(problems, fmt.Errorf("%q isn't a language code such as en or pt-BR", p.Lang))
	}
	if _, err := ReadStoredDate(FormatDate(p.Date)); err != nil {
		problems = append(problems, errors.New("the date must lie in the years 0 to 9999"))
	}
	for _, problem := range problems {
		if problem != nil {
			return problem
		}
	}
	return nil
}

// IsLanguage reports whether code has the form of a language code.
func IsLanguage(code string) bool { return len(code) <= 35 && langPattern.MatchString(code) }

// CheckHandle refuses what can't name an author.
func CheckHandle(handle string) error {
	if !handlePattern.MatchString(handle) || len(handle) > 32 {
		return fmt.Errorf("%q can't be a handle: use up to 32 of a-z, 0-9, - and _", handle)
	}
	return nil
}

// CheckBytes refuses text that is too large or isn't UTF-8.
func CheckBytes(what, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("%s has %d bytes, and the limit is %d (%d KiB)", what, len(text), limit, limit>>10)
	}
	return checkUTF8(what, text)
}

// CheckChars refuses text that is too long or isn't UTF-8.
func CheckChars(what, text string, limit int) error {
	if n := utf8.RuneCountInString(text); n > limit {
		return fmt.Errorf("%s has %d characters, and the limit is %d", what, n, limit)
	}
	return checkUTF8(what, text)
}

// CheckName is CheckChars for text that becomes part of a key, where databases
// give NUL and the last code point meanings of their own.
func CheckName(what, name string, limit int) error {
	if strings.ContainsAny(name, "\x00\U0010FFFF") {
		return fmt.Errorf("%s has a character that is no text: %q", what, name)
	}
	return CheckChars(what, name, limit)
}

func checkUTF8(what, text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s isn't UTF-8 text", what)
	}
	return nil
}
