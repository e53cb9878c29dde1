package web

import (
	"context"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/redis"
	"billet/storage/storagetest"
)

type visitor struct {
	*fixture
	server *Server
}

func (f *fixture) serve() visitor {
	server, err := NewServer(f.store, f.site, func(err error) { f.Log(err) })
	f.must(err)
	return visitor{f, server}
}

func (v visitor) ask(r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	v.server.ServeHTTP(w, r)
	return w
}

func (v visitor) get(target string, status int) *httptest.ResponseRecorder {
	v.Helper()
	w := v.ask(httptest.NewRequest(http.MethodGet, target, nil))
	if w.Code != status {
		v.Fatalf("%s gave %d, want %d", target, w.Code, status)
	}
	return w
}

func (v visitor) page(target string) string {
	v.Helper()
	return v.get(target, http.StatusOK).Body.String()
}

func TestTheServerHasThePagesOfABuild(t *testing.T) {
	f := newFixture(t)
	f.site.BaseURL = "https://example.org/blog/"
	soup := f.publish("суп", 0, "![a](a.png)", "F#", "a/b")
	f.attach(soup, "a.png", storagetest.Picture(300))
	f.comment(soup, "Good.")
	f.build()
	v := f.serve()
	for name, want := range f.files() {
		for _, prefix := range []string{"/blog/", "/"} {
			if name != ledgerFile && name != missingFile &&
				searchLink.ReplaceAllString(v.page(prefix+escaped(name)), "") != want {
				t.Errorf("%s%s differs", prefix, name)
			}
		}
	}
	f.has(v.get("/blog", http.StatusMovedPermanently).Header().Get("Location"), "./blog/")
}

// held is a store whose whole blog can't be read until it is let go.
type held struct {
	storage.Driver
	letGo chan struct{}
}

func (h held) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	<-h.letGo
	return h.Driver.ScanRows(ctx, token)
}

func TestMostPagesComeBeforeTheWholeBlogIsReadAndAreTheSame(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(5, 6))
	targets := []string{
		"",
		"page/2/",
		feedFile,
		styleFile,
		tagsPath,
		"tags/море/page/3/",
		"tags/go/feed.xml",
		"authors/ann/",
		"search/?q=soup",
		tagPath("F#"),
	}
	var posts []model.Post
	for i := range 2*pageSize + 5 {
		post := storagetest.Post(fmt.Sprint("p", i), random.IntN(9), []string{"Go", "go", "F#"}[random.IntN(3)], "море")
		post.Body, post.Lang = "Soup ![a](a.png) [up](#top)", []string{"", "fr"}[random.IntN(2)]
		post = f.save(post)
		posts, targets = append(
			posts,
			post,
		), append(
			targets,
			postPath(post.Slug),
			f.attach(post, "a.png", storagetest.Picture(100)),
		)
	}
	f.must(f.blog.Origins().Put(t.Context(), []storage.RowWrite{f.blog.Origins().At(posts[1].ID, "").Put(blog.Origin{
		Translations: []blog.Translation{{ID: posts[0].ID, Slug: "p0"}, {ID: posts[2].ID, Slug: "p2"}},
	})}))
	f.comment(posts[1], "Good.")
	f.unpublish("p0")
	targets = slices.DeleteFunc(targets, func(target string) bool { return strings.HasPrefix(target, postPath("p0")) })

	hold := held{f.store.Driver, make(chan struct{})}
	f.store.Driver = hold
	v := f.serve()
	early := map[string]string{}
	for _, target := range targets {
		early[target] = v.page("/" + target)
	}
	f.has(early["posts/p1/"], "Good.", `hreflang`)
	close(hold.letGo)
	for _, target := range []string{
		"/posts/p0/", "/page/4/", "/page/02/", "/page/99999999999999999999/", "/page/9223372036854775807/",
		"/tags/none/", "/tags/a~b/", "/page/2/feed.xml", "/authors/ann/feed.xml",
	} {
		v.get(target, http.StatusNotFound)
	}
	for _, target := range targets {
		if late := v.page("/" + target); late != early[target] {
			t.Errorf("/%s was %q, and is %q", target, early[target], late)
		}
	}
}

func TestALinkLeadsToAPostThatIsNewToTheServer(t *testing.T) {
	f := newFixture(t)
	f.rename(f.publish("soup", 5, "Soup."), "broth")
	f.publish("first", 4, "[a](/posts/soup/)")
	v := f.serve()
	f.has(v.page("/posts/first/"), `href="../../posts/broth/">a<`)
	f.rename(f.publish("tea", 3, "Tea."), "cha")
	f.publish("second", 2, "[b](/posts/tea/)")
	f.has(v.page("/feed.xml"), "posts/cha/&#34;&gt;b")
}

func TestTheServerFollowsTheStore(t *testing.T) {
	f := newFixture(t)
	f.publish("newest", 0, "First.")
	v := f.serve()
	v.get("/posts/soup/", http.StatusNotFound)
	soup := f.publish("soup", 5, "![a](a.png) `b.png`")
	shown, unused := f.attach(
		soup,
		"a.png",
		storagetest.Picture(300),
	), f.attach(
		soup,
		"b.png",
		storagetest.Picture(500),
	)
	tag := v.get("/posts/soup/", http.StatusOK).Header().Get("ETag")
	f.has(v.get("/"+shown, http.StatusOK).Header().Get("Content-Type"), "image/png")
	v.get("/"+unused, http.StatusNotFound)

	again := httptest.NewRequest(http.MethodGet, "/posts/soup/", nil)
	again.Header.Set("If-None-Match", tag)
	if got := v.ask(again).Code; got != http.StatusNotModified {
		t.Errorf("an unchanged page gave %d", got)
	}
	f.comment(soup, "More salt.")
	f.has(v.ask(again).Body.String(), "More salt.")

	f.rename(soup, "broth")
	f.has(v.get("/posts/soup/", http.StatusMovedPermanently).Header().Get("Location"), "../../posts/broth/")
	f.has(v.get("/posts/broth", http.StatusMovedPermanently).Header().Get("Location"), "../posts/broth/")
	f.has(v.page("/"), "On soup")
	f.unpublish("broth")
	if strings.Contains(v.page("/")+v.page("/feed.xml")+v.page("/search/?q=on"), "soup") {
		t.Error("a draft is listed")
	}
	movedImage := "/" + strings.Replace(shown, "soup", "broth", 1)
	for _, target := range []string{"/posts/broth/", "/posts/soup/", movedImage, "/page/2/", "/../x", "/%00", "//x/"} {
		v.get(target, http.StatusNotFound)
	}
	if got := v.ask(httptest.NewRequest(http.MethodPost, "/", nil)).Code; got != http.StatusMethodNotAllowed {
		t.Errorf("POST gave %d", got)
	}
}

func TestSearchIsPaged(t *testing.T) {
	f := newFixture(t)
	for i := range pageSize + 1 {
		f.publish(fmt.Sprint("p", i), i, "L'œuvre &lt;b&gt;")
	}
	v := f.serve()
	first := v.page("/search/?q=oeuvre")
	f.has(first, "On p19", "<mark>œuvre</mark> &lt;b&gt;")
	second := v.page(
		"/search/" + html.UnescapeString(regexp.MustCompile(`rel="next" href="(.*?)"`).FindStringSubmatch(first)[1]),
	)
	f.has(second, "On p20")
	if strings.Count(second, `class="row"`) != 1 {
		t.Error(second)
	}
	f.has(v.page("/search/?q="+url.QueryEscape(`"><script>`)), `value="&#34;&gt;&lt;script&gt;"`, "No post has")
}

// proxy stands before a real server, and can cut it off.
type proxy struct {
	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

func (p *proxy) setCut(cut bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = cut
	for _, conn := range p.open {
		conn.Close()
	}
}

func (p *proxy) run(listener net.Listener, target string) {
	for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
		p.mu.Lock()
		if p.cut {
			client.Close()
		} else if server, err := net.Dial("tcp", target); err == nil {
			p.open = append(p.open, client, server)
			go func() { _, _ = io.Copy(client, server) }()
			go func() { _, _ = io.Copy(server, client); server.Close() }()
		}
		p.mu.Unlock()
	}
}

func loopback(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	storagetest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestTheServerOutlastsItsStore(t *testing.T) {
	address, err := url.Parse(storagetest.Server(t, "redis"))
	storagetest.Must(t, err)
	var p proxy
	listener := loopback(t)
	go p.run(listener, address.Host)
	address.Host = listener.Addr().String()
	f := fixtureOn(t, storagetest.Open(t, redis.Engine, address.String()))
	f.publish("soup", 0, "Hot.")
	v := f.serve()
	for range 2 { // before its first page, and after
		p.setCut(true)
		for _, target := range []string{"/", "/posts/soup/", "/search/?q=hot"} {
			w := v.get(target, http.StatusServiceUnavailable)
			if w.Header().Get("Retry-After") == "" || strings.Contains(w.Body.String(), "127.0.0.1") {
				t.Errorf("got %v %s", w.Header(), w.Body)
			}
		}
		p.setCut(false)
		for range 100 {
			if v.ask(httptest.NewRequest(http.MethodGet, "/", nil)).Code == http.StatusOK {
				break
			}
			time.Sleep(100 * time.Millisecond)
		}
		f.has(v.page("/posts/soup/"), "Hot.")
	}
}

func TestServeEndsWithItsContext(t *testing.T) {
	listener := loopback(t)
	ctx, stop := context.WithCancel(t.Context())
	v, ended := newFixture(t).serve(), make(chan error)
	go func() { ended <- v.server.Serve(ctx, listener) }()
	response, err := http.Get("http://" + listener.Addr().String())
	v.must(err)
	defer response.Body.Close()
	v.has(response.Header.Get("Content-Security-Policy"), "script-src 'none'")
	stop()
	v.must(<-ended)
	if _, err := listener.Accept(); err == nil {
		t.Error("it still listens")
	}
}

func BenchmarkServePost(b *testing.B) {
	f, post := benchmarkBlog(b)
	v := f.serve()
	v.page("/")
	for b.Loop() {
		v.page("/" + postPath(post.Slug))
	}
}
