package web

import (
	"cmp"
	"encoding/xml"
	"time"

	"billet/model"
)

type atomFeed struct {
	XMLName  xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	Lang     string      `xml:"xml:lang,attr"`
	ID       string      `xml:"id"`
	Title    string      `xml:"title"`
	Subtitle string      `xml:"subtitle,omitempty"`
	Updated  time.Time   `xml:"updated"`
	Links    []atomLink  `xml:"link"`
	Entries  []atomEntry `xml:"entry"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Href string `xml:"href,attr"`
}

type atomEntry struct {
	Lang       string         `xml:"xml:lang,attr"`
	ID         string         `xml:"id"`
	Title      string         `xml:"title"`
	Link       atomLink       `xml:"link"`
	Published  time.Time      `xml:"published"`
	Updated    time.Time      `xml:"updated"`
	Author     string         `xml:"author>name"`
	Categories []atomCategory `xml:"category"`
	Summary    string         `xml:"summary"`
	Content    *atomContent   `xml:"content"`
}

type atomCategory struct {
	Term string `xml:"term,attr"`
}

type atomContent struct {
	Type string `xml:"type,attr"`
	Base string `xml:"xml:base,attr"`
	HTML string `xml:",chardata"`
}

func (j *job) feed(l list) ([]byte, error) {
	root := cmp.Or(j.base, j.root)
	f := atomFeed{
		Lang: j.Language, Title: j.Title, Subtitle: j.Description, Updated: time.Unix(0, 0).UTC(),
		ID:    "urn:billet:feed:" + model.SHA256([]byte(cmp.Or(j.BaseURL, j.Title) + l.path))[:20],
		Links: []atomLink{{"self", root + escaped(j.page.path)}, {"alternate", root + escaped(l.path)}},
	}
	if l.heading != "" {
		f.Title = l.heading + " · " + j.Title
	}
	if len(j.page.shows) > 0 {
		f.Updated = j.page.shows[0].Date
	}
	for _, e := range j.page.shows {
		item, err := j.feedEntry(e, root)
		if err != nil {
			return nil, err
		}
		f.Entries = append(f.Entries, item)
	}
	return asXML(f)
}

func (j *job) feedEntry(e *entry, root string) (atomEntry, error) {
	v := j.view(e, root)
	item := atomEntry{
		// The id outlasts a change of slug or host, so readers aren't shown the post again.
		ID:        "urn:billet:post:" + e.ID,
		Lang:      v.Lang,
		Title:     v.Title,
		Link:      atomLink{"alternate", v.URL},
		Published: e.Date,
		Updated:   e.Date,
		Author:    cmp.Or(v.Author.Text, j.Title),
		Summary:   e.Excerpt,
	}
	for _, tag := range e.Tags {
		item.Categories = append(item.Categories, atomCategory{tag})
	}
	post, found := j.posts[e.Slug]
	if !found || !j.page.needsBodies {
		return item, nil
	}
	text := &text{job: j, entry: e, post: post, root: cmp.Or(j.base, rootFrom(postPath(e.Slug)))}
	item.Content = &atomContent{"html", v.URL, string(text.render())}
	return item, text.err
}

// mostLocations is the limit that the sitemap protocol sets.
const mostLocations = 50_000

func (j *job) sitemap(lists []*fullList, posts []*entry) ([]byte, error) {
	type location struct {
		URL string `xml:"loc"`
	}
	var sitemap struct {
		XMLName   xml.Name   `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Locations []location `xml:"url"`
	}
	add := func(at string) {
		if len(sitemap.Locations) < mostLocations {
			sitemap.Locations = append(sitemap.Locations, location{cmp.Or(j.base, "/") + escaped(at)})
		}
	}
	add(tagsPath)
	for _, l := range lists {
		add(l.path)
	}
	for _, e := range posts {
		add(postPath(e.Slug))
	}
	return asXML(sitemap)
}

func asXML[Document any](document Document) ([]byte, error) {
	data, err := xml.Marshal(document)
	return append([]byte(xml.Header), data...), err
}
