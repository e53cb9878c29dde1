package folder

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// deletion is a post whose file is gone, or a file whose post is.
type deletion struct {
	link *link
	// name is the file's, within the folder.
	name string
	// post is zero if the post is gone and the file is left.
	post model.Post
	data []byte
}

func (d deletion) step() change.Step {
	if d.post.ID == "" {
		return change.Step{Action: change.Remove, Kind: change.FileKind, Key: d.name, Note: "its post was deleted"}
	}
	return change.Step{Action: change.Remove, Kind: change.PostKind, Key: d.post.Slug, Note: d.name + " is gone"}
}

// addSteps adds the deletions that a trial run has found.
// It refuses if one side is empty, since that looks like the wrong store or folder.
func (s *syncer) addSteps(changes *change.Changes, dir string) error {
	files := 0
	for _, d := range s.due {
		changes.Steps = append(changes.Steps, d.step())
		if d.post.ID == "" {
			files++
		}
	}
	posts := len(s.due) - files
	switch {
	case files > 0 && changes.Posts == 0:
		return fmt.Errorf("%s has no posts, so the files in %s stay; check which store is in use", s.blog.Name(), dir)
	case posts > 0 && s.paired == 0:
		return fmt.Errorf("%s has none of the files that the posts came from, so nothing was done; "+
			"it may be another site, another branch or a drive that isn't mounted", dir)
	}
	changes.Posts += files
	return nil
}

// deletions goes through the folder's links, and deals with each whose file or post is gone.
func (s *syncer) deletions(ctx context.Context) error {
	var inFolder []*link
	for _, file := range slices.Sorted(maps.Keys(s.out.links.byFile)) {
		if s.out.holds(file) {
			inFolder = append(inFolder, s.out.links.byFile[file])
		}
	}
	for batch := range slices.Chunk(inFolder, 100) {
		slugs := make([]string, len(batch))
		for i, l := range batch {
			slugs[i] = l.Value.Slug
		}
		posts, err := s.blog.GetAll(ctx, slugs)
		if err != nil {
			return err
		}
		for _, l := range batch {
			if err := s.checkLink(ctx, l, posts[l.Value.Slug]); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkLink checks that a link's file and post both exist. post is what is stored under the link's slug.
func (s *syncer) checkLink(ctx context.Context, l *link, post model.Post) (err error) {
	origin := l.Value
	postExists := true
	if post.ID != origin.PostID {
		post, postExists, err = s.blog.GetByID(ctx, origin.PostID, origin.Slug)
		if err != nil {
			return err
		}
	}
	// A dry run stores no links, so the link of a renamed file still has the old name.
	imported := s.in.links.byFile[origin.File]
	fileExists := s.out.has(origin.File) || (s.DryRun && imported != nil && imported.claimed)
	if postExists && fileExists {
		s.paired++
	}
	// A side that is back after a sync has removed it was restored on purpose.
	if postExists == fileExists || origin.Removed {
		return nil
	}
	d := deletion{link: l, name: s.out.relative(origin.File), post: post}
	d.data, _ = s.out.read(d.name) // a file that can't be read counts as changed
	return s.delete(ctx, d)
}

// delete lists a deletion, or makes it. What has changed since the last sync is never removed.
func (s *syncer) delete(ctx context.Context, d deletion) error {
	origin := d.link.Value
	entry := Entry{Name: d.name, Outcome: Skipped, Slug: origin.Slug}
	var side *reporter
	var changed bool
	if d.post.ID == "" {
		entry.Note = "its post was deleted; --delete removes the file"
		side = &s.out.reporter
		changed = hash(d.data) != origin.FileHash
	} else {
		entry.Note = "the file is gone; --delete removes its post " + d.post.Slug
		side = &s.in.reporter
		changed = textHash(d.post) != origin.TextHash || s.in.changed[d.post.ID]
	}
	switch {
	case changed:
		entry.Note = "it was deleted on one side and changed on the other, so it stays"
	case !s.agreed[d.name]:
		d.data = nil
		s.due = append(s.due, d)
	case s.DryRun:
		entry.Outcome = Removed
		entry.Note = fmt.Sprintf("the %s %s would be removed", d.step().Kind, d.step().Key)
	default:
		if err := s.remove(ctx, d); err != nil {
			return err
		}
		entry.Outcome, entry.Note = Removed, "removed"
	}
	side.tell(entry)
	return nil
}

func (s *syncer) remove(ctx context.Context, d deletion) error {
	if err := s.moveToTrash(ctx, d); err != nil {
		return err
	}
	items := []storage.Item[blog.Origin]{{RowKey: d.link.RowKey}}
	if err := s.blog.Origins().Load(ctx, items); err != nil || !items[0].Exists() {
		return err
	}
	origin := items[0].Value
	origin.Removed = true
	return s.blog.Origins().Put(ctx, []storage.RowWrite{items[0].Put(origin)})
}

func (s *syncer) moveToTrash(ctx context.Context, d deletion) error {
	if d.post.ID != "" {
		return s.blog.DeleteInto(ctx, s.bin, d.post.Head)
	}
	file := &change.TrashedFile{Path: filepath.FromSlash(d.link.Value.File), Data: d.data}
	if err := s.bin.Keep([]change.Trashed{{PostID: d.link.Value.PostID, File: file}}); err != nil {
		return err
	}
	return s.out.root.Remove(d.name)
}
