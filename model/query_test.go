package model

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchMatches(t *testing.T) {
	for _, c := range []struct {
		query, body string
		want        bool
	}{
		{"oeuvre", "L'œuvre", true},
		{"ete", "l’été", true},
		{"ÉTÉ", "ete", true},
		{"題", "日本語の題", true},
		{"本語", "日本語の題", true},
		{"東京都", "東京と京都", false},
		{"go", "私はGoが好き", true},
		{"ｶﾞｽ", "ガス", true},
		{"c++", "I like C++.", true},
		{"c++", "I like cake", false},
		{`"tea" OR`, "tea or coffee", true},
		{"tea cof", "coffee and tea", true},
		{"tea milk", "coffee and tea", false},
		{"fee", "coffee", false},
		{"***", "***", false},
	} {
		if got := ParseQuery(c.query).Matches(Post{Body: c.body}.SearchText()); got != c.want {
			t.Errorf("%q in %q: got %v", c.query, c.body, got)
		}
	}
}

func TestAnIndexOfTokensMissesNoMatch(t *testing.T) {
	letters := rapid.SampledFrom([]rune("abÉœ +#.日本のがー\u0301\u3099ﾞ①ｱйक\u093f"))
	rapid.Check(t, func(t *rapid.T) {
		post := Post{Body: rapid.StringOfN(letters, 0, 30, -1).Draw(t, "body")}
		query := ParseQuery(rapid.StringOfN(letters, 1, 3, -1).Draw(t, "query"))
		if !query.Matches(post.SearchText()) {
			return
		}
		for _, prefix := range query.Prefixes() {
			hasPrefix := func(token string) bool { return strings.HasPrefix(token, prefix) }
			if !slices.ContainsFunc(post.Tokens(), hasPrefix) {
				t.Fatalf("no token of %q begins with %q", post.Tokens(), prefix)
			}
		}
	})
}

func TestPassageShowsTheMatch(t *testing.T) {
	body := strings.Repeat("filler words ", 50) + "un bel été\nà Paris"
	query := ParseQuery("ete")
	passage := query.Passage(body)
	found := query.Find(passage, 5)
	if !strings.HasPrefix(passage, "…") || len(found) != 1 || passage[found[0].Start:found[0].End] != "été" {
		t.Errorf("got %q with %v", passage, found)
	}
}
