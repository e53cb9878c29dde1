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
	"sync"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/blog"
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
func Build(
	ctx context.Context, store *storage.Store, settings config.Site, dir string, report storage.Report,
) (Built, error) {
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
		out.Program = now
		out.Digests = nil
	}
	report.At("reading", 0, 0)
	c, err := s.readCatalog(ctx, store, out.Digests)
	if err != nil {
		return Built{}, err
	}
	out.Digests = c.detailsByID()
	b := builder{site: s, catalog: c, guest: asGuest(store), out: out, common: s.fingerprint.with(out.Program)}
	err = b.build(ctx, report)
	saveErr := out.save(err == nil)
	if err := errors.Join(err, saveErr); err != nil {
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
	site    *site
	catalog *catalog
	guest   *blog.Blog
	out     *folder
	// common is what every page depends on.
	common fingerprint
}

func (b builder) build(ctx context.Context, report storage.Report) error {
	// What is no longer public goes first, and makes way.
	maps.DeleteFunc(b.out.Pages, func(file string, _ record) bool { return b.catalog.pages[file] == nil })
	if err := b.out.sweep(); err != nil {
		return err
	}
	// By name, so that a batch's posts lie together in the store, and its files on the disk.
	byPath := func(p, q *page) int { return strings.Compare(p.path, q.path) }
	pages := slices.SortedFunc(maps.Values(b.catalog.pages), byPath)
	var progress sync.Mutex
	done := 0
	err := inBatches(ctx, pages, func(ctx context.Context, batch []*page) error {
		err := b.update(ctx, batch)
		progress.Lock()
		defer progress.Unlock()
		done += len(batch)
		report.At("writing", done, len(pages))
		return err
	})
	return cmp.Or(err, b.out.sweep())
}

func (b builder) fingerprintOf(p *page, linked bool) fingerprint {
	if linked {
		return p.fingerprint.and(b.common).and(b.catalog.addresses)
	}
	return p.fingerprint.and(b.common)
}

func (b builder) isCurrent(p *page) bool {
	file := fileAt(p.path)
	made := b.out.recordOf(file)
	return made.Stamp == b.fingerprintOf(p, made.Linked) && b.out.intact(file) && b.out.intact(made.Images...)
}

// update writes those of the pages that aren't as they should be.
func (b builder) update(ctx context.Context, pages []*page) error {
	stale := slices.DeleteFunc(slices.Clone(pages), b.isCurrent)
	if len(stale) == 0 {
		return nil
	}
	var needed []*entry
	for _, p := range stale {
		if p.needsBodies {
			needed = append(needed, p.shows...)
		}
	}
	posts, err := readPosts(ctx, b.guest, needed)
	if err != nil {
		return err
	}
	for _, p := range stale {
		if err := ctx.Err(); err != nil {
			return err
		}
		j := b.site.newJob(ctx, b.guest, planned{p, b.catalog.authors, posts})
		j.useCatalog(b.catalog)
		if err := b.write(j); err != nil {
			return err
		}
	}
	return nil
}

func (b builder) write(j *job) error {
	data, err := j.page.render(j)
	if errors.Is(err, errGone) {
		return fmt.Errorf("the post %q was withdrawn meanwhile; build again", j.page.shows[0].Slug)
	}
	if err != nil {
		return err
	}
	made := record{Stamp: b.fingerprintOf(j.page, j.linked), Linked: j.linked, Problems: j.problems}
	for _, img := range j.images {
		made.Images = append(made.Images, img.path())
		err := b.writeImage(j.ctx, img)
		if errors.Is(err, storage.ErrNotFound) {
			made.Problems = append(made.Problems, Problem{img.post.Slug, MissingImage, img.Ref})
		} else if err != nil {
			return err
		}
	}
	file := fileAt(j.page.path)
	if err := b.out.write(file, data); err != nil {
		return err
	}
	b.out.setRecord(file, made)
	return nil
}

func (b builder) writeImage(ctx context.Context, img image) error {
	if b.out.intact(img.path()) {
		return nil
	}
	data, err := img.read(ctx, b.guest)
	if err != nil {
		return err
	}
	return b.out.write(img.path(), data)
}
