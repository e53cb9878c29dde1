package folder

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"billet/internal/refs"
	"billet/model"
	"billet/storage/blog"
	"billet/storage/change"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

var must = storagetest.Must

// desk is a blog and a folder.
type desk struct {
	*testing.T
	blog *blog.Blog
	dir  string
	// notes has what the last run said, a line for each file.
	notes string
}

type files = map[string]string

func newDesk(t *testing.T, content files) *desk {
	d := &desk{T: t, blog: blog.New(storagetest.Open(t, memory.Engine, "memory:"), "ann", nil), dir: t.TempDir()}
	d.write(content)
	return d
}

func (d *desk) write(content files) {
	for name, text := range content {
		must(d, os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o700))
		must(d, os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600))
	}
}

func read(t testing.TB, dir string) files {
	content := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(filepath.Join(dir, name)); err == nil && !entry.IsDir() {
			content[name] = string(data)
		}
		return err
	}))
	return content
}

func (d *desk) options() Options {
	d.notes = ""
	return Options{Tell: func(e Entry) { d.notes += fmt.Sprintln(e.Name, e.Outcome, e.Note) }}
}

func (d *desk) expect(got fmt.Stringer, err error) func(want string, notes ...string) {
	return func(want string, notes ...string) {
		d.Helper()
		unnoted := func(note string) bool { return !strings.Contains(d.notes, note) }
		if err != nil || !strings.HasPrefix(got.String(), want) || slices.ContainsFunc(notes, unnoted) {
			d.Fatalf("got %s, %v; want %s and %q in:\n%s", got, err, want, notes, d.notes)
		}
	}
}

func (d *desk) imports(path ...string) func(string, ...string) {
	name := filepath.Join(d.dir, filepath.Join(path...))
	return d.expect(Import(d.Context(), d.blog, []string{name}, d.options()))
}

func (d *desk) exports(dir, format string) func(string, ...string) {
	return d.expect(Export(d.Context(), d.blog, dir, format, d.options()))
}

func (d *desk) post(slug string) model.Post {
	d.Helper()
	post, err := d.blog.Get(d.Context(), slug)
	must(d, err)
	return post
}

func (d *desk) change(slug string, change func(*model.Post)) {
	post := d.post(slug)
	change(&post)
	_, err := d.blog.Replace(d.Context(), slug, post)
	must(d, err)
}

func (d *desk) slugs(filter blog.Filter) string {
	heads, err := d.blog.Page(d.Context(), filter, model.Cursor{}, 100)
	must(d, err)
	return strings.Join(slices.Sorted(slices.Values(model.Slugs(heads))), " ")
}

func page(matter string) string {
	return "---\ndate: 2021-03-04 23:30:00 -0800\n" + matter + "\n---\nText.\n"
}

var picture = string(storagetest.Picture(100))

var hugoSite = files{
	"hugo.toml":                "[permalinks]\nposts = '/:year/:slug/'\n",
	"README.md":                "# About",
	"themes/t/content/demo.md": page("title: Demo"),
	"public/posts/a.md":        page("title: Built"),
	"content/about.md":         "---\ntitle: About\n---\n",
	"content/posts/_index.md":  page("title: Posts"),
	"content/posts/Thumbs.db":  "\x00",
	"content/posts/soup.md": "\ufeff+++\r\ntitle = \"Soup\"\r\ndate = 2021-03-04\r\nweight = 3 # light\r\n+++\r\n" +
		"![](/img/pot.png) ![](gone.png) ![](../../../outside.png)\r\n",
	"content/posts/soup.fr.md":         page("title: Soupe"),
	"content/posts/old/soup/index.md":  page("title: Old soup") + "{{< figure src=\"bowl.png\" >}}\n",
	"content/posts/old/soup/bowl.png":  picture,
	"content/posts/broken.md":          "---\ntitle: Tea: notes\n---\n",
	"content/posts/later.md":           "---\ntitle: Later\ndate: 2999-01-01\n---\n",
	"content/secret/_index.md":         "---\ncascade:\n  draft: true\n---\n",
	"content/secret/plan.md":           page("title: Plan"),
	"content/posts/2020-01-02-note.md": "# A note\n\nPlain.",
	"static/img/pot.png":               picture,
}

func TestASiteComesInAndGoesOutUnchanged(t *testing.T) {
	d := newDesk(t, hugoSite)
	dry := d.options()
	dry.DryRun = true
	d.expect(Import(t.Context(), d.blog, []string{d.dir}, dry))("6 added")
	d.imports()("6 added, 0 updated, 0 unchanged, 6 skipped (1 of", "broken.md failed line 2", "Thumbs.db skipped",
		"missing images: gone.png, ../../../outside.png", "so this one is soup-2")
	lists := []string{d.slugs(blog.Filter{}), d.slugs(blog.Filter{Drafts: true}), d.slugs(blog.Filter{Lang: "fr"})}
	if got := strings.Join(lists, ", "); got != "note soup soup-2 soup-fr, later plan, soup-fr" {
		t.Errorf("got %s", got)
	}
	pasts, err := d.blog.Origins().Provenance(t.Context(), []model.Head{d.post("soup-fr").Head})
	if err != nil || pasts[0].Address != "/fr/2021/soupe/" || pasts[0].Translations[0].Slug != "soup-2" {
		t.Errorf("got %+v, %v", pasts, err)
	}

	d.imports()("0 added, 0 updated, 6 unchanged")
	d.imports("content", "posts")("0 added, 0 updated, 5 unchanged")
	d.exports(d.dir, "")("0 added, 0 updated, 6 unchanged, 0 skipped")
	if !maps.Equal(read(t, d.dir), hugoSite) {
		t.Error("the site has changed")
	}
	elsewhere := t.TempDir()
	d.exports(elsewhere, "")("6 added")
	for name, text := range read(t, elsewhere) {
		want := hugoSite[name]
		if name == "content/secret/plan.md" { // its section, which hides it, stays behind
			want = page("title: Plan\ndraft: true")
		}
		if text != want || len(read(t, elsewhere)) != 8 {
			t.Errorf("%s became %q", name, text)
		}
	}
	d.expect(Import(t.Context(), d.blog, []string{elsewhere}, d.options()))("0 added, 0 updated, 6 unchanged")

	d.change("soup-2", func(p *model.Post) { p.Title = "Stew" })
	d.exports(d.dir, "")("0 added, 1 updated")
	want := strings.Replace(hugoSite["content/posts/soup.md"], `"Soup"`, "'Stew'", 1)
	if got := read(t, d.dir)["content/posts/soup.md"]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportingAgain(t *testing.T) {
	d := newDesk(t, files{
		"a.md": page("title: A"), "b.md": page("title: B"), "c.md": page("title: C"), "d.md": page("title: D"),
	})
	d.imports()("4 added")
	d.change("b", func(p *model.Post) { p.Body = "Mine." })
	must(t, d.blog.Delete(t.Context(), d.post("c").Head))
	must(t, os.Rename(filepath.Join(d.dir, "d.md"), filepath.Join(d.dir, "e.md")))
	d.write(files{"a.md": page("title: A2"), "b.md": page("title: B2"), "c.md": page("title: C2")})
	d.imports()("0 added, 1 updated, 1 unchanged, 2 skipped", "both the file and its post b", "deleted here")
	if d.post("a").Title != "A2" || d.post("b").Body != "Mine." || d.slugs(blog.Filter{}) != "a b d" {
		t.Errorf("got %s", d.slugs(blog.Filter{}))
	}
}

func TestJekyllIsReadAsJekyllDoes(t *testing.T) {
	d := newDesk(t, files{
		"_config.yml":                   "permalink: pretty\n",
		"about.md":                      page("title: About"),
		"_drafts/idea.md":               "---\ntitle: Idea\n---\n",
		"_posts/2020-1-2-Soup.markdown": "---\ntags: hot food\ncategory: Home cooking\n---\n",
		"_posts/2020-01-03-hid.md":      "---\npublished: false\n---\n",
	})
	d.imports()("3 added")
	pasts, _ := d.blog.Origins().Provenance(t.Context(), []model.Head{d.post("soup").Head})
	got := fmt.Sprintf("%q %s %s", d.post("soup").Tags, pasts[0].Address, d.slugs(blog.Filter{Drafts: true}))
	if got != `["hot" "food" "Home cooking"] /home cooking/2020/01/02/Soup/ hid idea` {
		t.Errorf("got %s", got)
	}
}

func TestNothingOutsideTheFolderIsRead(t *testing.T) {
	d := newDesk(t, files{
		"secret.md": page("title: Secret"), "secret.png": picture, "blog/a.md": "![](link.png) ![](../secret.png)",
	})
	must(t, os.Symlink("../secret.md", filepath.Join(d.dir, "blog", "link.md")))
	must(t, os.Symlink("../secret.png", filepath.Join(d.dir, "blog", "link.png")))
	d.imports("blog")("1 added", "link.md failed")
	if images, err := d.blog.Images().List(t.Context(), d.post("a").Head); len(images) > 0 || err != nil {
		t.Errorf("got %v, %v", images, err)
	}
}

func TestNewPostsGoOutForHugoOrJekyll(t *testing.T) {
	d := newDesk(t, nil)
	soup, draft := storagetest.Post("soup", 0, "F#"), storagetest.Post("idea", 1)
	soup.Title, soup.Body, soup.Lang, draft.Status = `Soup: a "hot" take`, "![](pot.png)", "en", model.Draft
	for _, post := range []model.Post{soup, draft, storagetest.Post("mine", 2)} {
		_, err := d.blog.Save(t.Context(), post)
		must(t, err)
	}
	must(t, d.blog.Images().Attach(t.Context(), soup.Head, model.Attachment{Ref: "pot.png"}, []byte(picture)))
	for _, format := range Formats {
		dir := t.TempDir()
		d.exports(dir, format)("3 added")
		other := newDesk(t, read(t, dir))
		other.imports()("3 added")
		back := other.post("soup")
		same := back.Title == soup.Title && back.Date.Equal(soup.Date)
		if !same || !other.post("idea").Draft() || strings.Contains(other.notes, "missing") {
			t.Errorf("%s: got %+v\n%s", format, back, other.notes)
		}
		if _, err := exec.LookPath("hugo"); err == nil && format == "hugo" {
			output, err := exec.CommandContext(t.Context(), "hugo", "--source", dir).CombinedOutput()
			built := read(t, dir)
			hasImage := built["public/posts/soup/pot.png"] == picture
			if err != nil || !hasImage || built["public/posts/idea/index.html"] != "" {
				t.Errorf("hugo said %s, %v", output, err)
			}
		}
	}
	d.write(files{"content/posts/mine.md/x": "", "content/posts/soup.md": "Someone else's."})
	d.exports(d.dir, "")("1 added", "doesn't know")
}

func (d *desk) trySync(dir string, o SyncOptions) (Synced, error) {
	plan, err := PlanSync(d.Context(), d.blog, dir, o)
	if err != nil {
		return Synced{}, err
	}
	return plan.Run(d.Context(), change.NoTrash, nil)
}

func TestSync(t *testing.T) {
	d := newDesk(t, files{
		"a.md": page("title: A"), "b.md": page("title: B"), "c.md": page("title: C"),
		"d.md": page("title: D"), "e.md": page("title: E"),
	})
	sync := func(o SyncOptions, want string) Synced {
		t.Helper()
		o.Options = d.options()
		synced, err := d.trySync(d.dir, o)
		got := fmt.Sprintf("%d %d / %d %d", synced.In.Added, synced.In.Updated, synced.Out.Added, synced.Out.Updated)
		if err != nil || got != want {
			t.Fatalf("got %s, %v; want %s\n%s", got, err, want, d.notes)
		}
		return synced
	}
	sync(SyncOptions{}, "5 0 / 0 0")
	draft := storagetest.Post("private", 0)
	draft.Status = model.Draft
	_, err := d.blog.AddAll(t.Context(), []model.Post{storagetest.Post("new", 0), draft})
	must(t, err)
	d.change("a", func(p *model.Post) { p.Body = "From billet." })
	d.change("c", func(p *model.Post) { p.Body = "Mine." })
	d.write(files{"b.md": page("title: B2"), "c.md": page("title: Theirs")})
	must(t, d.blog.Delete(t.Context(), d.post("d").Head))
	must(t, os.Remove(filepath.Join(d.dir, "e.md")))

	conflicts := sync(SyncOptions{}, "0 1 / 1 1").Conflicts
	names := func() string { return strings.Join(slices.Sorted(maps.Keys(read(t, d.dir))), " ") }
	if len(conflicts) != 1 || strings.Count(d.notes, "--delete") != 2 || names() != "a.md b.md c.md d.md new.md" {
		t.Fatalf("got %d conflicts, %s\n%s", len(conflicts), names(), d.notes)
	}
	must(t, conflicts[0].Resolve(t.Context(), d.blog, true, false))
	sync(SyncOptions{Delete: true, Drafts: true}, "0 0 / 1 1")
	got := names() + ", " + d.slugs(blog.Filter{})
	keptMine := strings.HasSuffix(read(t, d.dir)["c.md"], "title: C\n---\nMine.")
	if got != "a.md b.md c.md new.md private.md, a b c new" || !keptMine {
		t.Errorf("got %s", got)
	}
	d.write(files{"new.md": strings.Replace(read(t, d.dir)["new.md"], "Text", "Words", 1)})
	sync(SyncOptions{}, "0 1 / 0 0")
	sync(SyncOptions{}, "0 0 / 0 0")
}

const export = `<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><wp:wxr_version>1.2</wp:wxr_version>
<item><title>Sun &amp;amp; rain</title><link>https://example.org/2021/sun/</link><wp:post_id>1</wp:post_id>
 <wp:post_name>sun</wp:post_name><wp:post_type>post</wp:post_type><wp:status>publish</wp:status>
 <wp:post_date>2021-03-04 23:30:00</wp:post_date><wp:post_date_gmt>2021-03-05 07:30:00</wp:post_date_gmt>
 <category domain="post_tag">Sky</category>
 <content:encoded><![CDATA[Sun.

Rain.` + "\x0b" + `]]></content:encoded>
 <wp:comment><wp:comment_id>7</wp:comment_id><wp:comment_author>a@example.org</wp:comment_author>
  <wp:comment_author_IP>192.0.2.1</wp:comment_author_IP><wp:comment_date>2021-03-06 00:00:00</wp:comment_date>
  <wp:comment_content>Yes</wp:comment_content><wp:comment_approved>1</wp:comment_approved></wp:comment>
 <wp:comment><wp:comment_id>8</wp:comment_id><wp:comment_content>Spam</wp:comment_content>
  <wp:comment_approved>spam</wp:comment_approved></wp:comment></item>
<item><title></title><wp:post_id>2</wp:post_id><wp:post_name></wp:post_name>
 <wp:post_date>0000-00-00 00:00:00</wp:post_date><wp:post_type>post</wp:post_type><wp:status>draft</wp:status></item>
<item><title>Private</title><wp:post_id>3</wp:post_id><wp:post_date>2021-01-01 00:00:00</wp:post_date>
 <wp:post_type>post</wp:post_type><wp:status>private</wp:status></item>
<item><title>Locked</title><wp:post_id>4</wp:post_id><wp:post_type>post</wp:post_type>
 <wp:status>publish</wp:status><wp:post_password>x</wp:post_password></item>
</channel></rss>`

func TestWordPress(t *testing.T) {
	for _, text := range []string{export, "\ufeff\n" + strings.ReplaceAll(export, "\n", "\r\n")} {
		d := newDesk(t, files{"Export.XML": text, "cut.xml": text[:900], "feed.xml": "<rss/>"})
		d.imports("Export.XML")("4 added")
		d.imports("Export.XML")("0 added, 0 updated, 4 unchanged")
		d.imports("cut.xml")("0 added", "failed line")
		d.imports("feed.xml")("0 added", "no WordPress export")
		sun := d.post("sun")
		comments, _ := d.blog.Comments().Public(t.Context(), sun)
		drafts := d.slugs(blog.Filter{Drafts: true})
		got := fmt.Sprintf("%s|%s|%q|%s|%d %s",
			sun.Title, model.FormatDate(sun.Date), sun.Body, drafts, len(comments), comments[0].Byline)
		if want := `Sun & rain|2021-03-04T23:30:00-08:00|"Sun.\n\nRain.\n"|locked post-2 private|1 a`; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// TestRealBlogs reads the folder that BILLET_TEST_BLOGS names: some blogs, and
// in expected.jsonl a line for each of their posts.
func TestRealBlogs(t *testing.T) {
	root := os.Getenv("BILLET_TEST_BLOGS")
	if root == "" {
		t.Skip("BILLET_TEST_BLOGS names no folder of real blogs")
	}
	expected, err := os.ReadFile(filepath.Join(root, "expected.jsonl"))
	must(t, err)
	describe := func(title, day string, tags []string, draft bool) string {
		keys := model.CleanTags(strings.Split(strings.ToLower(strings.Join(tags, "\n")), "\n"))
		slices.Sort(keys)
		return fmt.Sprintf("%q %s %q %v", title, day, keys, draft)
	}
	want := map[string][]string{}
	for line := range strings.Lines(string(expected)) {
		var e struct {
			Source, File, Title, Date, Status string
			Tags                              []string
			Draft                             bool
		}
		must(t, json.Unmarshal([]byte(line), &e))
		if strings.HasSuffix(e.File, ".xml") {
			e.Source = e.File
		}
		hidden := e.Status != "" && e.Status != "publish" || strings.HasPrefix(e.Title, "Password Protected")
		want[e.Source] = append(want[e.Source], describe(e.Title, e.Date, e.Tags, e.Draft || hidden))
	}
	for source, posts := range want {
		d := newDesk(t, nil)
		d.dir = filepath.Join(root, source)
		d.imports()(fmt.Sprint(len(posts), " added"))
		d.imports()(fmt.Sprint("0 added, 0 updated, ", len(posts), " unchanged"))
		for _, filter := range []blog.Filter{{}, {Drafts: true}} {
			heads, err := d.blog.Page(t.Context(), filter, model.Cursor{}, 1000)
			must(t, err)
			for _, head := range heads {
				got := describe(head.Title, head.Date.Format("2006-01-02"), head.Tags, head.Draft())
				if i := slices.Index(posts, got); i < 0 {
					t.Errorf("%s: no post like %s is expected", source, got)
				} else {
					posts = slices.Delete(posts, i, i+1)
				}
			}
		}
		if out := t.TempDir(); !strings.HasSuffix(source, ".xml") {
			d.exports(out, "")(fmt.Sprint(len(want[source]), " added"))
			originals := read(t, d.dir)
			for name, text := range read(t, out) {
				if text != originals[name] && !refs.IsImage(name) { // images lose their metadata
					t.Errorf("%s/%s came out changed", source, name)
				}
			}
		}
	}
}
