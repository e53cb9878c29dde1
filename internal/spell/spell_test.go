package spell

import (
	"os"
	"slices"
	"testing"
)

func TestHunspell(t *testing.T) {
	speller := New("en")
	wrong, err := speller.Wrong(t.Context(), "", []string{"house", "hosue", "isn’t", "maïson"})
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil || !slices.Equal(wrong, []string{"hosue", "maïson"}) {
		t.Errorf("got %q, %v", wrong, err)
	}
	if suggestions, err := speller.Suggest(t.Context(), "en-GB", "hosue"); !slices.Contains(suggestions, "house") {
		t.Errorf("got %q, %v", suggestions, err)
	}
	if _, err := speller.Wrong(t.Context(), "tlh", []string{"x"}); err == nil {
		t.Error("a language without a dictionary was checked")
	}
}
