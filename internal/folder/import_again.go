package folder

import (
	"context"
	"errors"

	"billet/internal/refs"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// reimport deals with a file that has been imported or exported before.
func (in *importer) reimport(ctx context.Context, src source, l *link) error {
	was := l.Value
	entry := Entry{Name: src.name, Outcome: Unchanged, Slug: was.Slug}
	sameContent := was.FileHash == src.origin.FileHash
	untouched := sameContent && !was.Removed && was.File == src.origin.File
	if untouched && !src.hasImagesOrComments() {
		in.group(src, was.PostID, was.Slug)
		in.tell(entry)
		return nil
	}
	stored, found, err := in.blog.GetByID(ctx, was.PostID, was.Slug)
	if err != nil {
		return err
	}
	if !found {
		if !untouched {
			entry.Outcome = Skipped
			entry.Note = "its post was deleted here; billet trash restore or billet new brings it back"
		}
		in.tell(entry)
		return nil
	}
	post := merged(src, was, stored)
	switch {
	case sameContent || textHash(post) == textHash(stored):
		return in.record(ctx, src, l, stored, Unchanged)
	case textHash(stored) != was.TextHash || in.changed[stored.ID]:
		in.conflicts = append(in.conflicts, Conflict{Name: src.name, Post: stored, File: post, source: src, link: l})
		note := "both the file and its post " + stored.Slug + " have changed; billet sync shows the two"
		in.tell(Entry{src.name, Skipped, stored.Slug, note})
		return nil
	}
	return in.update(ctx, src, l, stored, post)
}

// hasImagesOrComments reports whether a source brings something that its hash doesn't cover.
func (src source) hasImagesOrComments() bool {
	return len(src.comments) > 0 || (src.site != nil && refs.In(src.post) != nil)
}

// merged returns the stored post with what its file now says.
func merged(src source, was blog.Origin, stored model.Post) model.Post {
	post := src.post
	post.ID = stored.ID
	post.Owner = stored.Owner
	post.Rev = stored.Rev
	if src.origin.Wanted == was.Wanted {
		post.Slug = stored.Slug
	}
	if src.undated {
		post.Date = stored.Date
	}
	return post
}

func (in *importer) update(ctx context.Context, src source, l *link, stored, post model.Post) (err error) {
	if in.DryRun {
		err = post.Check()
	} else {
		post, err = in.blog.Replace(ctx, stored.Slug, post)
	}
	if errors.Is(err, storage.ErrUnavailable) || errors.Is(err, storage.ErrDenied) || ctx.Err() != nil {
		return err
	}
	if err != nil {
		in.tell(Entry{src.name, Failed, stored.Slug, cause(err)})
		return nil
	}
	return in.record(ctx, src, l, post, Updated)
}
