package postfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"billet/model"
)

var utc = Dialect{Zone: time.UTC}

func describe(f File) string {
	return fmt.Sprintf("%s|%s|%q|%s|%s", f.Title, model.FormatDate(f.Date), f.Tags, f.Status, strings.TrimSpace(f.Body))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: Soup\ndate: 2021-03-04 23:30:00 -0800\ntags: [a, b c]\ndraft: true\n---\nHot.\n"
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"loose fences": "\n" + strings.ReplaceAll(clean, "---\n", "--- \n"),
		"capitals": "---\nTitle: Soup\nDate: March 4, 2021 11:30 PM -08:00\n" +
			"Tags: a\nCategory: b c\nDraft: Yes\n...\nHot.",
		"Jekyll's flag": "---\ntitle: Soup\npubDate: '2021-03-04T23:30-08:00'\n" +
			"tags:\n- a\n- b c\npublished: false\n---\nHot.",
		"TOML": "+++\ntitle = 'Soup'\ndate = 2021-03-04T23:30:00-08:00\ndraft = true\n" +
			"[taxonomies]\ntags = ['a', 'b c']\n+++\nHot.",
		"JSON": "{\n\t\"title\": \"Soup\", \"date\": \"2021-03-04T23:30:00-08:00\", " +
			"\"tags\": [\"a\", \"b c\"], \"draft\": true\n}\nHot.",
	} {
		f, err := Parse([]byte(text), utc)
		if want := `Soup|2021-03-04T23:30:00-08:00|["a" "b c"]|draft|Hot.`; err != nil || describe(f) != want ||
			f.Extra != "" {
			t.Errorf("%s: got %s, %q, %v", name, describe(f), f.Extra, err)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"---\ndraft: false\ntitle: Tea: notes\n---\n": "line 3: invalid YAML",
		"---\ntitle: Tea: notes\n---\n":               "line 2: invalid YAML",
		"+++\na = 1\ntitle = Tea\n+++\n":              "line 3: invalid TOML",
		"{\n\"a\": 1,\n}\n":                           "line 3: invalid JSON",
		"---\ntitle: Tea\ndate: 01/02/2024\n---\n":    "line 3: the date",
		"---\ntitle: Tea\ndate: yesterday\n---\n":     "line 3:",
		"---\ntitle: [Tea]\n---\n":                    "line 2: the title",
		"---\ntitle: Tea\ndraft: true\nText":          "line 1: the front matter has no closing",
		"---\n title: Tea\ndraft: true\n---\n":        "line 2: invalid YAML",
		"---\ndraft:true\n---\n":                      "line 2: the front matter has no keys",
		"a\ncaf\xe9":                                  "line 2: the text isn't UTF-8",
	} {
		if _, err := Parse([]byte(text), utc); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatMayBePrivateIsADraft(t *testing.T) {
	for _, matter := range []string{
		"draft: maybe", "draft: [1]", "published: later", "draft: false\npublished: false", "draft: false\ndraft: true",
		"private: true", "password: x", "expiryDate: 2001-01-01", "build: {render: never}",
	} {
		if f, err := Parse([]byte("---\n"+matter+"\n---\n"), utc); err != nil || f.Status != model.Draft {
			t.Errorf("%q: got %q, %v", matter, f.Status, err)
		}
	}
}

func TestRulesAreNotFrontMatter(t *testing.T) {
	const text = "---\nJust a line.\n---\nMore."
	if f, err := Parse([]byte(text), utc); err != nil || f.Body != text {
		t.Errorf("got %q, %v", f.Body, err)
	}
}

func TestHeading(t *testing.T) {
	for body, want := range map[string]string{
		"\n# Soup #\ntext": "Soup", "Soup\r\n====\r\n": "Soup", "# Soup\rtext\r": "Soup",
		"Intro\n\n## C#\n": "C#", "```sh\n# comment\n```": "", "#hashtag": "",
	} {
		if got := Heading(body); got != want {
			t.Errorf("%q: got %q", body, got)
		}
	}
}

func drawPost(t *rapid.T) model.Post {
	text := rapid.OneOf(
		rapid.String(),
		rapid.SampledFrom([]string{`Soup: a "hot" take`, "no", "1.0", "null", "- a", "a\n---\nb", " a "}),
	)
	post := model.Post{Body: text.Draw(t, "body")}
	post.Title, post.Summary = text.Draw(t, "title"), text.Draw(t, "summary")
	post.Tags = model.CleanTags(rapid.SliceOfN(text, 0, 3).Draw(t, "tags"))
	post.Date = time.UnixMilli(
		rapid.Int64Range(0, 1.7e12).Draw(t, "date"),
	).In(
		time.FixedZone("", 900*rapid.IntRange(-40, 40).Draw(t, "zone")),
	)
	post.Status = rapid.SampledFrom([]model.Status{model.Draft, model.Published}).Draw(t, "status")
	return post
}

func TestAPostSurvivesItsFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		post := drawPost(t)
		post.Extra = "cover:\n  image: a.png\n"
		data := Format(post, utc)
		if f, err := Parse(data, utc); err != nil || !f.SameText(post) || (f.Status == model.Draft) != post.Draft() {
			t.Fatalf("%s came back as %+v, %v", data, f.Post, err)
		}
	})
}

var originals = []string{
	"\ufeff---\r\n# Mine.\r\nTitle:   'Soup'\r\n\r\ncategories:\r\n  - food\r\ntags: [a,b]\r\n" +
		"# Last.\r\nweight: 3 # light\r\n---\r\nHot.\r\n",
	"+++\ntitle = \"Soup\"\ndescription = '''\nLong'''\n\n" +
		"[taxonomies]\ntags = [\n  \"a\",\n]\n[extra]\nweight = 3\n+++\nHot.\n",
	"{\n    \"title\": \"Soup\",\n    \"weight\":   3\n}\nHot.\n",
	"Hot.\n",
}

func TestRewritingChangesOnlyWhatChanged(t *testing.T) {
	for i, want := range []string{
		"\ufeff---\r\n# Mine.\r\nTitle: Stew\r\n\r\ncategories:\r\n  - food\r\ntags: [a,b]\r\n" +
			"# Last.\r\nweight: 3 # light\r\n---\r\nHot.\r\n",
		strings.Replace(originals[1], `"Soup"`, "'Stew'", 1),
		strings.Replace(originals[2], "Soup", "Stew", 1),
		"---\ntitle: Stew\n---\nHot.\n",
	} {
		f, _ := Parse([]byte(originals[i]), utc)
		now := f.Post
		if same, _ := Rewrite([]byte(originals[i]), f.Post, now, utc); string(same) != originals[i] {
			t.Errorf("untouched, %q became %q", originals[i], same)
		}
		now.Title = "Stew"
		if got, err := Rewrite([]byte(originals[i]), f.Post, now, utc); err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestAnyRewriteReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := []byte(rapid.SampledFrom(originals).Draw(t, "original"))
		was, _ := Parse(original, utc)
		was.Status = model.Published
		now := drawPost(t)
		now.Extra = was.Extra
		data, err := Rewrite(original, was.Post, now, utc)
		if err != nil {
			t.Fatal(err)
		}
		f, err := Parse(data, utc)
		if len(f.Tags) == len(now.Tags) && len(model.CleanTags(append(f.Tags, now.Tags...))) == len(now.Tags) {
			f.Tags = now.Tags // their order follows the file
		}
		if err != nil || !f.SameText(now) || (f.Status == model.Draft) != now.Draft() {
			t.Fatalf("%q came back as %+v, %v", data, f.Post, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, text := range originals {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data, utc)
		if err != nil {
			return
		}
		now := file.Post
		now.Title = "Other"
		rewritten, err := Rewrite(data, file.Post, now, utc)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := Parse(rewritten, utc); err != nil || back.Title != now.Title || back.Body != now.Body {
			t.Fatalf("%q came back as %+v, %v", rewritten, back.Post, err)
		}
	})
}
