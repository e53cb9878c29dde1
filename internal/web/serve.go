package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/semaphore"

	"billet/internal/config"
	"billet/storage"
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
	planner                 *planner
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
		site:     s,
		planner:  newPlanner(s, store),
		pages:    semaphore.NewWeighted(mostPages),
		searches: semaphore.NewWeighted(mostSearches),
		images:   semaphore.NewWeighted(mostImageBytes),
		warn:     seldom(warn),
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
	// The catalog's first reading is the long one, so it doesn't wait until a page needs it.
	// It takes every core, so a visitor who is already there is served first.
	warmUp := time.AfterFunc(50*time.Millisecond, func() { _, _ = s.planner.catalog.get(ctx, whatever) })
	defer warmUp.Stop()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, mostConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return server.Close()
	}
	return nil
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
		err = s.images.Acquire(ctx, size)
		if err == nil {
			defer s.images.Release(size) // only once the image is sent
			a.body, err = a.image.read(ctx, s.planner.guest)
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
	j := s.newJob(r.Context(), r, planned{page: &page{path: at}})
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
