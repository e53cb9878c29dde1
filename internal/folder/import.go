package folder

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"billet/internal/refs"
	"billet/internal/wordpress"
	"billet/model"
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

// cause is an error without the name of the file, which the entry has.
func cause(err error) string {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err.Error()
	}
	if failure, ok := errors.AsType[*storage.Error](err); ok {
		return failure.Reason
	}
	return err.Error()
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

func fromWordPress(name string) iter.Seq[source] {
	return func(yield func(source) bool) {
		file, err := os.Open(name)
		if err != nil {
			yield(source{name: name, err: err})
			return
		}
		defer file.Close()
		for item, err := range wordpress.Read(file) {
			src := source{
				name:     name,
				post:     item.Post,
				notes:    item.Notes,
				comments: item.Comments,
				undated:  item.Undated,
				skip:     item.Skip,
				err:      err,
			}
			if item.Key != "" {
				src.name = fmt.Sprintf("%s: %s", name, item.Post.Name())
			}
			src.origin = blog.Origin{
				File:     item.Key,
				FileHash: item.Sum,
				Wanted:   item.Post.Slug,
				Address:  item.Address,
				Imported: true,
			}
			if !yield(src) {
				return
			}
		}
	}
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

// record stores a post's images and comments, notes where it came from, and reports it. l is nil for a new file.
func (in *importer) record(ctx context.Context, src source, l *link, post model.Post, outcome Outcome) error {
	origin := src.origin
	origin.PostID = post.ID
	origin.Slug = post.Slug
	origin.TextHash = textHash(post)
	origin.Was = post.Head
	item := in.blog.Origins().At(post.ID, "")
	fileChanged := l == nil || l.Value.FileHash != origin.FileHash
	if l != nil {
		old := l.Value
		origin.Translations = old.Translations
		origin.LastComment = old.LastComment
		origin.Imported = old.Imported
		origin.WasExtra = src.post.Extra
		if old.File != origin.File && !src.site.holds(old.File) { // a copy in another folder gets a link of its own
			item = in.blog.Origins().At(post.ID, origin.File)
		} else {
			item = l.Item
			origin.Images = old.Images
		}
		if !fileChanged { // the post may have been edited since, but the file still has the old version
			origin.TextHash = old.TextHash
			origin.WasExtra = old.WasExtra
			origin.Was = src.post.Head
			origin.Was.Slug = old.Was.Slug
			origin.Was.Date = old.Was.Date
		}
	}

	missing, err := in.images(ctx, src, post)
	if err != nil {
		return err
	}
	if err := in.comments(ctx, src, post, &origin); err != nil {
		return err
	}
	if fileChanged || l.Value.Removed || l.Value.File != origin.File || l.Value.LastComment != origin.LastComment {
		in.writes = append(in.writes, item.Put(origin))
	}
	in.group(src, post.ID, post.Slug)

	var notes []string
	if fileChanged {
		notes = src.notes
	}
	if outcome == Added && post.Slug != origin.Wanted && (!src.translation || post.Slug != slugChoice(src, 1)) {
		notes = append(notes, fmt.Sprintf("another post has the slug %s, so this one is %s", origin.Wanted, post.Slug))
	}
	if outcome != Unchanged && post.Status == model.Scheduled {
		notes = append(notes, "it is scheduled for "+post.Date.Format("2 January 2006"))
	}
	if fileChanged && missing != nil {
		notes = append(notes, missingNote(missing))
	}
	in.tell(Entry{src.name, outcome, post.Slug, strings.Join(notes, "; ")})
	return nil
}

func (in *importer) images(ctx context.Context, src source, post model.Post) (missing []string, _ error) {
	if src.site == nil {
		return nil, nil
	}
	store := func(ctx context.Context, a model.Attachment, data []byte) error {
		if in.DryRun {
			return nil
		}
		return in.blog.Images().Attach(ctx, post.Head, a, data)
	}
	return src.site.importImages(ctx, src.origin.Path, refs.In(src.post), store)
}

// comments adds those that are newer than any before, so that none that was deleted comes back.
func (in *importer) comments(ctx context.Context, src source, post model.Post, origin *blog.Origin) error {
	var notes []model.Note
	last := origin.LastComment
	for _, comment := range src.comments {
		if comment.Number > last {
			notes = append(notes, comment.Note)
			origin.LastComment = max(origin.LastComment, comment.Number)
		}
	}
	if notes == nil || in.DryRun {
		return nil
	}
	return in.blog.Comments().Import(ctx, post.Head, notes)
}

func (in *importer) group(src source, id, slug string) {
	if src.site != nil && src.post.Lang != "" {
		in.groups[src.group] = append(in.groups[src.group], blog.Translation{ID: id, Slug: slug})
	}
}

func (in *importer) linkTranslations(ctx context.Context) error {
	var items []storage.Item[blog.Origin]
	var others [][]blog.Translation
	for _, group := range in.groups {
		if len(group) < 2 {
			continue
		}
		for i, translation := range group {
			items = append(items, in.blog.Origins().At(translation.ID, ""))
			others = append(others, slices.Concat(group[:i], group[i+1:]))
		}
	}
	if err := in.blog.Origins().Load(ctx, items); err != nil {
		return err
	}
	var writes []storage.RowWrite
	for i, item := range items {
		if !slices.Equal(item.Value.Translations, others[i]) {
			item.Value.Translations = others[i]
			writes = append(writes, item.Put(item.Value))
		}
	}
	return in.blog.Origins().Put(ctx, writes)
}
