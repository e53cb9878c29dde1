package storage

import (
	"context"
	"errors"
	"slices"

	"billet/model"
)

// RenameTag renames a tag on every post, draft and working copy, whoever owns
// it. If to is in use, the two merge. It returns how many posts it changed;
// after an interruption, running it again changes the rest.
func (s *Store) RenameTag(ctx context.Context, from, to string, report Report) (changed int, err error) {
	if model.TagKey(to) == "" {
		return 0, s.invalid(errors.New("a tag needs a name"))
	}
	if err := model.CheckName("a tag", to, model.MaxTagChars); err != nil {
		return 0, s.invalid(err)
	}
	var slugs []string
	// Drafts are on no tag's list, and only a scan finds everyone's.
	err = Walk(ctx, s.Driver.ScanPosts, func(versions []Version[string]) error {
		for _, v := range versions {
			slugs = append(slugs, v.Key)
		}
		return nil
	})
	slugs = slices.DeleteFunc(slugs, model.IsWorkingSlug)
	done := 0
	for batch := range slices.Chunk(slugs, s.Driver.BatchSize()) {
		report.At("Renaming", done, len(slugs))
		done += len(batch)
		for len(batch) > 0 && err == nil {
			var n int
			n, batch, err = s.retag(ctx, batch, from, to)
			changed += n
		}
	}
	if err == nil && changed == 0 {
		err = s.fail(ErrNotFound, "see the tag list", "no post has the tag %q, spelled otherwise than %q", from, to)
	}
	return changed, err
}

// retag changes the posts with these slugs, and returns those to try again.
func (s *Store) retag(ctx context.Context, slugs []string, from, to string) (changed int, again []string, err error) {
	posts, err := s.Driver.GetPosts(ctx, slugs)
	if err != nil {
		return 0, nil, err
	}
	var writes []PostWrite
	var workingSlugs []string
	for _, old := range posts {
		next := old
		next.Tags, next.Rev = model.ReplaceTag(old.Tags, from, to), model.NewRevision()
		if !old.Rev.InTransit() && !slices.Equal(next.Tags, old.Tags) {
			writes, workingSlugs = append(writes, PostWrite{&old.Head, &next}), append(workingSlugs, model.WorkingSlug(old.ID))
		}
	}
	applied, err := s.Driver.PutPosts(ctx, writes)
	if err != nil {
		return 0, nil, err
	}
	copies, err := s.Driver.GetPosts(ctx, workingSlugs)
	for i, w := range writes {
		if !applied[i] {
			again = append(again, w.Slug())
			continue
		}
		changed++
		if working, ok := copies[workingSlugs[i]]; ok && err == nil {
			err = s.carryWorking(ctx, working, w, func(p *model.Post) { p.Tags = model.ReplaceTag(p.Tags, from, to) })
		}
	}
	return changed, again, err
}
