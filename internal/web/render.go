package web

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/url"
	"strings"
	"sync"
	"time"

	"billet/internal/config"
	"billet/internal/web/markup"
	"billet/model"
	"billet/storage/blog"
)

// job is the rendering of one page.
type job struct {
	*site
	planned
	ctx  context.Context
	blog *blog.Blog
	// catalog is where links within the site are looked up. It is asked for only if there is one.
	catalog func() (*catalog, error)
	// root leads from the page to the site's root, and base from anywhere, if that is known.
	root, base string
	// live pages come from a server, and standalone ones must hold all that they show.
	live, standalone bool

	// What the rendering came across.
	images   []image
	problems []Problem
	// linked says that a post links to the site, and brokenLink that such a link leads nowhere.
	linked, brokenLink bool
}

// newJob returns a job in which links lead nowhere, until it is given a catalog.
func (s *site) newJob(ctx context.Context, b *blog.Blog, p planned) *job {
	j := &job{site: s, planned: p, ctx: ctx, blog: b, root: rootFrom(p.page.path), base: s.BaseURL}
	j.useCatalog(&catalog{})
	return j
}

func (j *job) useCatalog(c *catalog) {
	j.catalog = func() (*catalog, error) { return c, nil }
}

// errGone is a post that was withdrawn after its page was planned.
var errGone = errors.New("the post is gone")

// frame is what every template is given.
type frame struct {
	Site                           config.Site
	Root, Title, Description, Lang string
	// URL and Image are absolute, or empty.
	URL, Image string
	// Feed is that of the page's tag.
	Feed string
	// Alternates are its translations, for search engines.
	Alternates []link
	Published  time.Time
	// CSS is set on a page that can't link to it.
	CSS        template.CSS
	Searchable bool
}

type link struct {
	URL, Text, Lang string
	Count           int
}

// postView is a post, as lists and its own page show it.
type postView struct {
	URL, Title, Lang, Excerpt string
	Date                      time.Time
	Author                    link
	Tags                      []link
}

func (j *job) frame(title, description string) frame {
	f := frame{
		Site:        j.Site,
		Root:        j.root,
		Title:       title,
		Description: cmp.Or(description, j.Description),
		Lang:        j.Language,
		Searchable:  j.live,
	}
	if j.base != "" {
		f.URL = j.base + escaped(j.page.path)
	}
	if j.standalone {
		f.URL = ""
		f.CSS = template.CSS(j.css)
	}
	return f
}

func (j *job) view(e *entry, root string) postView {
	v := postView{
		URL:     root + escaped(postPath(e.Slug)),
		Title:   e.Name(),
		Lang:    cmp.Or(e.Lang, j.Language),
		Excerpt: e.Excerpt,
		Date:    e.Date,
	}
	if name := e.PlainByline(); name != "" {
		v.Author = link{URL: root + escaped(bylinePath(name)), Text: name}
	} else if name := j.authors.name(e.Owner); name != model.DefaultOwner {
		v.Author = link{URL: root + escaped(authorPath(e.Owner)), Text: name}
	}
	for _, tag := range e.Tags {
		v.Tags = append(v.Tags, link{URL: root + escaped(tagPath(tag)), Text: tag})
	}
	return v
}

// rootPlaceholder stands for the site's root in a row, which is rendered once for lists at any depth.
// It is random and never shown, so no post can contain it.
var rootPlaceholder = sync.OnceValue(func() string { return model.NewID() + "/" })

func (j *job) row(e *entry) (template.HTML, error) {
	e.rowOnce.Do(func() {
		row, err := execute(j.site, "row.html", j.view(e, rootPlaceholder()))
		e.row, e.rowErr = string(row), err
	})
	return template.HTML(strings.ReplaceAll(e.row, rootPlaceholder(), j.root)), e.rowErr
}

func (j *job) list(l list, number, pages int) ([]byte, error) {
	v := struct {
		frame
		About, Newer, Older string
		IsTag               bool
		Page, Pages         int
		Rows                []template.HTML
	}{frame: j.frame(l.heading, l.about), About: l.about, Page: number, Pages: pages}
	v.IsTag = l.hasFeed && l != mainList()
	if v.IsTag {
		v.Feed = j.root + escaped(l.path+feedFile)
	}
	if number > 1 {
		v.Newer = j.root + escaped(pagePath(l.path, number-1))
	}
	if number < pages {
		v.Older = j.root + escaped(pagePath(l.path, number+1))
	}
	for _, e := range j.page.shows {
		row, err := j.row(e)
		if err != nil {
			return nil, err
		}
		v.Rows = append(v.Rows, row)
	}
	return execute(j.site, "list.html", v)
}

type commentView struct {
	Writer string
	Date   time.Time
	Body   template.HTML
}

func (j *job) post(e *entry, others related) ([]byte, error) {
	post, found := j.posts[e.Slug]
	if !found || post.ID != e.ID {
		return nil, errGone
	}
	v := struct {
		frame
		Post         postView
		Body         template.HTML
		Comments     []commentView
		Translations []link
		Newer, Older link
	}{frame: j.frame(e.Name(), e.Excerpt), Post: j.view(e, j.root)}
	v.Newer, v.Older = j.linkTo(others.newer), j.linkTo(others.older)
	v.Lang = v.Post.Lang
	v.Published = e.Date
	text := &text{job: j, entry: e, post: post, root: j.root}
	v.Body = text.render()
	if cover := text.cover(); cover != "" {
		v.Image = j.base + escaped(cover)
	}
	if text.err != nil {
		return nil, text.err
	}
	j.images, j.problems = text.images, text.problems
	for _, other := range others.translations {
		lang := cmp.Or(other.Lang, j.Language)
		v.Translations = append(v.Translations, link{URL: j.linkTo(other).URL, Text: languageName(lang), Lang: lang})
		v.Alternates = append(v.Alternates, link{URL: j.canonicalURL(other), Lang: lang})
	}
	if e.commented || j.live { // only the catalog knows beforehand
		notes, err := j.blog.Comments().Public(j.ctx, post)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			v.Comments = append(v.Comments, commentView{note.Writer(), note.At, markup.Comment(note.Text)})
		}
	}
	return execute(j.site, "post.html", v)
}

func (j *job) linkTo(e *entry) link {
	if e == nil {
		return link{}
	}
	return link{URL: j.root + escaped(postPath(e.Slug)), Text: e.Name(), Lang: e.Lang}
}

// canonicalURL is absolute, if the site's address is known.
func (j *job) canonicalURL(e *entry) string {
	return cmp.Or(j.base, j.root) + escaped(postPath(e.Slug))
}

func (j *job) tags(tags []model.Tag) ([]byte, error) {
	v := struct {
		frame
		Tags []link
	}{frame: j.frame("Tags", "")}
	for _, tag := range tags {
		v.Tags = append(v.Tags, link{URL: j.root + escaped(tagPath(tag.Name)), Text: tag.Name, Count: tag.Count})
	}
	return execute(j.site, "tags.html", v)
}

func (j *job) redirect() ([]byte, error) {
	f := j.frame(j.page.movedTo.Name(), "")
	f.URL = j.canonicalURL(j.page.movedTo)
	return execute(j.site, "redirect.html", struct {
		frame
		To string
	}{f, j.linkTo(j.page.movedTo).URL})
}

func (j *job) notFound() ([]byte, error) {
	if !j.live { // a host shows this one file at any depth
		j.root = (&url.URL{Path: j.basePath}).String()
	}
	return j.message("Not found", "There is no such page here.")
}

func (j *job) message(title, text string) ([]byte, error) {
	j.standalone = true
	return execute(j.site, "message.html", j.frame(title, text))
}
