package model

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestSlugify(t *testing.T) {
	for title, want := range map[string]string{
		"Hello, World!":           "hello-world",
		"L'œuvre d’été":           "loeuvre-dete",
		"日本語の題":                   "日本語の題",
		"がぎ":                      "がぎ",
		"Мой Йогурт":              "мой-йогурт",
		"हिन्दी":                  "हिन्दी",
		"Tea 🍵":                   "tea",
		"../../etc/passwd":        "etc-passwd",
		"Straße":                  "strasse",
		"CON":                     "con-post",
		"???":                     "",
		strings.Repeat("ab ", 99): strings.TrimSuffix(strings.Repeat("ab-", 32), "-"),
	} {
		if got := Slugify(title); got != want {
			t.Errorf("Slugify(%q) = %q, want %q", title, got, want)
		}
	}
}

func TestEveryTitleGetsAUsableSlug(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		post := NewPost()
		post.Title = rapid.String().Draw(t, "title")
		slug := NumberedSlug(post.DefaultSlug(), rapid.IntRange(1, 1000).Draw(t, "n"))
		if err := CheckSlug(slug); err != nil {
			t.Fatal(err)
		}
	})
}

func TestUnsafeSlugsAreRefused(t *testing.T) {
	for _, slug := range []string{
		"", ".", "..", "a/b", "a b", "A", "-a", "a.", "nul", "~x", "a\x00", "a%20", "e\u0301", strings.Repeat("a", 201),
	} {
		if CheckSlug(slug) == nil {
			t.Errorf("%q was accepted", slug)
		}
	}
}

func TestTagsMatchAcrossCaseAndFormOnly(t *testing.T) {
	got := CleanTags([]string{" Go ", "go", "", "été", "E\u0301TE\u0301", "ete", "F", "F#", "F%", "ΟΔΟΣ", "οδος"})
	if want := []string{"Go", "été", "ete", "F", "F#", "F%", "ΟΔΟΣ"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyPublishedPostsAreOnPublicLists(t *testing.T) {
	for _, status := range []Status{"", Draft, Undated, Scheduled} {
		head := Head{Slug: "a", Owner: "x", Tags: []string{"all"}, Status: status}
		if got := head.Lists(); !slices.Equal(got, []List{DraftsOf("x")}) {
			t.Errorf("status %q is on %q", status, got)
		}
	}
}

func TestPublish(t *testing.T) {
	now := time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)
	past, future := now.AddDate(-1, 0, 0), now.AddDate(1, 0, 0)
	for _, c := range []struct{ before, after Head }{
		{Head{Status: Undated, Date: past}, Head{Status: Published, Date: now}},
		{Head{Status: Draft, Date: past}, Head{Status: Published, Date: past}},
		{Head{Status: Draft, Date: future}, Head{Status: Scheduled, Date: future}},
	} {
		got := c.before
		got.Publish(now)
		if got.Status != c.after.Status || !got.Date.Equal(c.after.Date) {
			t.Errorf("%v became %v", c.before, got)
		}
	}
}

func TestDatesAreTheSameIfTheyAreStoredAlike(t *testing.T) {
	date := rapid.Custom(func(t *rapid.T) time.Time {
		at := time.Unix(0, 0).Add(time.Duration(rapid.IntRange(-4, 4).Draw(t, "step")) * 400 * time.Microsecond)
		return at.In(time.FixedZone("", rapid.SampledFrom([]int{0, 30, 3600, 3630, -3600}).Draw(t, "offset")))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := date.Draw(t, "a"), date.Draw(t, "b")
		if want := FormatDate(StoredDate(a)) == FormatDate(StoredDate(b)); sameDate(a, b) != want {
			t.Errorf("want %v", want)
		}
	})
}

func TestParseDate(t *testing.T) {
	zone := time.FixedZone("", 3600)
	for text, want := range map[string]string{
		"2021-03-04 23:30:00 -0800":         "2021-03-04T23:30:00-08:00",
		"2021-03-04T23:30:00.1239-08:00":    "2021-03-04T23:30:00.123-08:00",
		"2021-03-04t23:30:00z":              "2021-03-04T23:30:00Z",
		"2021-03-04T23:30+0530":             "2021-03-04T23:30:00+05:30",
		"2021-03-04 23:30:00 -8":            "2021-03-04T23:30:00-08:00",
		"2021-03-04 23:30:00 +0000 UTC":     "2021-03-04T23:30:00Z",
		"2021-03-04 23:30 UTC":              "2021-03-04T23:30:00Z",
		"Thu Mar  4 23:30:00 2021 -0800":    "2021-03-04T23:30:00-08:00",
		"2021-03-04 23:30:00 2021 -0800":    "2021-03-04T23:30:00-08:00",
		"2021-3-4":                          "2021-03-04T00:00:00+01:00",
		"2021/03/04 9:05":                   "2021-03-04T09:05:00+01:00",
		"4 March 2021":                      "2021-03-04T00:00:00+01:00",
		"Sept. 4th, 2021 at 3:05pm":         "2021-09-04T15:05:00+01:00",
		"Thu, 04 Mar 2021 23:30:00 GMT":     "2021-03-04T23:30:00Z",
		"Thursday, 4 August 2021 01:00 +02": "2021-08-04T01:00:00+02:00",
	} {
		if got, err := ParseDate(text, zone); err != nil || FormatDate(got) != want {
			t.Errorf("%q: got %s, %v; want %s", text, FormatDate(got), err, want)
		}
	}
	for text, cause := range map[string]string{
		"01/02/2024": "which is the day", "2024-01-02 10:00 CST": "offset",
		"2024-02-30": "isn't a date", "soon": "isn't a date",
	} {
		if _, err := ParseDate(text, zone); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want a word on %q", text, err, cause)
		}
	}
}

func TestStoredDatesComeBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", rapid.IntRange(-50000, 50000).Draw(t, "offset"))
		date := StoredDate(time.UnixMicro(rapid.Int64Range(-6e16, 2e17).Draw(t, "micros")).In(zone))
		back, err := ReadStoredDate(FormatDate(date))
		if err != nil || !back.Equal(date) || FormatDate(back) != FormatDate(date) {
			t.Fatalf("%v came back as %v, %v", date, back, err)
		}
	})
}
