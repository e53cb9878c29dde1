package folder

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"billet/model"
	"billet/storage/blog"
)

const location = "GPS 48.85N 2.35E"

var located = picture + location

const illustrated = "---\ntitle: Plan\ndate: 2021-03-04\n---\nHush ![](/img/a.png) ![](b.png)\n"

// hiddenSites each have one post, plan, which its own front matter doesn't hide from the generator.
var hiddenSites = map[string]files{
	"a section": {
		"hugo.toml": "\n", "content/secret/_index.md": "---\ncascade: {draft: true}\n---\n",
		"content/secret/plan.md": illustrated, "static/img/a.png": located, "content/secret/plan/b.png": located,
	},
	"a bundle in a section": {
		"hugo.toml": "\n", "content/secret/_index.md": "---\ndraft: true\n---\n",
		"content/secret/plan/index.md": illustrated, "static/img/a.png": located, "content/secret/plan/b.png": located,
	},
	"a key of another tool's": {
		"content/posts/plan.md": strings.Replace(illustrated, "title", "private: true\ntitle", 1),
		"static/img/a.png":      located, "content/posts/plan/b.png": located,
	},
	"Jekyll's folder": {"_config.yml": "\n", "_drafts/plan.md": illustrated, "img/a.png": located, "b.png": located},
	"Jekyll's settings": {
		"_config.yml":               "defaults:\n- scope: {path: ''}\n  values:\n    published: false\n",
		"_posts/2021-03-04-plan.md": illustrated, "img/a.png": located, "2021/03/04/b.png": located,
	},
	"Astro": {"src/content/blog/_plan.md": illustrated, "public/img/a.png": located, "src/content/blog/b.png": located},
}

// count returns how many files have a text in them.
func count(content files, text string) (n int) {
	for _, data := range content {
		if strings.Contains(data, text) {
			n++
		}
	}
	return n
}

// build returns what the real generator makes of a folder, or nil if that isn't installed.
func build(t *testing.T, dir string) files {
	site, out := newDesk(t, read(t, dir)), t.TempDir()
	command := []string{"jekyll", "build", "--source", site.dir, "--destination", out}
	if s, err := survey(dir); err != nil || s.root.Close() != nil || s.content == "src/content" {
		return nil
	} else if !s.jekyll {
		command = []string{"hugo", "--source", site.dir, "--destination", out}
		site.write(files{"hugo.toml": "disableKinds = ['rss']\n", "layouts/_default/single.html": "{{ .Content }}"})
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil
	}
	if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return read(t, out)
}

func (d *desk) syncs(dir string) func(string, ...string) {
	synced, err := d.trySync(dir, SyncOptions{Options: d.options(), Drafts: true})
	return d.expect(synced.Out, err)
}

func (d *desk) saysNothingOfImages() {
	d.Helper()
	if strings.Contains(d.notes, ".png") {
		d.Errorf("got %s", d.notes)
	}
}

func TestADraftIsExportedAsADraft(t *testing.T) {
	for name, site := range hiddenSites {
		t.Run(name, func(t *testing.T) {
			d, elsewhere, clone := newDesk(t, site), t.TempDir(), newDesk(t, site).dir
			d.imports()("1 added")
			for _, dir := range []string{d.dir, clone} {
				d.exports(dir, "")("0 added, 0 updated, 1 unchanged")
				d.saysNothingOfImages()
				if !maps.Equal(read(t, dir), site) {
					t.Errorf("%s has changed", dir)
				}
			}

			d.exports(elsewhere, "")("1 added")
			d.syncs(elsewhere)("0 added, 0 updated, 1 unchanged")
			d.saysNothingOfImages()
			other := newDesk(t, read(t, elsewhere))
			other.imports()("1 added")
			other.saysNothingOfImages()
			if !other.post("plan").Draft() {
				t.Error("it is public")
			}
			hidden := func() {
				t.Helper()
				for name := range read(t, elsewhere) {
					if strings.HasSuffix(name, ".png") && !under(name, ".drafts") {
						t.Errorf("%s is public", name)
					}
				}
				if built := build(t, elsewhere); count(built, "Hush")+count(built, picture) > 0 {
					t.Errorf("the generator shows %d files", count(built, "Hush")+count(built, picture))
				}
			}
			hidden()

			d.change("plan", func(p *model.Post) { p.Publish(time.Now()) })
			d.syncs(elsewhere)("0 added, ")
			published := read(t, elsewhere)
			for name := range site {
				if strings.HasSuffix(name, ".png") && (published[name] != picture || count(published, picture) != 2) {
					t.Errorf("%s isn't in its place, and there alone", name)
				}
			}
			if built := build(t, elsewhere); built != nil && site["_drafts/plan.md"] == "" {
				for name, text := range built {
					if strings.Contains(text, "Hush") && built[filepath.Dir(name)+"/b.png"] != picture {
						t.Errorf("%s lacks its image", name)
					}
				}
				if built["img/a.png"] != picture || count(built, "Hush") != 1 {
					t.Error("the generator doesn't show the post and its images")
				}
			}

			d.change("plan", func(p *model.Post) { p.Unpublish() })
			d.exports(elsewhere, "")("0 added, 1 updated")
			hidden()
		})
	}
}

func TestAPartOfASiteIsHeldBackAsTheWholeIs(t *testing.T) {
	for name, site := range hiddenSites {
		for file, text := range site {
			if !strings.Contains(text, "Hush") {
				continue
			}
			for _, part := range []string{file, filepath.Dir(file)} {
				d := newDesk(t, site)
				d.imports(part)("1 added")
				in, err := ReadFile(filepath.Join(d.dir, file))
				must(t, err)
				if d.slugs(blog.Filter{}) != "" || in.Status != model.Draft {
					t.Errorf("%s: %s is public", name, part)
				}
			}
		}
	}
}

func TestAWithdrawnPostLeavesAnImageThatAnotherShows(t *testing.T) {
	d := newDesk(t, files{"content/a.md": "![](/x.png)", "content/b.md": "B ![](/x.png)", "static/x.png": picture})
	elsewhere := t.TempDir()
	d.imports()("2 added")
	d.exports(elsewhere, "")("2 added")
	for _, slug := range []string{"a", "b"} {
		d.change(slug, func(p *model.Post) { p.Unpublish() })
		d.exports(elsewhere, "")("0 added, 1 updated")
		if read(t, elsewhere)["static/x.png"] != picture {
			t.Fatalf("the image went with %s", slug)
		}
		d.change(slug, func(p *model.Post) { p.Publish(time.Now()) })
		d.exports(elsewhere, "")("0 added, 1 updated")
	}
}

func TestALocationGoesOnlyToTheFolderThatItCameFrom(t *testing.T) {
	site := files{"content/plan.md": illustrated, "static/img/a.png": located, "content/plan/b.png": located}
	d := newDesk(t, site)
	d.imports()("1 added")
	// This is an image as it was stored before it had From.
	head := d.post("plan").Head
	must(t, d.blog.Images().Detach(t.Context(), head, []string{"b.png"}))
	old := model.Attachment{Ref: "b.png", Path: "content/plan/b.png"}
	must(t, d.blog.Images().Attach(t.Context(), head, old, []byte(located)))

	for _, format := range []string{"", "hugo", "jekyll"} {
		dir := t.TempDir()
		d.exports(dir, format)("1 added")
		if got := read(t, dir); count(got, location) > 0 || count(got, picture) != 2 {
			t.Errorf("%q: %d images have a location", format, count(got, location))
		}
		d.exports(dir, format)("0 added, 0 updated, 1 unchanged")
		d.saysNothingOfImages()
		d.syncs(dir)("0 added, 0 updated, 1 unchanged")
		d.saysNothingOfImages()
	}

	must(t, os.RemoveAll(filepath.Join(d.dir, "static")))
	must(t, os.RemoveAll(filepath.Join(d.dir, "content", "plan")))
	d.exports(d.dir, "")("0 added, 0 updated, 1 unchanged")
	if !maps.Equal(read(t, d.dir), site) {
		t.Error("the images didn't come back as they were")
	}
}
