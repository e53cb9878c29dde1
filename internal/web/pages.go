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
)

// job is the making of one page.
type job struct {
	*catalog
	ctx  context.Context
	page *page
	// posts has the texts that the page needs, by slug.
	posts map[string]model.Post
	// root leads from the page to the site's root, and base from anywhere, if that is known.
	root, base string
	// live pages come from a server, and alone ones must hold all that they show.
	live, alone bool

	// What the making came across.
	images   []image
	problems []Problem
	// linked says that a post links to the site, and lost that such a link leads nowhere.
	linked, lost bool
}

func (c *catalog) newJob(ctx context.Context, p *page, posts map[string]model.Post) *job {
	return &job{catalog: c, ctx: ctx, page: p, posts: posts, root: rootFrom(p.path), base: c.BaseURL}
}

// errGone is a post that was withdrawn after the catalog was read.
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
	f := frame{Site: j.Site, Root: j.root, Title: title, Description: cmp.Or(description, j.Description), Lang: j.Language, Searchable: j.live}
	if j.base != "" {
		f.URL = j.base + escaped(j.page.path)
	}
	if j.alone {
		f.URL, f.CSS = "", template.CSS(j.css)
	}
	return f
}

func (c *catalog) view(e *entry, root string) postView {
	v := postView{URL: root + escaped(postPath(e.Slug)), Title: e.Name(), Lang: cmp.Or(e.Lang, c.Language), Excerpt: e.Excerpt, Date: e.Date}
	if name := e.PlainByline(); name != "" {
		v.Author = link{URL: root + escaped(bylinePath(name)), Text: name}
	} else if name := c.authorName(e.Owner); name != model.DefaultOwner {
		v.Author = link{URL: root + escaped(authorPath(e.Owner)), Text: name}
	}
	for _, tag := range e.Tags {
		v.Tags = append(v.Tags, link{URL: root + escaped(tagPath(tag)), Text: tag})
	}
	return v
}

// anyRoot stands for the root in a row, which is made once for the many lists
// that it is on. No text can hold it, since no page ever does.
var anyRoot = sync.OnceValue(func() string { return model.NewID() + "/" })

func (j *job) row(e *entry) (template.HTML, error) {
	e.rowOnce.Do(func() {
		row, err := execute(j.site, "row.html", j.view(e, anyRoot()))
		e.row, e.rowErr = string(row), err
	})
	return template.HTML(strings.ReplaceAll(e.row, anyRoot(), j.root)), e.rowErr
}

func (j *job) list(l *list, number, count int) ([]byte, error) {
	v := struct {
		frame
		About, Newer, Older string
		IsTag               bool
		Page, Pages         int
		Rows                []template.HTML
	}{frame: j.frame(l.heading, l.about), About: l.about, IsTag: l.hasFeed && l.path != "", Page: number, Pages: count}
	if v.IsTag {
		v.Feed = j.root + escaped(l.path+feedFile)
	}
	if number > 1 {
		v.Newer = j.root + escaped(pagePath(l.path, number-1))
	}
	if number < count {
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

func (j *job) post(e, newer, older *entry) ([]byte, error) {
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
	}{frame: j.frame(e.Name(), e.Excerpt), Post: j.view(e, j.root), Newer: j.linkTo(newer), Older: j.linkTo(older)}
	v.Lang, v.Published = v.Post.Lang, e.Date
	text := &text{job: j, entry: e, post: post, root: j.root}
	v.Body = text.render()
	if cover := text.cover(); cover != "" {
		v.Image = j.base + escaped(cover)
	}
	if text.err != nil {
		return nil, text.err
	}
	j.images, j.problems = text.images, text.problems
	for _, other := range j.translations(e) {
		lang := cmp.Or(other.Lang, j.Language)
		v.Translations = append(v.Translations, link{URL: j.linkTo(other).URL, Text: languageName(lang), Lang: lang})
		v.Alternates = append(v.Alternates, link{URL: cmp.Or(j.base, j.root) + escaped(postPath(other.Slug)), Lang: lang})
	}
	if e.commented || j.live {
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

func (j *job) tags(tags []*list) ([]byte, error) {
	v := struct {
		frame
		Tags []link
	}{frame: j.frame("Tags", "")}
	for _, tag := range tags {
		v.Tags = append(v.Tags, link{URL: j.root + escaped(tag.path), Text: tag.heading, Count: tag.size})
	}
	return execute(j.site, "tags.html", v)
}

func (j *job) redirect() ([]byte, error) {
	f := j.frame(j.page.movedTo.Name(), "")
	f.URL = cmp.Or(j.base, j.root) + escaped(postPath(j.page.movedTo.Slug))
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
	j.alone = true
	return execute(j.site, "message.html", j.frame(title, text))
}
