package postfile

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"billet/model"
)

func TestAFileChangesOnlyTheKeysThatItNames(t *testing.T) {
	fields := func(p model.Post) map[string]string {
		values := map[string]string{"title": p.Title, "summary": p.Summary, "author": p.Byline, "language": p.Lang}
		values["tags"] = append(p.Tags, "")[0]
		for _, key := range []string{"series", "cover"} {
			values[key] = append(Extra(p, key), "")[0]
		}
		return values
	}
	old := model.Post{
		Head:  model.Head{Title: "en", Summary: "en", Byline: "en", Lang: "en", Tags: []string{"en"}},
		Extra: "series: &a en\ncover: *a\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		want, matter := fields(old), ""
		for _, key := range []string{"title", "summary", "author", "language", "tags", "series", "cover"} {
			switch value := rapid.SampledFrom([]string{"unnamed", "fr", "", `""`, "null", "~"}).Draw(t, key); value {
			case "unnamed":
			case "fr":
				want[key], matter = value, matter+key+": fr\n"
			default:
				want[key], matter = "", matter+key+": "+value+"\n"
			}
		}
		file, err := Parse([]byte("---\n"+matter+"---\nText."), utc)
		if got := fields(file.Over(old)); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestKeysAreRemovedInAnySpellingAndAtAnyDepth(t *testing.T) {
	old := model.Post{Head: model.Head{Summary: "S", Byline: "B", Tags: []string{"t"}}}
	old.Extra = "cover:\n  image: a.png\n  alt: A\nweight: 3\n"
	for _, text := range []string{
		"---\ndescription:\nauthors: []\ntags: []\ncover: {image: ''}\n---\n",
		"+++\nSummary = ''\nauthor = ''\ntags = []\n[cover]\nimage = ''\n+++\n",
		`{"summary": null, "author": {}, "tags": null, "cover": {"image": null}}`,
	} {
		file, err := Parse([]byte(text), utc)
		got := file.Over(old)
		if err != nil || got.Summary+got.Byline != "" || len(got.Tags) > 0 ||
			got.Extra != "cover:\n  alt: A\nweight: 3\n" {
			t.Errorf("%s gave %+v, %v", text, got, err)
		}
	}
}
