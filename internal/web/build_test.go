package web

import (
	"encoding/xml"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"billet/internal/config"
	"billet/internal/postfile"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/redis"
	"billet/storage/driver/sqlite"
	"billet/storage/storagetest"
)

// crawl checks that no page has a script, that the XML parses, and that each link within the site leads to a file.
func (f *fixture) crawl() {
	f.Helper()
	const base = "https://example.org/under/here/"
	files := f.files()
	for name, content := range files {
		if strings.HasSuffix(name, ".xml") {
			f.must(xml.Unmarshal([]byte(content), new(struct{})))
		}
		if !strings.HasSuffix(name, ".html") || name == missingFile {
			continue
		}
		from, _ := url.Parse(base + escaped(name))
		document, err := html.Parse(strings.NewReader(content))
		f.must(err)
		for n := range document.Descendants() {
			for _, a := range append(n.Attr, html.Attribute{}) {
				if n.Type == html.ElementNode && n.Data == "script" || strings.HasPrefix(a.Key, "on") {
					f.Fatalf("%s runs a script: %s", name, content)
				}
				if a.Key != "href" && a.Key != "src" || strings.HasPrefix(a.Val, "data:image/") {
					continue
				}
				to, err := from.Parse(a.Val)
				f.must(err)
				if at, within := strings.CutPrefix(
					"https://"+to.Host+to.Path,
					base,
				); !within ||
					files[fileAt(at)] == "" {
					f.Fatalf("%s links to %s, which isn't there", name, a.Val)
				}
			}
		}
	}
}

func TestASiteHasEveryKindOfPage(t *testing.T) {
	t.Run(
		"sqlite",
		func(t *testing.T) { everyKindOfPage(t, sqlite.Engine, "sqlite:"+filepath.Join(t.TempDir(), "blog.db")) },
	)
	t.Run("redis", func(t *testing.T) { everyKindOfPage(t, redis.Engine, storagetest.Server(t, "redis")) })
	t.Run("cassandra", func(t *testing.T) { everyKindOfPage(t, cassandra.Engine, storagetest.Server(t, "cassandra")) })
}

func everyKindOfPage(t *testing.T, engine storage.Engine, address string) {
	f := fixtureOn(t, storagetest.Open(t, engine, address))
	f.site = config.Site{Title: "Pot & Pan", Description: "Soups", BaseURL: "https://example.org/under/here"}
	for i := range pageSize {
		f.publish(fmt.Sprint("filler-", i), 10+i, "Filler.", "go")
	}
	soup := f.publish(
		"soup",
		0,
		"Tea 🍵 ![pot](<a pot.png>) [next](../filler-1/#top) [tags](/tags/)",
		"Go",
		"F",
		"F#",
		"F%",
		"a/b",
		"a,b",
		"море",
	)
	picture := f.attach(soup, "a pot.png", storagetest.Picture(500))
	f.comment(soup, "More *salt*.")
	if built := f.build(); built.Posts != pageSize+1 || len(built.Problems) > 0 {
		t.Errorf("got %+v", built)
	}
	f.crawl()
	files := f.files()
	f.has(files["posts/soup/index.html"], "Tea 🍵", "More <em>salt</em>.", `href="../../posts/filler-1/#top"`,
		`<meta property="og:image" content="https://example.org/under/here/`+picture+`">`)
	f.has(files["index.html"], "Pot &amp; Pan", "On soup", `href="./page/2/"`)
	f.has(files["tags/go/page/2/index.html"], "On filler-19")
	f.has(files["authors/ann/index.html"], "Makes soup.", "On soup")
	f.has(files["feed.xml"], "urn:billet:post:"+soup.ID, "https://example.org/under/here/"+picture)
	f.has(files["sitemap.xml"], "<loc>https://example.org/under/here/posts/soup/</loc>")
	f.has(files["404.html"], `href="/under/here/tags/"`)
	for _, tag := range soup.Tags {
		f.has(files[fileAt(tagPath(tag))], "On soup", ">"+model.TagKey(tag)+"</h1>")
		f.has(files[tagPath(tag)+feedFile], "On soup")
	}
	f.has(f.serve().page("/search/?q=tea"), "On soup")
}

func TestNothingPrivateIsBuilt(t *testing.T) {
	f := newFixture(t)
	draft := storagetest.Post("secret-draft", 0, "secret-tag")
	draft.Status, draft.Extra = model.Draft, "aliases: [/secret-alias/]\n"
	draft = f.rename(f.save(draft), "secret-renamed")
	open := f.publish("open", 1, "`in-code.png` <!-- ![a](in-comment.png) -->")
	f.must(f.blog.Origins().Put(t.Context(), []storage.RowWrite{
		f.blog.Origins().At(
			open.ID,
			"",
		).Put(
			blog.Origin{File: "/secret-folder", Translations: []blog.Translation{{ID: draft.ID, Slug: draft.Slug}}},
		),
	}))
	_, err := f.blog.Comments().Add(t.Context(), blog.WallOf("ann"), storagetest.Note("secret-wall"))
	f.must(err)
	edit, err := f.blog.Edit(t.Context(), "open")
	f.must(err)
	edit.Post.Body = "secret-change"
	_, err = f.blog.SaveEdit(t.Context(), edit)
	f.must(err)
	var hidden []string
	for i, ref := range []string{"in-code.png", "in-comment.png", "unused.png"} {
		hidden = append(hidden, f.attach(open, ref, storagetest.Picture(100*(i+1))))
	}
	f.build()
	f.has(f.files()["posts/open/index.html"], "in-code.png")
	for _, text := range append(hidden, "secret", "1971") {
		f.nowhere(text)
	}

	gone := f.publish("withdrawn", 0, "![a](a.png) withdrawn", "withdrawn")
	picture := f.attach(gone, "a.png", storagetest.Picture(900))
	f.build()
	f.has(f.files()[picture], "PNG")
	f.unpublish("withdrawn")
	f.build()
	f.nowhere("withdrawn")
	if _, err := os.Stat(filepath.Join(f.dir, "posts", "withdrawn")); err == nil {
		t.Error("its folder is left")
	}
}

func TestProblemsAreListedByEveryBuild(t *testing.T) {
	f := newFixture(t)
	f.publish("soup", 0, `[a]({{< ref "stew" >}}) ![b](b.png) {{< chart >}}`)
	want := []Problem{
		{"soup", BrokenLink, "post:stew"},
		{"soup", MissingImage, "b.png"},
		{"soup", UnknownShortcode, "chart"},
	}
	for range 2 {
		if got := f.build().Problems; !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
	f.publish("stew", 1, "Stew.")
	if got := f.build().Problems; !slices.Equal(got, want[1:]) {
		t.Errorf("got %v", got)
	}
}

func TestOldAddressesAndTranslations(t *testing.T) {
	f := newFixture(t)
	soup := storagetest.Post("soup", 0)
	soup.Extra = "aliases: [/old.html, beside, /posts/soupe/, /Tags/, /style.css/x, " +
		"/search/, /.billet, /../../out/, '/a\\..\\b', '/?p=1', /nul/]\n"
	soup = f.rename(f.save(soup), "broth")
	soupe := storagetest.Post("soupe", 1)
	soupe.Lang, soupe.Body = "fr", "[ici](/2020/01/soup/)"
	soupe = f.save(soupe)
	f.must(f.blog.Origins().Put(t.Context(), []storage.RowWrite{
		f.blog.Origins().At(
			soup.ID,
			"",
		).Put(
			blog.Origin{Address: "/2020/01/soup/", Translations: []blog.Translation{{ID: soupe.ID}}},
		),
	}))
	f.build()
	f.crawl()
	var redirects []string
	for name, content := range f.files() {
		if strings.Contains(content, "; url="+rootFrom(name)+"posts/broth/") {
			redirects = append(redirects, name)
		}
	}
	slices.Sort(redirects)
	if want := []string{
		"2020/01/beside/index.html",
		"2020/01/soup/index.html",
		"old.html",
		"out/index.html",
		"posts/soup/index.html",
	}; !slices.Equal(
		redirects,
		want,
	) {
		t.Errorf("got %q", redirects)
	}
	f.has(f.files()["posts/broth/index.html"], `hreflang="fr" href="../../posts/soupe/">Français`)
	f.has(f.files()["posts/soupe/index.html"], `<html lang="fr">`, `href="../../posts/broth/">ici`)
}

func TestOthersFilesAreLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.publish("soup", 0, "Soup.")
	f.publish("stew", 1, "Stew.")
	mine := map[string]string{"CNAME": "a", "index.html": "b", "posts/soup/notes.txt": "c"}
	for name, text := range mine {
		f.put(name, text)
	}
	outside := t.TempDir()
	f.must(os.Symlink(outside, filepath.Join(f.dir, "authors")))
	f.build()
	mine["posts/stew/index.html"] = "changed by hand"
	f.put("posts/stew/index.html", "changed by hand")
	f.unpublish("soup")
	f.unpublish("stew")
	if got := f.build(); !slices.Equal(got.Foreign, []string{"index.html", "posts/stew/index.html"}) ||
		got.Removed != 1 {
		t.Errorf("got %+v", got)
	}
	for name, text := range mine {
		if got := f.files()[name]; got != text {
			t.Errorf("%s is now %q", name, got)
		}
	}
	if strays, _ := os.ReadDir(outside); len(strays) > 0 {
		t.Errorf("wrote %v through a link", strays)
	}
}

func TestARebuildMendsWhatWasLostOrCutOff(t *testing.T) {
	f := newFixture(t)
	f.publish("soup", 0, "Soup.")
	f.build()
	want := f.files()
	f.must(os.Remove(filepath.Join(f.dir, styleFile)))
	f.put(journalFile, "index.html\nposts/stew/index.html\n")
	f.put("index.html", "<ht")
	f.put("posts/stew/index.html", "<ht")
	f.put(feedFile, want[feedFile]) // as a checkout leaves it
	if got := f.build(); got.Written != 2 || got.Removed != 1 || len(got.Foreign) > 0 {
		t.Errorf("got %+v", got)
	}
	f.sameSite(f.files(), want)
}

func TestAnotherBilletsExcerptsAreNotTrusted(t *testing.T) {
	f := newFixture(t)
	soup := f.publish("soup", 0, "Soup.")
	f.build()
	want := f.files()
	out, err := openFolder(f.dir)
	f.must(err)
	defer out.root.Close()
	out.Program, out.Digests[soup.ID] = "older", details{Stamp: out.Digests[soup.ID].Stamp, Address: "/wrong/"}
	f.must(out.save(false))
	f.build()
	f.sameSite(f.files(), want)
}

func (f *fixture) sameSite(got, want map[string]string) {
	f.Helper()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[name] != want[name] && name != ledgerFile {
			f.Fatalf("%s is %q, want %q", name, got[name], want[name])
		}
	}
}

func TestARebuildEqualsAFreshBuild(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(3, 4))
	slug := func() string { return fmt.Sprint("post-", random.IntN(12)) }
	for i := range pageSize - 4 {
		f.publish(fmt.Sprint("filler-", i), i, "Filler.", "t1")
	}
	for step := range 80 {
		body := fmt.Sprintf("Step %d [link](../%s/) ![a](a%d.png)", step, slug(), random.IntN(2))
		name := slug()
		post, err := f.blog.Get(t.Context(), name)
		switch action := random.IntN(8); {
		case err != nil:
			f.publish(name, random.IntN(30), body, fmt.Sprint("t", random.IntN(3)))
		case action == 0:
			f.must(f.blog.Delete(t.Context(), post.Head))
		case action == 1:
			f.rename(post, fmt.Sprint("moved-", step))
		case action == 2:
			f.comment(post, body)
		case action == 3:
			f.attach(post, "a0.png", storagetest.Picture(100*step))
		case action == 4:
			f.unpublish(post.Slug)
		case action == 5:
			f.site.Title = body
		default:
			post.Title, post.Body, post.Status = fmt.Sprint("Title ", step), body, model.Published
			f.save(post)
		}
		f.build()
		fresh := *f
		fresh.dir = t.TempDir()
		fresh.build()
		f.sameSite(f.files(), fresh.files())
	}
	if got := f.build(); got.Written+got.Removed > 0 {
		t.Errorf("with no change, got %+v", got)
	}
}

func TestAnyTextStaysTextAndInsideTheFolder(t *testing.T) {
	pieces := []string{
		"..",
		"/",
		`\`,
		".",
		"%2e",
		"%",
		"#",
		"?",
		":",
		" ",
		"a",
		"A",
		"ß",
		"ss",
		"σ",
		"ς",
		"é",
		"con",
		"index.html",
		"feed.xml",
		"page",
		"tags",
		"posts",
		"<script>",
		`" onload="`,
		"'",
		"&",
		"]]>",
		"\x1b",
		"🍵",
		"題",
		"{{.}}",
		"javascript:",
		"~",
	}
	random := rand.New(rand.NewPCG(5, 6))
	text := func() (made string) {
		for range 1 + random.IntN(4) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	f := newFixture(t)
	f.site = config.Site{Title: text(), Description: text(), Language: text()}
	for i := range 150 {
		post := storagetest.Post(fmt.Sprint("p", i), i, text(), text())
		post.Title, post.Summary, post.Byline = text(), text(), text()
		post.Extra = postfile.WithExtra("", "aliases", "/"+text(), text(), "/"+text()+"/"+text())
		f.save(post)
	}
	if built := f.build(); len(built.Foreign) > 0 {
		t.Errorf("pages stood in each other's way: %q", built.Foreign)
	}
	f.crawl()
	files, seen := f.files(), map[string]bool{}
	for name := range files {
		if seen[folded(name)] || strings.ContainsAny(name, `\:?"<>`) {
			t.Errorf("%q won't do on every file system", name)
		}
		seen[folded(name)] = true
	}
	tags, err := f.blog.Tags(t.Context())
	f.must(err)
	for _, tag := range tags {
		if got := strings.Count(files[fileAt(tagPath(tag.Name))], `class="row"`); got != min(tag.Count, pageSize) {
			t.Errorf("the page of %q has %d posts, want %d", tag.Name, got, tag.Count)
		}
	}
	if beside, _ := os.ReadDir(filepath.Dir(f.dir)); len(beside) != 1 {
		t.Errorf("wrote beside the folder: %v", beside)
	}
}

func TestADrawingIsOnlyEverAnImage(t *testing.T) {
	f := newFixture(t)
	drawing := f.attach(
		f.publish("soup", 0, "![a](a.svg)"),
		"a.svg",
		[]byte(
			`<svg xmlns="http://www.w3.org/2000/svg" width='1" x="' viewBox="5,5 20 10" onload="a()">`+
				`<script>a()</script></svg>`,
		),
	)
	f.build()
	f.has(f.files()[drawing], `width="1&#34; x=&#34;" viewBox="0 0 20 10"><image `)
	f.nowhere("a()")
}

func TestAThemeReplacesSomeFiles(t *testing.T) {
	f, theme := newFixture(t), newFixture(t)
	f.publish("soup", 0, "Soup.")
	f.build()
	theme.put("bottom.html", "<p>Thanks from {{.Site.Title}}")
	theme.put("custom.css", "p { color: teal }")
	f.site.Theme = theme.dir
	f.build()
	f.has(f.files()["posts/soup/index.html"], "Soup.", "Thanks from Blog")
	f.has(f.files()[styleFile], "--accent", "teal")

	theme.put("row.html", "{{if}}")
	for want, site := range map[string]config.Site{
		"row.html": f.site, "can't be read": {Theme: theme.dir + "x"}, "base URL": {BaseURL: "javascript:x"},
	} {
		if _, err := Build(t.Context(), f.store, site, f.dir, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPreviewOfAnUnsavedDraftIsOnePage(t *testing.T) {
	f := newFixture(t)
	post := model.NewPost()
	post.Title, post.Body = "Unsaved", "![a](a.png) [b](post:soup)"
	f.attach(post, "a.png", storagetest.Picture(300))
	page, err := Preview(t.Context(), f.blog, f.site, post)
	f.must(err)
	f.has(string(page), ">Unsaved</h1>", `src="data:image/png;base64,iVBOR`, "<style>:root")
	if strings.Contains(string(page), styleFile) {
		t.Error("it needs another file")
	}
}

func benchmarkBlog(b *testing.B) (*fixture, model.Post) {
	f := newFixture(b)
	body := strings.Repeat(
		"Some *words*, and a [link](https://example.org/) in a line of ordinary length.\n\n",
		40,
	) + "```go\nfunc main() { println(1) }\n```\n"
	var last model.Post
	for i := range 1000 {
		last = f.publish(fmt.Sprint("post-", i), i, body, fmt.Sprint("tag", i%50), fmt.Sprint("tag", i%7))
	}
	return f, last
}

func BenchmarkBuild(b *testing.B) {
	f, _ := benchmarkBlog(b)
	for b.Loop() {
		f.dir = b.TempDir()
		f.build()
	}
}

func BenchmarkRebuildAfterOneEdit(b *testing.B) {
	f, post := benchmarkBlog(b)
	f.build()
	for b.Loop() {
		post.Body += "More."
		post = f.save(post)
		f.build()
	}
}
