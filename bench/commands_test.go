//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
)

func running(b *testing.B, name string, command func() *exec.Cmd) side {
	return timing(name, func() { run(b, command()) })
}

// zk returns a command for a notebook of the folder's posts.
func zk(b *testing.B, posts int, args ...string) *exec.Cmd {
	notebook := once(fmt.Sprint("zk-", posts), func(dir string) {
		must(b, os.CopyFS(dir, os.DirFS(folder(b, posts, 0))))
		run(b, exec.Command("zk", "init", "--no-input", dir))
	})
	return exec.Command("zk", append([]string{"--no-input", "--notebook-dir", notebook}, args...)...)
}

func BenchmarkCommands(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		store := blogURL(b, posts, 0)
		word := commonWord(b, posts)
		latest := func(more ...string) []string {
			return append(strings.Fields("list --quiet --no-pager --sort created- --limit 20"), more...)
		}
		post := filepath.Join(folder(b, posts, 0), "entry-1.md")
		for _, c := range []struct {
			name         string
			ours, theirs []string
		}{
			{"list", []string{"list"}, latest("--format", "oneline")},
			{"list-tag", []string{"list", "--tag", "topic3"}, latest("--format", "oneline", "--tag", "topic3")},
			{"tags", []string{"tags"}, []string{"tag", "list", "--quiet", "--no-pager"}},
			{"search", []string{"search", word}, latest("--match", word)},
			{"show", []string{"show", "entry-1"}, nil},
			{"edit", []string{"edit", "entry-1", post}, nil},
		} {
			b.Run(c.name, func(b *testing.B) {
				var peers []side
				if c.theirs != nil {
					peers = peer(running(b, "zk", func() *exec.Cmd { return zk(b, posts, c.theirs...) }), posts)
				}
				ours := func() *exec.Cmd { return billet(b, append(c.ours, "--store", store)...) }
				race(b, 15, running(b, "billet", ours), peers...)
			})
		}
	})
}

// heavy times a command that is given a new name to write to each time, and reports its peak memory.
func heavy(b *testing.B, name string, command func(target string) *exec.Cmd) side {
	return side{name, func() time.Duration {
		dir := b.TempDir()
		defer os.RemoveAll(dir)
		c := command(filepath.Join(dir, "target"))
		// A child starts with its parent's peak as its own.
		debug.FreeOSMemory()
		must(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
		took := running(b, name, func() *exec.Cmd { return c }).time()
		b.ReportMetric(peakMB(c.ProcessState), name+"-MB")
		return took
	}}
}

func rounds(posts int) int {
	if posts > peersUpTo {
		return 1
	}
	return 5
}

func BenchmarkImport(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		ours := func(db string) *exec.Cmd { return billet(b, "--store", "sqlite:"+db, "import", folder(b, posts, 0)) }
		theirs := func(string) *exec.Cmd { return zk(b, posts, "index", "--force", "--quiet") }
		race(b, rounds(posts), heavy(b, "billet", ours), peer(heavy(b, "zk", theirs), posts)...)
	})
}

// BenchmarkWholeBlog times the other commands that read every post.
func BenchmarkWholeBlog(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		store, copied := blogURL(b, posts, 0), "sqlite:"+filepath.Join(b.TempDir(), "copy.db")
		for _, c := range []struct {
			name string
			args func(target string) []string
		}{
			{"copy", func(string) []string { return []string{"copy", store, copied} }},
			{"diff", func(string) []string { return []string{"diff", store, copied} }},
			{"check", func(string) []string { return []string{"--store", store, "check"} }},
			{"reimport", func(string) []string { return []string{"--store", store, "import", folder(b, posts, 0)} }},
			{"export", func(dir string) []string { return []string{"--store", copied, "export", dir} }},
		} {
			race(b, 1, heavy(b, c.name, func(target string) *exec.Cmd { return billet(b, c.args(target)...) }))
		}
	})
}

// hugoSite makes the pages that billet build does: posts with coloured code, paged lists, tags and feeds.
var hugoSite = map[string]string{
	"hugo.toml": "baseURL = 'https://example.org/'\ntitle = 'Blog'\n" +
		"pagination.pagerSize = 20\nservices.rss.limit = 20\n" +
		"taxonomies.tag = 'tags'\nmarkup.highlight.noClasses = false\n",
	"layouts/_default/single.html": `<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Date }}` +
		`{{ range .GetTerms "tags" }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}{{ .Content }}`,
	"layouts/_default/list.html": `<!doctype html><title>{{ .Title }}</title>` +
		`{{ range .Paginator.Pages }}{{ partialCached "row.html" . .Path }}{{ end }}`,
	"layouts/partials/row.html": `<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ .Date }}` +
		`{{ .Summary | plainify | truncate 200 }}`,
}

func hugo(b *testing.B, posts int, destination string) *exec.Cmd {
	source := once(fmt.Sprint("hugo-", posts), func(dir string) {
		must(b, os.CopyFS(filepath.Join(dir, "content"), os.DirFS(folder(b, posts, 0))))
		for name, text := range hugoSite {
			must(b, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			must(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
	})
	return exec.Command("hugo", "--quiet", "--destination", destination, "--source", source)
}

// editOne gives entry-50 a text that it never had.
func editOne(b *testing.B, store string) {
	edit := billet(b, "--store", store, "edit", "entry-50", "-")
	edit.Stdin = strings.NewReader(fmt.Sprint("Opening, ", time.Now()))
	run(b, edit)
}

func BenchmarkBuild(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		build := func(dir string) *exec.Cmd {
			return billet(b, "--store", blogURL(b, posts, 0), "build", "--base-url", "https://example.org/", dir)
		}
		theirs := func(dir string) *exec.Cmd { return hugo(b, posts, dir) }
		race(b, rounds(posts), heavy(b, "billet", build), peer(heavy(b, "hugo", theirs), posts)...)

		site := b.TempDir()
		run(b, build(site))
		race(b, 3, side{"rebuild", func() time.Duration {
			editOne(b, blogURL(b, posts, 0))
			return running(b, "", func() *exec.Cmd { return build(site) }).time()
		}})
	})
}

// BenchmarkRealPosts uses the blogs in the folder that BILLET_TEST_BLOGS names.
func BenchmarkRealPosts(b *testing.B) {
	blogs, _ := filepath.Glob(filepath.Join(os.Getenv("BILLET_TEST_BLOGS"), "*", "*"))
	if os.Getenv("BILLET_TEST_BLOGS") == "" {
		b.Skip("BILLET_TEST_BLOGS names no folder of real blogs")
	}
	paths := []string{"import"}
	for _, path := range blogs {
		if info, err := os.Stat(path); filepath.Ext(path) == ".xml" {
			paths = append(paths, path)
		} else if err == nil && info.IsDir() {
			paths = append(paths, filepath.Dir(path))
		}
	}
	store := "sqlite:" + filepath.Join(b.TempDir(), "real.db")
	run(b, billet(b, append(paths, "--store", store)...))
	race(
		b,
		5,
		heavy(b, "import", func(db string) *exec.Cmd { return billet(b, append(paths, "--store", "sqlite:"+db)...) }),
	)
	race(b, 5, heavy(b, "build", func(dir string) *exec.Cmd { return billet(b, "--store", store, "build", dir) }))
	race(b, 15, running(b, "search", func() *exec.Cmd { return billet(b, "--store", store, "search", "release") }))
}

func peakMB(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
