package model

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// FormatDate writes a date as stores keep it: RFC 3339, to the millisecond,
// with the author's offset.
func FormatDate(date time.Time) string { return date.Format("2006-01-02T15:04:05.999Z07:00") }

// StoredDate returns date as it comes back from a store.
func StoredDate(date time.Time) time.Time {
	_, offset := date.Zone()
	zone := time.UTC
	offset -= offset % 60 // RFC 3339 has no seconds in an offset
	if offset != 0 {
		zone = time.FixedZone("", offset)
	}
	return date.Truncate(time.Millisecond).In(zone)
}

// sameDate tells whether two dates are stored alike.
func sameDate(a, b time.Time) bool {
	_, offsetA := a.Zone()
	_, offsetB := b.Zone()
	return a.UnixMilli() == b.UnixMilli() && offsetA/60 == offsetB/60
}

// ReadStoredDate reads what FormatDate wrote.
func ReadStoredDate(text string) (time.Time, error) {
	return time.ParseInLocation(time.RFC3339, text, time.UTC)
}

var (
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日",
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006",
	}
	clockLayouts = []string{"", " 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM"}
	zoneLayouts  = []string{"", " Z07:00", " Z0700", " Z07"}

	// Each tidies one way of spelling a date into what the layouts expect.
	dateSpellings = []struct {
		pattern *regexp.Regexp
		with    string
	}{
		{regexp.MustCompile(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? `), ""},
		{regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`), "$1"},
		{regexp.MustCompile(`\bSEPT\b`), "SEP"},
		{regexp.MustCompile(`([A-Z])\.|, | AT `), "$1 "},
		{regexp.MustCompile(`(\d)T(\d)`), "$1 $2"},
		// date and git log put the year after the time, and templates leave it there too.
		{regexp.MustCompile(`^([A-Z]+ +\d+) (\d+:[\d:]+)( UTC| GMT)? (\d{4})\b`), "$1 $4 $2$3"},
		{regexp.MustCompile(`^(\d{4}-.*:\d\d) (?:19|20)\d\d\b`), "$1"},
		{regexp.MustCompile(`(\d)([AP]M)`), "$1 $2"},
		{regexp.MustCompile(`([+-]\d\d:?\d\d) \(?[A-Z]+\)?$`), "$1"},
		{regexp.MustCompile(`(?:UTC|GMT)([+-])`), "$1"},
		{regexp.MustCompile(`(?:UTC|GMT)$`), "Z"},
		{regexp.MustCompile(`(:\d\d(?:\.\d+)?)([Z+-])`), "$1 $2"},
		{regexp.MustCompile(` ([+-])(\d(?::\d\d)?)$`), " ${1}0$2"},
		{regexp.MustCompile(`\s+`), " "},
	}
	numbersOnlyDay = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b`)
	namedZone      = regexp.MustCompile(`:\d\d(?: [AP]M)? [A-Z]{3,5}$`)
)

// ParseDate reads a date as people write it. One with no offset is in zone.
// It refuses what could mean two things, such as 01/02/2024.
func ParseDate(text string, zone *time.Location) (time.Time, error) {
	if date, err := time.Parse(time.RFC3339, text); err == nil {
		return StoredDate(date), nil
	}
	tidy := strings.ToUpper(strings.TrimSpace(text))
	for _, spelling := range dateSpellings {
		tidy = spelling.pattern.ReplaceAllString(tidy, spelling.with)
	}
	for _, day := range dayLayouts {
		for _, clock := range clockLayouts {
			for _, offset := range zoneLayouts {
				if date, err := time.ParseInLocation(day+clock+offset, tidy, zone); err == nil {
					return StoredDate(date), nil
				}
			}
		}
	}
	switch {
	case numbersOnlyDay.MatchString(tidy):
		const advice = "write the year first, as in 2024-03-31"
		return time.Time{}, fmt.Errorf("the date %q doesn't say which is the day and which the month: %s", text, advice)
	case namedZone.MatchString(tidy):
		const reason = "the date %q names its zone by letters, which several zones share: write an offset, as in -08:00"
		return time.Time{}, fmt.Errorf(reason, text)
	}
	return time.Time{}, fmt.Errorf("%q isn't a date: write it as in 2024-03-31 or 2024-03-31 18:30 +01:00", text)
}
