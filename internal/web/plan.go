package web

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"billet/model"
)

const pageSize = 20

// page is one file of the site.
type page struct {
	path  string
	stamp stamp
	// shows are the posts on it, and whole says that it needs their texts.
	shows []*entry
	whole bool
	// movedTo is set if it is only a redirect.
	movedTo *entry
	render  func(*job) ([]byte, error)
}

// list is the posts of the whole blog, or of one tag or author.
type list struct {
	path, heading, about string
	hasFeed              bool
	// size is the number of its posts, of which a sketch has only the first entries.
	size    int
	entries []*entry
}

func mainList() list { return list{hasFeed: true} }

func tagList(tag string) list {
	return list{path: tagPath(tag), heading: model.TagKey(tag), hasFeed: true}
}

func (c *catalog) authorList(owner string) list {
	return list{path: authorPath(owner), heading: c.authorName(owner), about: c.authors[owner].Bio}
}

// plan lays out the site's pages.
func (c *catalog) plan() {
	c.pages = make(map[string]*page, 2*len(c.entries))
	tags, writers := c.lists()
	all := mainList()
	all.size, all.entries = len(c.entries), c.entries
	lists := slices.Concat([]*list{&all}, tags, writers)
	for _, l := range lists {
		c.planList(l)
	}
	for i := range c.entries {
		c.planPost(i)
	}
	c.planTags(tags)
	c.planStyle()
	c.add(&page{path: missingFile, render: (*job).notFound})
	sitemap := &page{path: sitemapFile, render: func(j *job) ([]byte, error) { return j.sitemap(lists) }}
	c.add(sitemap)
	c.planRedirects()
	for file, p := range c.pages {
		c.addresses += stamp(0).with(file) // a sum, as a map has no order
		if p.movedTo != nil {
			c.addresses += p.stamp.with(file)
		}
	}
	sitemap.stamp = c.addresses
}

func (c *catalog) add(p *page) { c.pages[fileAt(p.path)] = p }

func (c *catalog) planStyle() {
	c.add(&page{path: styleFile, render: func(*job) ([]byte, error) { return []byte(c.css), nil }})
}

func (c *catalog) planTags(tags []*list) {
	var counts stamp
	for _, tag := range tags {
		counts = counts.with(tag.heading).and(stamp(tag.size))
	}
	c.add(&page{path: tagsPath, stamp: counts, render: func(j *job) ([]byte, error) { return j.tags(tags) }})
}

// lists sorts the posts by tag, and by owner and byline.
func (c *catalog) lists() (tags, writers []*list) {
	byName, byPath := map[[2]string]*list{}, map[string]*list{}
	enlist := func(e *entry, kind *[]*list, name [2]string, describe func() list) {
		l := byName[name]
		if l == nil {
			described := describe()
			if l = byPath[described.path]; l == nil {
				l = &described
				*kind, byPath[l.path] = append(*kind, l), l
			}
			byName[name] = l
		}
		l.size, l.entries = l.size+1, append(l.entries, e)
	}
	for _, e := range c.entries {
		for _, tag := range e.Tags {
			enlist(e, &tags, [2]string{"tag", tag}, func() list { return tagList(tag) })
		}
		enlist(e, &writers, [2]string{"owner", e.Owner}, func() list { return c.authorList(e.Owner) })
		if name := e.PlainByline(); name != "" {
			enlist(e, &writers, [2]string{"byline", name}, func() list { return list{path: bylinePath(name), heading: name} })
		}
	}
	slices.SortFunc(tags, func(a, b *list) int {
		return cmp.Or(b.size-a.size, strings.Compare(a.heading, b.heading))
	})
	return tags, writers
}

func (c *catalog) authorName(owner string) string { return cmp.Or(c.authors[owner].Name, owner) }

func pagesFor(posts int) int { return max(1, (posts+pageSize-1)/pageSize) }

func (c *catalog) planList(l *list) {
	count := pagesFor(l.size)
	for i := range pagesFor(len(l.entries)) {
		shows := l.entries[i*pageSize : min(len(l.entries), (i+1)*pageSize)]
		made := stamp(count).with(l.heading, l.about)
		for _, e := range shows {
			made = made.and(e.Stamp).with(c.authorName(e.Owner))
		}
		c.add(&page{path: pagePath(l.path, i+1), stamp: made, shows: shows, render: func(j *job) ([]byte, error) { return j.list(l, i+1, count) }})
		if i == 0 && l.hasFeed {
			c.add(&page{path: l.path + feedFile, stamp: made, shows: shows, whole: l.path == "", render: func(j *job) ([]byte, error) { return j.feed(l) }})
		}
	}
}

func (c *catalog) planPost(i int) {
	e := c.entries[i]
	var newer, older *entry
	if i > 0 {
		newer = c.entries[i-1]
	}
	if i+1 < len(c.entries) {
		older = c.entries[i+1]
	}
	made := e.Stamp.with(c.authorName(e.Owner))
	for _, other := range append(c.translations(e), newer, older) {
		if made = made.and(1); other != nil {
			made = made.with(other.Slug, other.Title, other.Lang)
		}
	}
	c.add(&page{path: postPath(e.Slug), stamp: made, shows: c.entries[i : i+1], whole: true, render: func(j *job) ([]byte, error) { return j.post(e, newer, older) }})
}

// planRedirects adds a page at each old address that is in no other page's way.
func (c *catalog) planRedirects() {
	var taken names
	redirect := func(from string, to *entry) {
		if c.pages[fileAt(from)] != nil {
			return
		}
		if taken == nil {
			taken = names{}
			for file := range c.pages {
				taken.claim(file)
			}
			taken.claim(fileAt(searchPath))
		}
		if taken.claim(fileAt(from)) {
			c.add(&page{path: from, stamp: stamp(0).with(to.Slug, to.Title), shows: []*entry{to}, movedTo: to, render: (*job).redirect})
		}
	}
	for _, slug := range slices.Sorted(maps.Keys(c.leftSlugs)) {
		if e := c.byID[c.leftSlugs[slug]]; e != nil {
			redirect(postPath(slug), e)
		}
	}
	for _, e := range slices.Backward(c.entries) { // the first to have an address keeps it
		for _, address := range append([]string{e.Address}, e.Aliases...) {
			old, err := url.Parse(address)
			if err != nil || old.Path == "" || old.RawQuery != "" {
				continue
			}
			if !path.IsAbs(old.Path) { // it stood beside the post
				old.Path = path.Join("/", e.Address, "..", old.Path)
			}
			if from, ok := c.localPath(old.Path); ok {
				redirect(from, e)
			}
		}
	}
}

// names are the files (true) and folders (false) in use, whatever their case.
type names map[string]bool

// claim takes a file's name, unless it or a folder on its way is taken.
func (n names) claim(file string) bool {
	file = folded(file)
	if _, used := n[file]; used {
		return false
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if n[folder] {
			return false
		}
		n[folder] = false
	}
	n[file] = true
	return true
}
