package folder

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
)

// SyncOptions say what a sync may do beyond carrying changes across.
type SyncOptions struct {
	Options
	// Drafts lets drafts go out that the folder doesn't have yet.
	Drafts bool
	// Delete makes the deletions that are otherwise only listed.
	Delete bool
}

// Synced is what a sync did, and the conflicts that it left.
type Synced struct {
	In        Counts     `json:"in"`
	Out       Counts     `json:"out"`
	Conflicts []Conflict `json:"-"`
}

// Sync imports a folder and exports to it.
func Sync(ctx context.Context, blog *storage.Blog, dir string, o SyncOptions) (result Synced, _ error) {
	s, err := openFolder(dir, o.DryRun)
	if err != nil {
		return result, err
	}
	defer s.root.Close()
	in, err := newImporter(ctx, blog, o.Options)
	if err == nil {
		err = in.site(ctx, s)
	}
	out := &exporter{reporter: reporter{Options: o.Options}, site: s, blog: blog, syncing: true, drafts: o.Drafts}
	if err == nil {
		err = out.all(ctx)
	}
	if err == nil {
		err = out.deletions(ctx, in, o.Delete && !o.DryRun)
	}
	return Synced{in.counts, out.counts, in.conflicts}, err
}

// deletions lists the files whose posts are gone and the posts whose files are,
// or removes them. One that has changed since is never removed.
func (out *exporter) deletions(ctx context.Context, in *importer, remove bool) error {
	var here []*link
	var slugs []string
	for _, file := range slices.Sorted(maps.Keys(out.links.byFile)) {
		if l := out.links.byFile[file]; out.holds(file) {
			here, slugs = append(here, l), append(slugs, l.Value.Slug)
		}
	}
	for batch := range slices.Chunk(here, 100) {
		posts, err := out.blog.GetAll(ctx, slugs[:len(batch)])
		slugs = slugs[len(batch):]
		for i := 0; i < len(batch) && err == nil; i++ {
			origin := batch[i].Value
			post, alive := posts[origin.Slug]
			if post.ID != origin.PostID {
				post, alive, err = out.blog.Locate(ctx, origin.PostID, origin.Slug)
			}
			// In a dry run, a file that was renamed still has its old name here.
			renamed := out.DryRun && in.links.byFile[origin.File] != nil && in.links.byFile[origin.File].claimed
			if exists := out.has(origin.File) || renamed; err == nil && alive != exists {
				err = out.deletion(ctx, in, batch[i], post, remove)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (out *exporter) deletion(ctx context.Context, in *importer, l *link, post model.Post, remove bool) (err error) {
	name := strings.TrimPrefix(l.Value.File, out.absolute(""))
	entry, side := Entry{name, Skipped, l.Value.Slug, "its post was deleted; --delete removes the file"}, &out.reporter
	data, _ := out.read(name)
	changed, do := sum(data) != l.Value.FileSum, func() error { return out.root.Remove(name) }
	if post.ID != "" {
		entry.Note, side = "the file is gone; --delete removes its post "+post.Slug, &in.reporter
		changed, do = textSum(post) != l.Value.TextSum || in.changed[post.ID], func() error { return out.blog.Delete(ctx, post.Head) }
	}
	if changed {
		entry.Note = "it was deleted on one side and changed on the other, so it stays"
	} else if remove {
		if err = do(); err != nil {
			return err
		}
		entry.Outcome, entry.Note = Removed, "removed"
	}
	side.tell(entry)
	return nil
}

// Resolve keeps the post, the file or both, for the next sync to carry across.
// With both, the post follows the file and its own text becomes a new draft.
func (c Conflict) Resolve(ctx context.Context, blog *storage.Blog, keepPost, keepFile bool) error {
	origin := c.source.origin
	origin.Imported, origin.Translations = c.link.Value.Imported, c.link.Value.Translations
	origin.PostID, origin.Slug, origin.Was, origin.TextSum, origin.WasExtra = c.Post.ID, c.Post.Slug, c.File.Head, textSum(c.File), c.File.Extra
	if keepFile {
		edit, err := blog.Edit(ctx, c.Post.Slug)
		if copied := edit.Post; keepPost && err == nil {
			copied.ID, copied.Rev, copied.Status = model.NewID(), "", model.Draft
			if copied.Slug, err = blog.FreeSlug(ctx, copied.Slug); err == nil {
				_, err = blog.Save(ctx, copied)
			}
		}
		if err == nil {
			_, err = blog.Replace(ctx, c.Post.Slug, c.File)
		}
		if err != nil {
			return err
		}
		if err := blog.DropWorking(ctx, edit); err != nil {
			return err
		}
	}
	item := c.link.Item
	if item.Value.File != origin.File {
		item = blog.OriginAt(c.Post.ID, origin.File)
	}
	return errors.Join(blog.KeepFound(c.File), blog.PutOrigins(ctx, []storage.RowWrite{item.Put(origin)}))
}
