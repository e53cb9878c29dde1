package folder

import (
	"cmp"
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

func newImporter(ctx context.Context, b *blog.Blog, o Options) (in *importer, err error) {
	in = &importer{reporter: reporter{Options: o}, blog: b, taken: map[string]bool{}}
	if in.links, err = loadLinks(ctx, b); err == nil {
		in.changed, err = b.WithWorkingCopies(ctx)
	}
	return in, err
}

// Import brings in files, folders, sites and WordPress exports. A file that
// fails is reported; the error is for what stops all of them.
func Import(ctx context.Context, b *blog.Blog, paths []string, o Options) (Counts, error) {
	in, err := newImporter(ctx, b, o)
	for i := 0; i < len(paths) && err == nil; i++ {
		if strings.EqualFold(filepath.Ext(paths[i]), ".xml") || strings.EqualFold(filepath.Ext(paths[i]), ".wxr") {
			err = in.all(ctx, fromWordPress(paths[i]), 0)
		} else if s, unread := survey(paths[i]); unread != nil {
			in.tell(Entry{Name: paths[i], Outcome: Failed, Note: cause(unread)})
		} else {
			err = errors.Join(in.site(ctx, s), s.root.Close())
		}
	}
	return in.counts, err
}

// cause is an error without the name of the file, which the entry has.
func cause(err error) string {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err.Error()
	} else if failure, ok := errors.AsType[*storage.Error](err); ok {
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
	err := in.all(ctx, func(yield func(source) bool) {
		for _, f := range s.files {
			if !yield(s.source(f)) {
				return
			}
		}
	}, len(s.files))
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
			src := source{name: name, post: item.Post, notes: item.Notes, comments: item.Comments, undated: item.Undated, skip: item.Skip, err: err}
			if item.Key != "" {
				src.name = fmt.Sprintf("%s: %s", name, item.Post.Name())
			}
			src.origin = blog.Origin{File: item.Key, FileHash: item.Sum, Wanted: item.Post.Slug, Address: item.Address, Imported: true}
			if !yield(src) {
				return
			}
		}
	}
}

// all reads the next batch while the store takes this one.
func (in *importer) all(ctx context.Context, sources iter.Seq[source], total int) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := make(chan []source)
	go func() {
		defer close(batches)
		var batch []source
		size := 0
		for src := range sources {
			if batch, size = append(batch, src), size+len(src.post.Body); ctx.Err() != nil {
				return
			} else if len(batch) == 500 || size > 2<<20 {
				batches <- batch
				batch, size = nil, 0
			}
		}
		batches <- batch
	}()
	var err error
	done := 0
	for batch := range batches {
		if in.Report.At("Importing", done, total); err == nil {
			if done, err = done+len(batch), in.batch(ctx, batch); err != nil {
				cancel()
			}
		}
	}
	return cmp.Or(err, ctx.Err())
}

func (in *importer) batch(ctx context.Context, sources []source) error {
	var fresh []source
	for _, src := range sources {
		switch l := in.links.find(src); {
		case src.err != nil:
			in.tell(Entry{Name: src.name, Outcome: Failed, Note: cause(src.err)})
		case src.skip != "":
			in.tell(Entry{Name: src.name, Outcome: Skipped, Note: src.skip})
		case l == nil:
			fresh = append(fresh, src)
		default:
			if err := in.known(ctx, src, l); err != nil {
				return err
			}
		}
	}
	err := in.add(ctx, fresh)
	// Origins follow their posts. If they are lost in between, the next run adopts the posts.
	writes := in.writes
	if in.writes = nil; in.DryRun {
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
			there, exists := stored[slugs[i]]
			switch src.post.Slug = slugs[i]; {
			case in.taken[slugs[i]] || exists && !in.adopts(there, src.post):
				later = append(later, src)
				continue
			case exists:
				err = errors.Join(err, in.record(ctx, src, nil, there, Unchanged))
			default:
				src.post.ID, src.post.Owner = model.NewID(), in.blog.Me()
				ready, posts = append(ready, src), append(posts, src.post)
			}
			in.taken[slugs[i]] = true
		}
		results, failure := in.store(ctx, posts)
		for i := 0; i < len(results) && err == nil; i++ {
			switch refusal := results[i].Err; {
			case errors.Is(refusal, storage.ErrExists): // someone else's draft
				later = append(later, ready[i])
			case refusal != nil:
				in.tell(Entry{Name: ready[i].name, Outcome: Failed, Note: cause(refusal)})
			default:
				err = in.record(ctx, ready[i], nil, results[i].Post, Added)
			}
		}
		if sources = later; err != nil || failure != nil {
			return errors.Join(err, failure)
		}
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

// adopts reports whether a stored post that no file stands for is this very text.
func (in *importer) adopts(stored, post model.Post) bool {
	return in.blog.Owns(stored.Head) && in.links.byPost[stored.ID] == nil && stored.Title == post.Title && stored.Body == post.Body
}

// known deals with a file that has come in before.
func (in *importer) known(ctx context.Context, src source, l *link) error {
	was, entry := l.Value, Entry{Name: src.name, Outcome: Unchanged, Slug: l.Value.Slug}
	same := was.FileHash == src.origin.FileHash
	if same && !was.Removed && was.File == src.origin.File && len(src.comments) == 0 && (src.site == nil || refs.In(src.post) == nil) {
		in.group(src, was.PostID, was.Slug)
		in.tell(entry)
		return nil
	}
	stored, found, err := in.blog.GetByID(ctx, was.PostID, was.Slug)
	if !found {
		if !same || was.Removed || was.File != src.origin.File {
			entry.Outcome, entry.Note = Skipped, "its post was deleted here; billet trash restore or billet new brings it back"
		}
		if err == nil {
			in.tell(entry)
		}
		return err
	}
	post := merged(src, was, stored)
	switch {
	case same || textSum(post) == textSum(stored):
		return in.record(ctx, src, l, stored, Unchanged)
	case textSum(stored) != was.TextHash || in.changed[stored.ID]:
		in.conflicts = append(in.conflicts, Conflict{src.name, stored, post, src, l})
		in.tell(Entry{src.name, Skipped, stored.Slug, "both the file and its post " + stored.Slug + " have changed; billet sync shows the two"})
		return nil
	}
	return in.update(ctx, src, l, stored, post)
}

// merged returns the stored post with what its file now says.
func merged(src source, was blog.Origin, stored model.Post) model.Post {
	post := src.post
	if post.ID, post.Owner, post.Rev = stored.ID, stored.Owner, stored.Rev; src.origin.Wanted == was.Wanted {
		post.Slug = stored.Slug
	}
	if src.undated {
		post.Date = stored.Date
	}
	return post
}

func (in *importer) update(ctx context.Context, src source, l *link, stored, post model.Post) (err error) {
	if err = post.Check(); !in.DryRun {
		post, err = in.blog.Replace(ctx, stored.Slug, post)
	}
	if errors.Is(err, storage.ErrUnavailable) || errors.Is(err, storage.ErrDenied) || ctx.Err() != nil {
		return err
	} else if err != nil {
		in.tell(Entry{src.name, Failed, stored.Slug, cause(err)})
		return nil
	}
	return in.record(ctx, src, l, post, Updated)
}

// record stores what comes with a post, notes where it came from, and reports it.
func (in *importer) record(ctx context.Context, src source, l *link, post model.Post, outcome Outcome) error {
	origin, item := src.origin, in.blog.Origins().At(post.ID, "")
	origin.PostID, origin.Slug, origin.TextHash, origin.Was = post.ID, post.Slug, textSum(post), post.Head
	fresh := l == nil || l.Value.FileHash != origin.FileHash
	if l != nil {
		origin.Translations, origin.LastComment, origin.Imported = l.Value.Translations, l.Value.LastComment, l.Value.Imported
		if item = l.Item; l.Value.File != origin.File && !src.site.holds(l.Value.File) {
			item = in.blog.Origins().At(post.ID, origin.File)
		} else {
			origin.Images = l.Value.Images
		}
		if origin.WasExtra = src.post.Extra; !fresh { // the post may have moved on since, and the file stands for it as it was
			origin.TextHash, origin.Was, origin.WasExtra = l.Value.TextHash, src.post.Head, l.Value.WasExtra
			origin.Was.Slug, origin.Was.Date = l.Value.Was.Slug, l.Value.Was.Date
		}
	}
	var notes []string
	if fresh {
		notes = src.notes
	}
	if outcome == Added && post.Slug != origin.Wanted && (!src.translation || post.Slug != slugChoice(src, 1)) {
		notes = append(notes, fmt.Sprintf("another post has the slug %s, so this one is %s", origin.Wanted, post.Slug))
	}
	if outcome != Unchanged && post.Status == model.Scheduled {
		notes = append(notes, "it is scheduled for "+post.Date.Format("2 January 2006"))
	}
	missing, err := in.images(ctx, src, post)
	if err == nil {
		err = in.comments(ctx, src, post, &origin)
	}
	if err != nil {
		return err
	}
	if fresh || l.Value.Removed || l.Value.File != origin.File || l.Value.LastComment != origin.LastComment {
		in.writes = append(in.writes, item.Put(origin))
	}
	if fresh && missing != nil {
		notes = append(notes, missingNote(missing))
	}
	in.group(src, post.ID, post.Slug)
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
	return src.site.bringImages(ctx, src.origin.Path, refs.In(src.post), store)
}

// comments adds those that are newer than any before, so that none that was deleted comes back.
func (in *importer) comments(ctx context.Context, src source, post model.Post, origin *blog.Origin) error {
	var notes []model.Note
	last := origin.LastComment
	for _, comment := range src.comments {
		if comment.Number > last {
			notes, origin.LastComment = append(notes, comment.Note), max(origin.LastComment, comment.Number)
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
		for i := 0; i < len(group) && len(group) > 1; i++ {
			items, others = append(items, in.blog.Origins().At(group[i].ID, "")), append(others, slices.Delete(slices.Clone(group), i, i+1))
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
