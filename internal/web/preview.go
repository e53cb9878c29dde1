package web

import (
	"cmp"
	"context"
	"time"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
)

// Preview returns a post as one page that needs no other file. The post needn't
// be published or even saved; its images are read as the blog's author.
func Preview(ctx context.Context, blog *storage.Blog, settings config.Site, post model.Post) ([]byte, error) {
	s, err := newSite(settings)
	if err != nil {
		return nil, err
	}
	if post.Owner = cmp.Or(post.Owner, blog.Me()); post.Date.IsZero() {
		post.Date = time.Now()
	}
	j := s.emptyCatalog(blog).newJob(ctx, &page{}, map[string]model.Post{post.Slug: post})
	j.alone, j.root = true, cmp.Or(s.BaseURL, "#") // without a site, links to its pages stay here
	return j.post(&entry{Head: post.Head, digest: digest{Excerpt: excerpt(post)}}, nil, nil)
}
