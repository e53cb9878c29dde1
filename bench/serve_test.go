//go:build linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"
)

// server is billet serve, on a port of its own.
type server struct {
	b      *testing.B
	pid    int
	url    string
	client *http.Client
	stop   func()
}

func serve(b *testing.B, store string) *server {
	program := billet(b, "--store", store, "serve", "--http", "127.0.0.1:0")
	said, err := program.StdoutPipe()
	must(b, err)
	must(b, program.Start())
	stop := func() {
		_ = program.Process.Kill()
		_ = program.Wait()
	}
	b.Cleanup(stop)
	line, err := bufio.NewReader(said).ReadString('\n')
	must(b, err)
	url := regexp.MustCompile(`http://[\d.:]*\d`).FindString(line)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200}}
	return &server{b, program.Process.Pid, url + "/", client, stop}
}

func (s *server) get(path string) {
	response, err := s.client.Get(s.url + path)
	if err != nil {
		s.b.Error(err)
		return
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		s.b.Error(path, response.Status, err)
	}
}

// starting times a new server up to its first answer.
func starting(b *testing.B, name, store, path string) side {
	return side{name, func() time.Duration {
		var s *server
		defer func() { s.stop() }()
		return timing("", func() { s = serve(b, store); s.get(path) }).time()
	}}
}

// afterEdit times the first look at a post that has changed.
func (s *server) afterEdit(name, store string) side {
	return side{name, func() time.Duration {
		editOne(s.b, store)
		return timing("", func() { s.get("posts/entry-50/") }).time()
	}}
}

// settled returns a server that has read the whole blog.
func settled(b *testing.B, store string) *server {
	s := serve(b, store)
	s.get("sitemap.xml")
	return s
}

func BenchmarkServe(b *testing.B) {
	eachSize(b, func(b *testing.B, posts int) {
		store := blogURL(b, posts, 0)
		race(b, 5, starting(b, "start", store, ""))
		race(b, 1, starting(b, "sitemap", store, "sitemap.xml"))
		s := settled(b, store)
		for name, path := range map[string]string{
			"first": "", "last": fmt.Sprintf("page/%d/", posts/20), "post": "posts/entry-7/", "tag": "tags/topic0/",
			"feed": "feed.xml", "search": "search/?q=" + commonWord(b, posts),
		} {
			race(b, 101, timing(name, func() { s.get(path) }))
		}
		race(b, 5, s.afterEdit("after-edit", store))
	})
}

// BenchmarkCrowd has 200 connections read posts for a minute.
func BenchmarkCrowd(b *testing.B) {
	const posts, length = 10_000, time.Minute
	s := settled(b, blogURL(b, posts, 0))
	times, end := make([][]time.Duration, 200), time.Now().Add(length)
	var readers sync.WaitGroup
	for i := range times {
		readers.Go(func() {
			for time.Now().Before(end) && !b.Failed() {
				path := fmt.Sprintf("posts/entry-%d/", rand.N(posts))
				times[i] = append(times[i], timing("", func() { s.get(path) }).time())
			}
		})
	}
	time.Sleep(length / 4)
	b.ReportMetric(status(s.pid, "status", "VmRSS:")/1024, "early-MB")
	readers.Wait()
	all := slices.Sorted(slices.Values(slices.Concat(times...)))
	b.ReportMetric(status(s.pid, "status", "VmRSS:")/1024, "late-MB")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(all)), "requests")
	b.ReportMetric(float64(all[len(all)*99/100])/1e6, "p99-ms")
}
