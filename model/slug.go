package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// madeSlugBytes keeps made slugs readable, with room for a number after them.
const madeSlugBytes = 96

// Windows won't make files with these names, whatever their extension.
var deviceName = regexp.MustCompile(`^(con|prn|aux|nul|(com|lpt)[0-9])(\.|$)`)

// Slugify makes a slug of text, or "" if it has no letter or digit.
func Slugify(text string) string {
	var slug strings.Builder
	gap := false
	for _, r := range dropAccents(text, unicode.Latin) {
		switch {
		case r == '\'' || r == '’':
		case isWordStart(r) || unicode.IsMark(r) && slug.Len() > 0 && !gap:
			if gap && slug.Len() > 0 {
				slug.WriteByte('-')
			}
			slug.WriteRune(r)
			gap = false
		default:
			gap = true
		}
		if slug.Len() > madeSlugBytes {
			break
		}
	}
	made := norm.NFC.String(slug.String())
	if cut := strings.LastIndexByte(made, '-'); len(made) > madeSlugBytes && cut > madeSlugBytes/2 {
		made = made[:cut]
	}
	if deviceName.MatchString(made) {
		made += "-post"
	}
	return made
}

// DefaultSlug is the slug of a post whose author chose none.
func (p Post) DefaultSlug() string {
	if slug := Slugify(p.Title); slug != "" {
		return slug
	}
	return "post-" + Slugify(p.ID[:min(6, len(p.ID))])
}

// NumberedSlug returns the nth choice for a post that wants slug: soup, soup-2, soup-3.
func NumberedSlug(slug string, n int) string {
	if n < 2 {
		return slug
	}
	suffix := "-" + strconv.Itoa(n)
	return strings.ToValidUTF8(slug[:min(len(slug), MaxSlugBytes-len(suffix))], "") + suffix
}

// CheckSlug refuses a slug that isn't safe as a file name and a URL segment.
func CheckSlug(slug string) error {
	if len(slug) > MaxSlugBytes {
		return fmt.Errorf("the slug has %d bytes, and the limit is %d", len(slug), MaxSlugBytes)
	}
	safe := slug != "" && slug == strings.ToLower(slug) && norm.NFC.IsNormalString(slug) &&
		!strings.HasSuffix(slug, ".") && !deviceName.MatchString(slug)
	for i, r := range slug {
		safe = safe && (isWordStart(r) || i > 0 && (unicode.IsMark(r) || strings.ContainsRune("-_.", r)))
	}
	if safe {
		return nil
	}
	if made := Slugify(slug); made != "" {
		return fmt.Errorf("%q can't be a slug, but %q can", slug, made)
	}
	return fmt.Errorf("%q can't be a slug: use lower-case letters, digits and hyphens", slug)
}

const workingPrefix = "~"

// WorkingSlug is where a post's working copy is stored. No author can choose it.
func WorkingSlug(postID string) string { return workingPrefix + postID }

// IsWorkingSlug reports whether slug holds a working copy.
func IsWorkingSlug(slug string) bool { return strings.HasPrefix(slug, workingPrefix) }

// SlugFor returns name itself if it can be a slug, and otherwise a slug made of it.
func SlugFor(name string) string {
	if lower := norm.NFC.String(strings.ToLower(name)); CheckSlug(lower) == nil {
		return lower
	}
	return Slugify(name)
}
