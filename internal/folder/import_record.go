package folder

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"billet/internal/refs"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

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
