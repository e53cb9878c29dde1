package folder

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"strings"

	"billet/storage"
	"billet/storage/blog"
)

type importer struct {
	reporter
	blog  *blog.Blog
	links *links
	// changed has the ids of the posts with a working copy.
	changed map[string]bool
	// taken has the slugs that this run has given out, which a dry run can't look up.
	taken map[string]bool
	// groups has the posts that came from each translated file.
	groups    map[string][]blog.Translation
	writes    []storage.RowWrite
	conflicts []Conflict
}

func newImporter(ctx context.Context, b *blog.Blog, o Options) (*importer, error) {
	links, err := loadLinks(ctx, b)
	if err != nil {
		return nil, err
	}
	changed, err := b.WithWorkingCopies(ctx)
	if err != nil {
		return nil, err
	}
	return &importer{
		reporter: reporter{Options: o},
		blog:     b,
		links:    links,
		changed:  changed,
		taken:    map[string]bool{},
	}, nil
}

// Import brings in files, folders, sites and WordPress exports. A file that
// fails is reported; the error is for what stops all of them.
func Import(ctx context.Context, b *blog.Blog, paths []string, o Options) (Counts, error) {
	in, err := newImporter(ctx, b, o)
	if err != nil {
		return Counts{}, err
	}
	for _, name := range paths {
		if err := in.path(ctx, name); err != nil {
			return in.counts, err
		}
	}
	return in.counts, nil
}

// path imports one file, folder or WordPress export.
func (in *importer) path(ctx context.Context, name string) error {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".xml" || extension == ".wxr" {
		return in.all(ctx, fromWordPress(name), 0)
	}
	s, err := survey(name)
	if err != nil {
		in.tell(Entry{Name: name, Outcome: Failed, Note: cause(err)})
		return nil
	}
	err = in.site(ctx, s)
	return errors.Join(err, s.root.Close())
}

func (in *importer) site(ctx context.Context, s *site) error {
	for _, entry := range s.skipped {
		in.tell(entry)
	}
	in.links.claim(s)
	in.groups = map[string][]blog.Translation{}
	sources := func(yield func(source) bool) {
		for _, f := range s.files {
			if !yield(s.source(f)) {
				return
			}
		}
	}
	err := in.all(ctx, sources, len(s.files))
	if err != nil || in.DryRun {
		return err
	}
	return in.linkTranslations(ctx)
}

// all imports the sources in batches. It reads the next batch while the store takes this one.
func (in *importer) all(ctx context.Context, sources iter.Seq[source], total int) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := make(chan []source)
	go readBatches(ctx, sources, batches)
	done := 0
	for batch := range batches {
		in.Report.At("Importing", done, total)
		if err := in.batch(ctx, batch); err != nil {
			cancel()
			for range batches { //nolint:revive // waits for the reader to stop
			}
			return err
		}
		done += len(batch)
	}
	return ctx.Err()
}

// readBatches sends the sources in batches until they or the context end, and then closes the channel.
func readBatches(ctx context.Context, sources iter.Seq[source], batches chan<- []source) {
	const maxPosts, maxBytes = 500, 2 << 20
	defer close(batches)
	var batch []source
	size := 0
	for src := range sources {
		if ctx.Err() != nil {
			return
		}
		batch = append(batch, src)
		size += len(src.post.Body)
		if len(batch) == maxPosts || size > maxBytes {
			batches <- batch
			batch, size = nil, 0
		}
	}
	batches <- batch
}

func (in *importer) batch(ctx context.Context, sources []source) error {
	var fresh []source
	for _, src := range sources {
		l := in.links.find(src)
		switch {
		case src.err != nil:
			in.tell(Entry{Name: src.name, Outcome: Failed, Note: cause(src.err)})
		case src.skip != "":
			in.tell(Entry{Name: src.name, Outcome: Skipped, Note: src.skip})
		case l == nil:
			fresh = append(fresh, src)
		default:
			if err := in.reimport(ctx, src, l); err != nil {
				return err
			}
		}
	}
	err := in.add(ctx, fresh)
	// Origins are stored after their posts. If billet stops in between, the next run adopts the posts.
	writes := in.writes
	in.writes = nil
	if in.DryRun {
		return err
	}
	return errors.Join(err, in.blog.Origins().Put(context.WithoutCancel(ctx), writes))
}
