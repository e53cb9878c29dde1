package web

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"billet/model"
	"billet/storage/blog"
)

// deepestSketch is the last page of a list that is worth reading all the earlier ones for.
const deepestSketch = 50

// sketch returns a catalog of only what one file needs, for a visitor who would
// otherwise wait for a reading of the whole blog. It lacks the file if nothing
// less will do, as for a deep page of a list or an old address.
func (s *site) sketch(ctx context.Context, b *blog.Blog, file string) (*catalog, error) {
	c := s.emptyCatalog(b)
	err := c.readAuthors(ctx)
	if err != nil {
		return nil, err
	}
	at, number := listAt(file)
	_, name, _ := strings.Cut(strings.TrimSuffix(at, "/"), "/")
	switch slug, isPost := slugAt(file); {
	case isPost:
		err = c.sketchPost(ctx, slug)
	case number > deepestSketch:
	case at == "":
		err = c.sketchList(ctx, mainList(), number, blog.Filter{})
	case at == tagPath(name):
		err = c.sketchList(ctx, tagList(name), number, blog.Filter{Tags: []string{name}})
	case at == authorPath(name):
		err = c.sketchList(ctx, c.authorList(name), number, blog.Filter{Owners: []string{name}})
	case at == tagsPath:
		err = c.sketchTags(ctx)
	default:
		c.planStyle()
	}
	return c, err
}

// sketchList plans a list up to one of its pages, and readies that.
func (c *catalog) sketchList(ctx context.Context, l list, number int, posts blog.Filter) error {
	heads, err := c.blog.Page(ctx, posts, model.Cursor{}, number*pageSize)
	if err != nil || len(heads) == 0 && l.path != "" {
		return err
	}
	if l.size, _, err = c.blog.Count(ctx, posts); err != nil {
		return err
	}
	c.enter(heads)
	l.entries = c.entries
	c.planList(&l)
	return c.readDigests(ctx, c.entries[min(len(c.entries), (number-1)*pageSize):])
}

func (c *catalog) sketchPost(ctx context.Context, slug string) error {
	found, err := c.blog.GetAll(ctx, []string{slug})
	if len(found) == 0 || err != nil {
		return err
	}
	own := []model.Head{found[slug].Head}
	newer, newerErr := c.blog.PageBefore(ctx, blog.Filter{}, own[0].Cursor(), 1)
	older, olderErr := c.blog.Page(ctx, blog.Filter{}, own[0].Cursor(), 1)
	pasts, pastErr := c.blog.Origins().Provenance(ctx, own)
	translations, err := c.blog.Origins().Translations(ctx, pasts[0])
	if err := cmp.Or(newerErr, olderErr, pastErr, err); err != nil {
		return err
	}
	c.enter(slices.Concat(newer, own, older))
	e := c.byID[own[0].ID]
	c.planPost(slices.Index(c.entries, e))
	c.enter(translations)
	return c.readDigests(ctx, []*entry{e})
}

func (c *catalog) sketchTags(ctx context.Context) error {
	tags, err := c.blog.Tags(ctx)
	lists := make([]*list, len(tags))
	for i, tag := range tags {
		lists[i] = new(tagList(tag.Name))
		lists[i].size = tag.Count
	}
	c.planTags(lists)
	return err
}
