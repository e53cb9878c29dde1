//go:build linux

// Package bench times billet through each of its interfaces, beside the peers
// that are on PATH. Each benchmark repeats its own work, in turns with the
// peer's, and reports medians and their ratio. Run it with make bench.
package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"billet/internal/postfile"
	"billet/model"
	"billet/storage/compare"
	"billet/storage/storagetest"
)

var must = storagetest.Must

// work is a folder for the whole run.
var work string

func TestMain(m *testing.M) {
	var err error
	work, err = os.MkdirTemp("", "billet-bench")
	if err != nil {
		panic(err)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		_ = os.Setenv(name, filepath.Join(work, name))
	}
	status := m.Run()
	_ = os.RemoveAll(work)
	os.Exit(status)
}

// seed is BILLET_BENCH_SEED, so that a run can use posts that nothing was tuned to.
var seed, _ = strconv.ParseUint(cmp.Or(os.Getenv("BILLET_BENCH_SEED"), "1"), 10, 64)

// peersUpTo is the largest blog that the peers are given: beyond it they take minutes, and Hugo gigabytes.
const peersUpTo = 10_000

// eachSize runs a benchmark on blogs of each size.
func eachSize(b *testing.B, run func(b *testing.B, posts int)) {
	for _, posts := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint("posts=", posts), func(b *testing.B) { run(b, posts) })
	}
}

var made sync.Map

// once returns a path in the work folder, which create fills the first time.
func once(name string, create func(path string)) string {
	path := filepath.Join(work, name)
	if _, done := made.LoadOrStore(name, true); !done {
		create(path)
	}
	return path
}

func billet(b *testing.B, args ...string) *exec.Cmd {
	return exec.Command(once("billet", func(path string) {
		build := exec.Command("go", "build", "-trimpath", "-o", path, "billet")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		run(b, build)
	}), args...)
}

func run(b *testing.B, command *exec.Cmd) {
	b.Helper()
	var complaints strings.Builder
	command.Stderr = &complaints
	if err := command.Run(); err != nil {
		b.Fatalf("%s: %s", command, &complaints)
	}
}

// folder returns a folder of made-up posts, in which entry-N is the Nth newest.
// With bytes above 0, each is about that long. BILLET_BENCH_POSTS may name
// another program to write them, which takes DIR --posts N --seed N [--bytes N].
func folder(b *testing.B, posts, bytes int) string {
	return once(fmt.Sprint("posts-", posts, "-", bytes), func(dir string) {
		if generator := os.Getenv("BILLET_BENCH_POSTS"); generator != "" {
			flags := strings.Fields(fmt.Sprintf("--posts %d --seed %d --bytes %d", posts, seed, bytes))
			run(b, exec.Command(generator, append([]string{dir}, flags...)...))
			return
		}
		must(b, os.Mkdir(dir, 0o700))
		random := rand.New(rand.NewPCG(seed, 0))
		for n := range posts {
			post := compare.SamplePost(random, n)
			post.Body = "Opening " + post.Body
			for len(post.Body) < bytes {
				post.Body += compare.SamplePost(random, n).Body
			}
			must(b, os.WriteFile(filepath.Join(dir, post.Slug+".md"), postfile.Format(post, postfile.Dialect{}), 0o600))
		}
	})
}

// blogURL returns the URL of an SQLite store that holds such a folder.
func blogURL(b *testing.B, posts, bytes int) string {
	return "sqlite:" + once(fmt.Sprint("blog-", posts, "-", bytes), func(path string) {
		run(b, billet(b, "--store", "sqlite:"+path, "import", folder(b, posts, bytes)))
	})
}

// commonWord returns one from the middle of the newest post.
func commonWord(b *testing.B, posts int) string {
	data, err := os.ReadFile(filepath.Join(folder(b, posts, 0), "entry-0.md"))
	must(b, err)
	words := strings.Fields(string(data))
	for _, word := range words[len(words)/2:] {
		if len(word) >= 4 && model.Slugify(word) == word {
			return word
		}
	}
	return "opening"
}

// side is one of the things that a benchmark compares. It returns how long one go took.
type side struct {
	name string
	time func() time.Duration
}

func timing(name string, do func()) side {
	return side{name, func() time.Duration {
		start := time.Now()
		do()
		return time.Since(start)
	}}
}

// peer is a side that is left out unless its program is there and the blog is small enough.
func peer(s side, posts int) []side {
	if _, err := exec.LookPath(s.name); err != nil || posts > peersUpTo {
		return nil
	}
	return []side{s}
}

// race lets the sides take turns, and reports each one's median, and the others' over the first's.
func race(b *testing.B, rounds int, ours side, others ...side) {
	sides := append([]side{ours}, others...)
	times := make([][]time.Duration, len(sides))
	for range rounds {
		for i, s := range sides {
			times[i] = append(times[i], s.time())
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, s := range sides {
		b.ReportMetric(float64(median(times[i]))/1e6, s.name+"-ms")
		if i > 0 {
			b.ReportMetric(float64(median(times[i]))/float64(median(times[0])), s.name+"/"+ours.name)
		}
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
