package web

import (
	"context"
	"slices"
	"strings"

	"billet/model"
	"billet/storage/blog"
)

// source is a list with the filter that chooses its posts.
type source struct {
	list
	filter blog.Filter
}

func tagSource(tag string) source { return source{tagList(tag), blog.Filter{Tags: []string{tag}}} }

// findList returns the list at a path, if a filter can choose its posts.
func (p *planner) findList(ctx context.Context, listPath string) (l source, found bool, err error) {
	_, name, _ := strings.Cut(strings.TrimSuffix(listPath, "/"), "/")
	switch {
	case listPath == "":
		return source{list: mainList()}, true, nil
	case listPath == tagPath(name):
		return tagSource(name), true, nil
	case listPath == authorPath(name):
		authors, err := p.authorsOf(ctx, []model.Head{{Owner: name}})
		return source{authorList(name, authors), blog.Filter{Owners: []string{name}}}, true, err
	case strings.HasPrefix(listPath, tagsPath) && strings.Contains(name, hashSeparator):
		tags, err := p.tags.get(ctx, func(tags tagCounts) bool { return tags.byPath[listPath] != "" })
		tag, found := tags.byPath[listPath]
		return tagSource(tag), found, err
	}
	return source{}, false, nil
}

func (p *planner) listPage(ctx context.Context, l source, number int) (planned, error) {
	heads, pages, err := p.readPage(ctx, l, number)
	isFrontPage := l.list == mainList() && number == 1 // which even an empty blog has
	if err != nil || len(heads) == 0 && !isFrontPage {
		return planned{}, err
	}
	shows, authors, err := p.entries(ctx, heads)
	return planned{page: listPage(l.list, number, max(1, pages), shows), authors: authors}, err
}

func (p *planner) feed(ctx context.Context, l source) (planned, error) {
	heads, err := p.guest.Page(ctx, l.filter, model.Cursor{}, pageSize)
	switch {
	case err != nil:
		return planned{}, err
	case l.list == mainList():
		return p.fullFeed(ctx, heads)
	case len(heads) == 0:
		return planned{}, nil
	}
	shows, authors, err := p.entries(ctx, heads)
	return planned{page: feedPage(l.list, shows), authors: authors}, err
}

func (p *planner) fullFeed(ctx context.Context, heads []model.Head) (planned, error) {
	authors, err := p.authorsOf(ctx, heads)
	if err != nil {
		return planned{}, err
	}
	posts, err := p.guest.GetAll(ctx, model.Slugs(heads))
	if err != nil {
		return planned{}, err
	}
	origins, err := p.guest.Origins().Provenance(ctx, heads)
	if err != nil {
		return planned{}, err
	}
	var shows []*entry
	for i, head := range heads {
		if post := posts[head.Slug]; post.ID == head.ID { // or it was withdrawn just now
			e := p.newEntry(post)
			e.Address = origins[i].Address
			shows = append(shows, e)
		}
	}
	return planned{feedPage(mainList(), shows), authors, posts}, nil
}

// rowKey has all that a post's row in a list is made from.
type rowKey struct {
	version
	authorName string
}

// entries returns posts as a list shows them. It reads the bodies only of those that no list has shown yet.
func (p *planner) entries(ctx context.Context, heads []model.Head) ([]*entry, profiles, error) {
	authors, err := p.authorsOf(ctx, heads)
	if err != nil {
		return nil, nil, err
	}
	keyOf := func(head model.Head) rowKey { return rowKey{versionOf(head), authors.name(head.Owner)} }
	entries := make([]*entry, len(heads))
	var unread []string
	for i, head := range heads {
		entries[i], _ = p.rows.get(keyOf(head))
		if entries[i] == nil {
			unread = append(unread, head.Slug)
		}
	}
	if len(unread) == 0 {
		return entries, authors, nil
	}
	posts, err := p.guest.GetAll(ctx, unread)
	for i, head := range heads {
		if post := posts[head.Slug]; post.ID == head.ID {
			entries[i] = p.rows.getOrMake(keyOf(post.Head), func() *entry { return p.newEntry(post) })
		}
	}
	withdrawnJustNow := func(e *entry) bool { return e == nil }
	return slices.DeleteFunc(entries, withdrawnJustNow), authors, err
}

// tagCounts is the blog's tags, the most used first.
type tagCounts struct {
	// newest is the revision of the blog's newest post when they were counted.
	newest model.Revision
	tags   []model.Tag
	byPath map[string]string
}

func (p *planner) readTags(ctx context.Context) (tagCounts, error) {
	newest, err := p.newest(ctx, blog.Filter{})
	if err != nil {
		return tagCounts{}, err
	}
	tags, err := p.guest.Tags(ctx)
	byPath := make(map[string]string, len(tags))
	for _, tag := range tags {
		byPath[tagPath(tag.Name)] = tag.Name
	}
	return tagCounts{newest, tags, byPath}, err
}

func (p *planner) tagIndex(ctx context.Context) (planned, error) {
	newest, err := p.newest(ctx, blog.Filter{})
	if err != nil {
		return planned{}, err
	}
	counts, err := p.tags.get(ctx, func(counts tagCounts) bool { return counts.newest == newest })
	return planned{page: tagsPage(counts.tags)}, err
}
