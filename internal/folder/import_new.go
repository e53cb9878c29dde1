package folder

import (
	"context"
	"errors"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// add stores new posts, each under the first of its choices of slug that is free.
func (in *importer) add(ctx context.Context, sources []source) error {
	for choice := 0; len(sources) > 0; choice++ {
		slugs := make([]string, len(sources))
		for i, src := range sources {
			slugs[i] = slugChoice(src, choice)
		}
		stored, err := in.blog.GetAll(ctx, slugs)
		if err != nil {
			return err
		}
		var ready, later []source
		var posts []model.Post
		for i, src := range sources {
			src.post.Slug = slugs[i]
			existing, exists := stored[slugs[i]]
			switch {
			case in.taken[slugs[i]] || (exists && !in.adopts(existing, src.post)):
				later = append(later, src)
				continue
			case exists:
				err = errors.Join(err, in.record(ctx, src, nil, existing, Unchanged))
			default:
				src.post.ID = model.NewID()
				src.post.Owner = in.blog.Me()
				ready = append(ready, src)
				posts = append(posts, src.post)
			}
			in.taken[slugs[i]] = true
		}
		results, failure := in.store(ctx, posts)
		if err != nil {
			return errors.Join(err, failure)
		}
		for i, result := range results {
			switch {
			case errors.Is(result.Err, storage.ErrExists): // someone else's draft has the slug
				later = append(later, ready[i])
			case result.Err != nil:
				in.tell(Entry{Name: ready[i].name, Outcome: Failed, Note: cause(result.Err)})
			default:
				if err := in.record(ctx, ready[i], nil, result.Post, Added); err != nil {
					return errors.Join(err, failure)
				}
			}
		}
		if failure != nil {
			return failure
		}
		sources = later
	}
	return nil
}

func (in *importer) store(ctx context.Context, posts []model.Post) ([]blog.Result, error) {
	if !in.DryRun {
		return in.blog.AddAll(ctx, posts)
	}
	results := make([]blog.Result, len(posts))
	for i, post := range posts {
		results[i] = blog.Result{Post: post, Err: post.Check()}
	}
	return results, nil
}

// slugChoice returns soup, then for a translation soup-fr, then soup-2 and so on.
func slugChoice(src source, choice int) string {
	wanted := src.origin.Wanted
	if choice == 1 && src.translation {
		if translated := model.SlugFor(wanted + "-" + src.post.Lang); len(translated) > len(wanted) {
			return translated
		}
	}
	return model.NumberedSlug(wanted, choice+1)
}

// adopts reports whether a stored post can be linked to a file: it is the author's, has no file, and has its text.
func (in *importer) adopts(stored, post model.Post) bool {
	hasFile := in.links.byPost[stored.ID] != nil
	return in.blog.Owns(stored.Head) && !hasFile && stored.Title == post.Title && stored.Body == post.Body
}
