package web

import (
	"cmp"
	"slices"
	"strings"

	"billet/model"
)

// fullList is a list with all of its posts.
type fullList struct {
	list
	entries []*entry
}

// plan lays out all of the site's pages, each with its fingerprint.
func (c *catalog) plan(s *site) {
	c.pages = make(map[string]*page, 2*len(c.entries))
	tags, writers := c.lists()
	lists := slices.Concat([]*fullList{{mainList(), c.entries}}, tags, writers)
	for _, l := range lists {
		c.planList(l)
	}
	for i := range c.entries {
		c.planPost(i)
	}
	c.planTags(tags)
	c.add(stylePage(), 0)
	c.add(&page{path: missingFile, render: (*job).notFound}, 0)
	sitemap := &page{path: sitemapFile, render: func(j *job) ([]byte, error) { return j.sitemap(lists, c.entries) }}
	c.add(sitemap, 0)
	c.planRedirects(s)
	for file, p := range c.pages {
		c.addresses += fingerprintOf(file) // a sum, as a map has no order
		if p.movedTo != nil {
			c.addresses += p.fingerprint.with(file)
		}
	}
	sitemap.fingerprint = c.addresses
}

func (c *catalog) add(p *page, sources fingerprint) {
	p.fingerprint = sources
	c.pages[fileAt(p.path)] = p
}

// lists sorts the posts by tag, the most used first, and by owner and byline.
func (c *catalog) lists() (tags, writers []*fullList) {
	byPath := map[string]*fullList{}
	// finder returns a function that gives a name's list, and adds new ones to found.
	// Several names, such as Go and go, may share a list.
	finder := func(found *[]*fullList, describe func(name string) list) func(name string) *fullList {
		byName := map[string]*fullList{}
		return func(name string) *fullList {
			if byName[name] != nil {
				return byName[name]
			}
			l := describe(name)
			if byPath[l.path] == nil {
				byPath[l.path] = &fullList{list: l}
				*found = append(*found, byPath[l.path])
			}
			byName[name] = byPath[l.path]
			return byName[name]
		}
	}
	ofTag := finder(&tags, tagList)
	ofOwner := finder(&writers, func(owner string) list { return authorList(owner, c.authors) })
	ofByline := finder(&writers, bylineList)
	for _, e := range c.entries {
		for _, tag := range e.Tags {
			ofTag(tag).add(e)
		}
		ofOwner(e.Owner).add(e)
		if name := e.PlainByline(); name != "" {
			ofByline(name).add(e)
		}
	}
	slices.SortFunc(tags, func(a, b *fullList) int {
		return cmp.Or(len(b.entries)-len(a.entries), strings.Compare(a.heading, b.heading))
	})
	return tags, writers
}

func (l *fullList) add(e *entry) { l.entries = append(l.entries, e) }

func (c *catalog) planList(l *fullList) {
	pages := pagesFor(len(l.entries))
	for i := range pages {
		shows := l.entries[i*pageSize : min(len(l.entries), (i+1)*pageSize)]
		sources := fingerprint(pages).with(l.heading, l.about)
		for _, e := range shows {
			sources = sources.and(e.Stamp).with(c.authors.name(e.Owner))
		}
		c.add(listPage(l.list, i+1, pages, shows), sources)
		if i == 0 && l.hasFeed {
			c.add(feedPage(l.list, shows), sources)
		}
	}
}

func (c *catalog) planPost(i int) {
	e := c.entries[i]
	others := related{translations: c.translations(e)}
	if i > 0 {
		others.newer = c.entries[i-1]
	}
	if i+1 < len(c.entries) {
		others.older = c.entries[i+1]
	}
	sources := e.Stamp.with(c.authors.name(e.Owner))
	for _, other := range append([]*entry{others.newer, others.older}, others.translations...) {
		sources = sources.and(1) // so that it matters which neighbour is missing
		if other != nil {
			sources = sources.with(other.Slug, other.Title, other.Lang)
		}
	}
	c.add(postPage(e, others), sources)
}

func (c *catalog) planTags(lists []*fullList) {
	var tags []model.Tag
	var sources fingerprint
	for _, l := range lists {
		tags = append(tags, model.Tag{Name: l.heading, Count: len(l.entries)})
		sources = sources.with(l.heading).and(fingerprint(len(l.entries)))
	}
	c.add(tagsPage(tags), sources)
}
