package kit

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"billet/model"
	"billet/storage"
)

func TestTagsReadBackAsWritten(t *testing.T) {
	odd := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune("\"\\,[]<&\u2028\t\x1b🍵"))))
	rapid.Check(t, func(t *rapid.T) {
		tags := rapid.SliceOf(odd).Draw(t, "tags")
		if got, err := HeadFields(model.Head{Tags: tags}).Head(); err != nil || !slices.Equal(got.Tags, tags) {
			t.Errorf("got %q, %v", got.Tags, err)
		}
	})
}

func TestTagsThatWereEditedByHand(t *testing.T) {
	fields := HeadFields(model.Head{Slug: "a"})
	tags := &fields[slices.Index(HeadColumns, "tags")]
	*tags = ` [ "a" , "\ud83c\udf75" ] `
	if head, err := fields.Head(); err != nil || !slices.Equal(head.Tags, []string{"a", "🍵"}) {
		t.Errorf("got %q, %v", head.Tags, err)
	}
	for _, *tags = range []string{
		``, `a, b`, `"a"`, `["a"`, `["a" "b"]`, `["a", 1]`, `[["a"]]`, `{"a": "b"}`, `["a"] b`, `null`, `["a", null]`,
	} {
		if head, err := fields.Head(); !errors.Is(err, storage.ErrInvalid) {
			t.Errorf("%s: got %q, %v", *tags, head.Tags, err)
		}
	}
}
