package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"billet/internal/config"
	"billet/storage"
)

// Built is what a build did. It counts files.
type Built struct {
	Posts     int `json:"posts"`
	Written   int `json:"written"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	// Foreign are the files that should have been replaced or removed, but that
	// billet didn't write, or that were changed since.
	Foreign  []string  `json:"foreign,omitempty"`
	Problems []Problem `json:"-"`
}

// Build brings the static site in a folder up to date.
func Build(ctx context.Context, store *storage.Store, settings config.Site, dir string, report storage.Report) (Built, error) {
	s, err := newSite(settings)
	if err != nil {
		return Built{}, err
	}
	out, err := openFolder(dir)
	if err != nil {
		return Built{}, err
	}
	defer out.root.Close()
	if now := program(); out.Program != now {
		out.Program, out.Digests = now, nil
	}
	report.At("reading", 0, 0)
	c, err := s.readCatalog(ctx, store, out.Digests)
	if err != nil {
		return Built{}, err
	}
	out.Digests = c.digests()
	b := builder{catalog: c, out: out, common: s.stamp.with(out.Program)}
	err = b.build(ctx, report)
	if err = errors.Join(err, out.save(err == nil)); err != nil {
		return Built{}, err
	}
	built := out.tally
	built.Posts = len(c.entries)
	for _, made := range out.Pages {
		built.Problems = append(built.Problems, made.Problems...)
	}
	built.Unchanged = max(0, len(out.Files)-built.Written)
	slices.SortStableFunc(built.Problems, func(a, b Problem) int { return strings.Compare(a.Slug, b.Slug) })
	slices.Sort(built.Foreign)
	built.Foreign = slices.Compact(built.Foreign)
	return built, nil
}

// program tells one billet from another, which may render differently.
func program() string {
	name, _ := os.Executable()
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().Unix())
}

type builder struct {
	*catalog
	out *folder
	// common is what every page depends on.
	common stamp
}

func (b builder) build(ctx context.Context, report storage.Report) error {
	// What is no longer public goes first, and makes way.
	maps.DeleteFunc(b.out.Pages, func(file string, _ record) bool { return b.pages[file] == nil })
	if err := b.out.sweep(); err != nil {
		return err
	}
	var done atomic.Int64
	reporting := make(chan struct{}, 1)
	// By name, so that a batch's posts lie together in the store, and its files on the disk.
	pages := slices.SortedFunc(maps.Values(b.pages), func(p, q *page) int { return strings.Compare(p.path, q.path) })
	err := inBatches(ctx, pages, func(ctx context.Context, pages []*page) error {
		err := b.update(ctx, pages)
		reporting <- struct{}{}
		report.At("writing", int(done.Add(int64(len(pages)))), len(b.pages))
		<-reporting
		return err
	})
	return cmp.Or(err, b.out.sweep())
}

func (b builder) stampOf(p *page, linked bool) stamp {
	if linked {
		return p.stamp.and(b.common).and(b.addresses)
	}
	return p.stamp.and(b.common)
}

// update makes those of the pages that aren't as they should be.
func (b builder) update(ctx context.Context, pages []*page) error {
	var stale []*page
	var needed []*entry
	for _, p := range pages {
		made := b.out.recordOf(fileAt(p.path))
		if made.Stamp == b.stampOf(p, made.Linked) && b.out.intact(fileAt(p.path)) && b.out.intact(made.Images...) {
			continue
		}
		if stale = append(stale, p); p.whole {
			needed = append(needed, p.shows...)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	posts, err := b.read(ctx, needed)
	for i := 0; i < len(stale) && err == nil; i++ {
		err = cmp.Or(ctx.Err(), b.write(b.newJob(ctx, stale[i], posts)))
	}
	return err
}

func (b builder) write(j *job) error {
	file := fileAt(j.page.path)
	data, err := j.page.render(j)
	if errors.Is(err, errGone) {
		return fmt.Errorf("the post %q was withdrawn meanwhile; build again", j.page.shows[0].Slug)
	} else if err != nil {
		return err
	}
	made := record{Stamp: b.stampOf(j.page, j.linked), Linked: j.linked, Problems: j.problems}
	for _, img := range j.images {
		if made.Images = append(made.Images, img.path()); b.out.intact(img.path()) {
			continue
		}
		picture, err := img.read(j.ctx, b.blog)
		if errors.Is(err, storage.ErrNotFound) {
			made.Problems, err = append(made.Problems, Problem{img.post.Slug, MissingImage, img.Ref}), nil
		} else if err == nil {
			err = b.out.write(img.path(), picture)
		}
		if err != nil {
			return err
		}
	}
	if err := b.out.write(file, data); err != nil {
		return err
	}
	b.out.setRecord(file, made)
	return nil
}
