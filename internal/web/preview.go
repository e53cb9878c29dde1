package web

import (
	"cmp"
	"context"
	"time"

	"billet/internal/config"
	"billet/model"
	"billet/storage/blog"
)

// Preview returns a post as one page that needs no other file. The post needn't
// be published or even saved; its images are read as the blog's author.
func Preview(ctx context.Context, b *blog.Blog, settings config.Site, post model.Post) ([]byte, error) {
	s, err := newSite(settings)
	if err != nil {
		return nil, err
	}
	post.Owner = cmp.Or(post.Owner, b.Me())
	if post.Date.IsZero() {
		post.Date = time.Now()
	}
	j := s.newJob(ctx, b, planned{page: &page{}, posts: map[string]model.Post{post.Slug: post}})
	j.standalone = true
	j.root = cmp.Or(s.BaseURL, "#") // without a site, links to its pages stay here
	return j.post(&entry{Head: post.Head, details: details{Excerpt: excerpt(post)}}, related{})
}
