package folder

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	// post is zero if it is the file that is left.
	post model.Post
	data []byte
}

func (d deletion) step() change.Step {
	if d.post.ID == "" {
		return change.Step{Action: change.Remove, Kind: change.FileKind, Key: d.name, Note: "its post was deleted"}
	}
	return change.Step{Action: change.Remove, Kind: change.PostKind, Key: d.post.Slug, Note: d.name + " is gone"}
}

// addSteps adds the deletions that a trial has found, unless one side looks like a mistake.
func (s *syncer) addSteps(changes *change.Changes, dir string) error {
	files := 0
	for _, d := range s.due {
		changes.Steps = append(changes.Steps, d.step())
		if d.post.ID == "" {
			files++
		}
	}
	switch posts := len(s.due) - files; {
	case files > 0 && changes.Posts == 0:
		return fmt.Errorf("%s has no posts, so the files in %s stay; check which store is in use", s.blog.Name(), dir)
	case posts > 0 && s.paired == 0:
		return fmt.Errorf("%s has none of the files that the posts came from, so nothing was done; "+
			"it may be another site, another branch or a drive that isn't mounted", dir)
	}
	changes.Posts += files
	return nil
}

// deletions goes through the files that billet knows in the folder.
func (s *syncer) deletions(ctx context.Context) error {
	var here []*link
	for _, file := range slices.Sorted(maps.Keys(s.out.links.byFile)) {
		if s.out.holds(file) {
			here = append(here, s.out.links.byFile[file])
		}
	}
	for batch := range slices.Chunk(here, 100) {
		slugs := make([]string, len(batch))
		for i, l := range batch {
			slugs[i] = l.Value.Slug
		}
		posts, err := s.blog.GetAll(ctx, slugs)
		if err != nil {
			return err
		}
		for _, l := range batch {
			if err := s.compare(ctx, l, posts[l.Value.Slug]); err != nil {
				return err
			}
		}
	}
	return nil
}

// compare looks whether both ends of a link are there. post is what its slug holds.
func (s *syncer) compare(ctx context.Context, l *link, post model.Post) (err error) {
	origin, alive := l.Value, true
	if post.ID != origin.PostID {
		if post, alive, err = s.blog.GetByID(ctx, origin.PostID, origin.Slug); err != nil {
			return err
		}
	}
	// In a dry run, a file that was renamed still has its old name here.
	imported := s.in.links.byFile[origin.File]
	exists := s.out.has(origin.File) || s.DryRun && imported != nil && imported.claimed
	if alive && exists {
		s.paired++
	}
	// A side that is back after a sync has removed it was restored on purpose.
	if alive == exists || origin.Removed {
		return nil
	}
	d := deletion{link: l, name: strings.TrimPrefix(origin.File, s.out.absolute("")), post: post}
	d.data, _ = s.out.read(d.name) // one that can't be read counts as changed
	return s.delete(ctx, d)
}

// delete lists a deletion, or makes it. What has changed since the last sync is never removed.
func (s *syncer) delete(ctx context.Context, d deletion) error {
	origin := d.link.Value
	entry := Entry{Name: d.name, Outcome: Skipped, Slug: origin.Slug, Note: "its post was deleted; --delete removes the file"}
	side, changed := &s.out.reporter, sum(d.data) != origin.FileHash
	if d.post.ID != "" {
		entry.Note = "the file is gone; --delete removes its post " + d.post.Slug
		side, changed = &s.in.reporter, textSum(d.post) != origin.TextHash || s.in.changed[d.post.ID]
	}
	switch {
	case changed:
		entry.Note = "it was deleted on one side and changed on the other, so it stays"
	case !s.agreed[d.name]:
		d.data = nil
		s.due = append(s.due, d)
	case s.DryRun:
		entry.Outcome, entry.Note = Removed, fmt.Sprintf("the %s %s would be removed", d.step().Kind, d.step().Key)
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
	if err := s.removeSide(ctx, d); err != nil {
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

func (s *syncer) removeSide(ctx context.Context, d deletion) error {
	if d.post.ID != "" {
		return s.blog.DeleteInto(ctx, s.bin, d.post.Head)
	}
	file := &change.TrashedFile{Path: filepath.FromSlash(d.link.Value.File), Data: d.data}
	if err := s.bin.Keep([]change.Trashed{{PostID: d.link.Value.PostID, File: file}}); err != nil {
		return err
	}
	return s.out.root.Remove(d.name)
}
