package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/semaphore"

	"billet/internal/config"
	"billet/internal/refs"
	"billet/storage"
	"billet/storage/blog"
)

const (
	requestTime  = 15 * time.Second
	shutdownTime = 5 * time.Second

	// These bound the memory that a crowd can take.
	mostConnections = 2048
	mostPages       = 32
	mostSearches    = 2
	mostImageBytes  = 128 << 20
)

// Server serves a blog live, and only ever reads it.
type Server struct {
	site                    *site
	catalogs                *catalogs
	pages, searches, images *semaphore.Weighted
	warn                    func(error)
}

// NewServer returns a server that tells warn what went wrong, since visitors aren't told.
func NewServer(store *storage.Store, settings config.Site, warn func(error)) (*Server, error) {
	s, err := newSite(settings)
	if err != nil {
		return nil, err
	}
	return &Server{
		site: s, catalogs: &catalogs{site: s, store: store}, warn: seldom(warn),
		pages: semaphore.NewWeighted(mostPages), searches: semaphore.NewWeighted(mostSearches), images: semaphore.NewWeighted(mostImageBytes),
	}, nil
}

// seldom drops the warnings that come soon after another: in an outage every request fails.
func seldom(warn func(error)) func(error) {
	quiet := make(chan struct{}, 1)
	return func(err error) {
		select {
		case quiet <- struct{}{}:
			time.AfterFunc(5*time.Second, func() { <-quiet })
			warn(err)
		default:
		}
	}
}

// Serve answers on a listener until ctx ends, and then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler: s, MaxHeaderBytes: 32 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: time.Minute,
	}
	s.catalogs.refreshSoon(ctx) // the first reading is the long one, and needn't wait for a visitor
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, mostConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// answer is a response: a file, an image that is yet to be read, or a redirect.
type answer struct {
	status   int
	file     string
	body     []byte
	image    *image
	location string
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", "script-src 'none'; object-src 'none'; base-uri 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache") // ask each time: a post may have been withdrawn
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "This site can only be read.", http.StatusMethodNotAllowed)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestTime)
	defer cancel()
	// A proxy may or may not have taken the base URL's path off.
	at := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, s.site.basePath), "/")
	a, err := s.answer(ctx, r, at)
	if err == nil && a.image != nil {
		size := min(int64(a.image.File.Size), mostImageBytes)
		if err = s.images.Acquire(ctx, size); err == nil {
			defer s.images.Release(size)
			a.body, err = a.image.read(ctx, blog.New(s.catalogs.store, "", nil))
		}
	}
	if err != nil {
		a = s.failure(r, at, err)
	}
	header.Set("Content-Type", contentType(cmp.Or(a.file, indexFile)))
	switch a.status {
	case http.StatusOK:
		header.Set("ETag", fmt.Sprintf(`"%016x"`, xxhash.Sum64(a.body)))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.body))
		return
	case http.StatusMovedPermanently:
		header.Set("Location", a.location)
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "5")
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // the visitor may have left
}

func (s *Server) failure(r *http.Request, at string, err error) answer {
	j := s.site.emptyCatalog(nil).liveJob(r.Context(), r, &page{path: at})
	if errors.Is(err, errGone) || errors.Is(err, storage.ErrNotFound) {
		body, _ := j.notFound() // the status will do if the theme is broken
		return answer{status: http.StatusNotFound, body: body}
	}
	if r.Context().Err() == nil {
		s.warn(err)
	}
	if _, ofStore := errors.AsType[*storage.Error](err); ofStore || errors.Is(err, context.DeadlineExceeded) {
		body, _ := j.message("Back soon", "The blog can’t be read just now. Try again in a moment.")
		return answer{status: http.StatusServiceUnavailable, body: body}
	}
	body, _ := j.message("Something went wrong", "This page can’t be shown.")
	return answer{status: http.StatusInternalServerError, body: body}
}

func (c *catalog) liveJob(ctx context.Context, r *http.Request, p *page) *job {
	j := c.newJob(ctx, p, nil)
	if j.live = true; j.base == "" && r.Host != "" {
		j.base = "http://" + r.Host + "/"
	}
	return j
}

func (s *Server) answer(ctx context.Context, r *http.Request, at string) (answer, error) {
	turns := s.pages
	if at == searchPath {
		turns = s.searches
	}
	if err := turns.Acquire(ctx, 1); err != nil {
		return answer{}, err
	}
	defer turns.Release(1)

	if r.URL.Path+"/" == s.site.basePath {
		return answer{status: http.StatusMovedPermanently, location: "./" + escaped(path.Base(at)) + "/"}, nil
	}
	return s.lookUp(ctx, r, at, true)
}

func (s *Server) lookUp(ctx context.Context, r *http.Request, at string, hurry bool) (answer, error) {
	file := fileAt(at)
	wantsImage := refs.IsImage(file)
	if wantsImage { // only its post's page can tell whether it is public
		file = fileAt(path.Dir(file) + "/")
	}
	c, posts, err := s.catalogs.current(ctx, file, hurry)
	if err != nil {
		return answer{}, err
	}
	p := c.pages[file]
	switch {
	case at == searchPath:
		p = &page{path: searchPath, render: func(j *job) ([]byte, error) { return j.search(r.URL.Query()) }}
	case c.pages[at+"/"+indexFile] != nil || at+"/" == searchPath:
		return answer{status: http.StatusMovedPermanently, location: rootFrom(at) + escaped(at) + "/"}, nil
	case p == nil || file == missingFile || wantsImage && !p.whole:
		return answer{}, errGone
	case p.movedTo != nil:
		return answer{status: http.StatusMovedPermanently, location: rootFrom(at) + escaped(postPath(p.movedTo.Slug))}, nil
	}
	j := c.liveJob(ctx, r, p)
	j.posts = posts
	body, err := p.render(j)
	if j.lost && c.directory != c && !wantsImage { // the whole blog may know where the link leads
		return s.lookUp(ctx, r, at, false)
	}
	if err != nil || !wantsImage {
		return answer{status: http.StatusOK, file: file, body: body}, err
	}
	i := slices.IndexFunc(j.images, func(img image) bool { return img.path() == at })
	if i < 0 {
		return answer{}, errGone
	}
	return answer{status: http.StatusOK, file: at, image: &j.images[i]}, nil
}
