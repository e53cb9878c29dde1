package web

import (
	"context"
	"net/http"
	"path"
	"strings"
	"sync"

	"billet/internal/refs"
)

// answer is a response: a file, an image that is yet to be read, or a redirect.
type answer struct {
	status   int
	file     string
	body     []byte
	image    *image
	location string
}

func redirectTo(location string) answer {
	return answer{status: http.StatusMovedPermanently, location: location}
}

// answer returns what is at a path of the site, or errGone.
func (s *Server) answer(ctx context.Context, r *http.Request, at string) (answer, error) {
	turns := s.pages
	if at == searchPath {
		turns = s.searches
	}
	if err := turns.Acquire(ctx, 1); err != nil {
		return answer{}, err
	}
	defer turns.Release(1)

	switch {
	case r.URL.Path+"/" == s.site.basePath:
		return redirectTo("./" + escaped(path.Base(at)) + "/"), nil
	case at == searchPath:
		return s.answerSearch(ctx, r)
	case at == missingFile:
		return answer{}, errGone
	case refs.IsImage(at):
		return s.answerImage(ctx, r, at)
	}
	found, err := s.planner.plan(ctx, fileAt(at))
	switch {
	case err != nil:
		return answer{}, err
	case found.page == nil:
		return s.answerFolder(ctx, at)
	case found.page.movedTo != nil:
		return redirectTo(rootFrom(at) + escaped(postPath(found.page.movedTo.Slug))), nil
	}
	body, err := s.render(ctx, r, found)
	return answer{status: http.StatusOK, file: fileAt(at), body: body}, err
}

// answerFolder adds the slash that a folder's path lacks, as a static host does.
func (s *Server) answerFolder(ctx context.Context, at string) (answer, error) {
	withSlash := redirectTo(rootFrom(at) + escaped(at) + "/")
	if at+"/" == searchPath {
		return withSlash, nil
	}
	if strings.HasSuffix(at, "/") {
		return answer{}, errGone
	}
	found, err := s.planner.plan(ctx, fileAt(at+"/"))
	if err == nil && found.page == nil {
		return answer{}, errGone
	}
	return withSlash, err
}

func (s *Server) answerSearch(ctx context.Context, r *http.Request) (answer, error) {
	authors, err := s.planner.authors.get(ctx, whatever)
	if err != nil {
		return answer{}, err
	}
	body, err := s.newJob(ctx, r, planned{page: &page{path: searchPath}, authors: authors}).search(r.URL.Query())
	return answer{status: http.StatusOK, file: fileAt(searchPath), body: body}, err
}

// answerImage renders the page of the image's post, since only that tells whether the image is public.
func (s *Server) answerImage(ctx context.Context, r *http.Request, at string) (answer, error) {
	slug, ok := slugAt(fileAt(path.Dir(at) + "/"))
	if !ok {
		return s.answerFolder(ctx, at) // a slug may end like an image's name
	}
	found, err := s.planner.post(ctx, slug)
	if err != nil {
		return answer{}, err
	}
	if found.page == nil {
		return answer{}, errGone
	}
	j := s.newJob(ctx, r, found)
	if _, err := found.page.render(j); err != nil {
		return answer{}, err
	}
	for _, img := range j.images {
		if img.path() == at {
			return answer{status: http.StatusOK, file: at, image: &img}, nil
		}
	}
	return answer{}, errGone
}

// render renders a page. Any recent catalog will do for its links, unless one of them leads nowhere.
func (s *Server) render(ctx context.Context, r *http.Request, found planned) ([]byte, error) {
	j := s.newJob(ctx, r, found)
	j.catalog = sync.OnceValues(func() (*catalog, error) { return s.planner.catalog.get(ctx, whatever) })
	body, err := found.page.render(j)
	if err != nil || !j.brokenLink {
		return body, err
	}
	used, _ := j.catalog() // an error would have failed the rendering
	current, err := s.planner.catalogWith(ctx, found.page.shows)
	if err != nil || current == used {
		return body, err
	}
	j = s.newJob(ctx, r, found)
	j.useCatalog(current)
	return found.page.render(j)
}

func (s *Server) newJob(ctx context.Context, r *http.Request, found planned) *job {
	j := s.site.newJob(ctx, s.planner.guest, found)
	j.live = true
	if j.base == "" && r.Host != "" {
		j.base = "http://" + r.Host + "/"
	}
	return j
}
