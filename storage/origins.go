package storage

import (
	"context"

	"billet/model"
)

// origins ties posts to files. Owner: the author. Key: the post's id for its
// first file, and the id with the sum of the file's name for any other.
const origins = Table[Origin]("origin")

// Origin is a file that a post was imported from or exported to, as both were then.
// It outlives the post, so that importing again doesn't bring that back.
type Origin struct {
	PostID string `json:"post"`
	Slug   string `json:"slug"`
	// File is absolute, and Path is its end, from the folder that was given.
	// A post from WordPress has a name of its own as File, and no Path.
	File string `json:"file"`
	Path string `json:"path,omitempty"`
	// FileSum and TextSum tell whether the file or the post has changed since.
	FileSum string `json:"file_sum"`
	TextSum string `json:"text_sum"`

	// Front is the file less its body, and Was the post that it stood for.
	Front  []byte     `json:"front,omitempty"`
	Was    model.Head `json:"was"`
	Jekyll bool       `json:"jekyll,omitempty"`
	// Imported files were there before their posts. Of the others, the front
	// matter may have more than the post, whose own is then WasExtra.
	Imported bool   `json:"imported,omitempty"`
	WasExtra string `json:"was_extra,omitempty"`
	// Wanted is the slug that the file asked for.
	Wanted string `json:"wanted"`
	// Removed says that a sync has removed the post or the file, as the other
	// was gone. If the post is restored, its file is written again.
	Removed bool `json:"removed,omitempty"`
	// Images are those that an export has put where the site's generator
	// publishes them, by their paths. They are withdrawn with the post.
	Images []string `json:"images,omitempty"`

	// Address is the path that the post had on its old site.
	Address      string        `json:"address,omitempty"`
	Translations []Translation `json:"translations,omitempty"`
	// LastComment is the highest number among the comments that came in with it.
	LastComment int `json:"last_comment,omitempty"`
}

// Translation is the same post in another language.
type Translation struct {
	ID   string `json:"id"`
	Slug string `json:"slug"`
}

// OriginAt names the row of a post's first file, or with a file's name of another.
func (b *Blog) OriginAt(postID, file string) Item[Origin] {
	if file != "" {
		postID += " " + Sum([]byte(file))[:16]
	}
	return origins.At(b.me, postID)
}

// LoadOrigins reads the origins that OriginAt has named.
func (b *Blog) LoadOrigins(ctx context.Context, items []Item[Origin]) error {
	return origins.Load(ctx, b.d, items)
}

// WalkOrigins visits all of the author's origins.
func (b *Blog) WalkOrigins(ctx context.Context, visit func(Item[Origin])) error {
	for r := (RowRange{Owner: b.me, Limit: 500}); ; {
		items, err := origins.Slice(ctx, b.d, r)
		for _, item := range items {
			visit(item)
			r.From = item.Key
		}
		if err != nil || len(items) < r.Limit {
			return err
		}
	}
}

// PutOrigins makes writes to origins. One that loses to another run of import
// is dropped, since that one has recorded the same.
func (b *Blog) PutOrigins(ctx context.Context, writes []RowWrite) error {
	_, err := b.d.PutRows(ctx, writes)
	return err
}

// Past is what readers may know of where a post came from.
type Past struct {
	Address      string
	Translations []Translation
}

// Pasts returns those of some posts, in their order.
func (b *Blog) Pasts(ctx context.Context, heads []model.Head) ([]Past, error) {
	items := make([]Item[Origin], len(heads))
	for i, head := range heads {
		items[i] = origins.At(head.Owner, head.ID)
	}
	err := origins.Load(ctx, b.d, items)
	pasts := make([]Past, len(heads))
	for i, item := range items {
		pasts[i] = Past{item.Value.Address, item.Value.Translations}
	}
	return pasts, err
}

// Translations returns those of a post's other languages that the author may read.
func (b *Blog) Translations(ctx context.Context, past Past) (heads []model.Head, _ error) {
	for _, t := range past.Translations {
		if post, found, err := b.Locate(ctx, t.ID, t.Slug); err != nil {
			return nil, err
		} else if found {
			heads = append(heads, post.Head)
		}
	}
	return heads, nil
}

// Locate finds a post by its id and a slug that it once had.
func (b *Blog) Locate(ctx context.Context, id, slug string) (model.Post, bool, error) {
	post, found, err := b.store.locate(ctx, id, slug)
	if !found || post.Draft() && !b.Owns(post.Head) {
		return model.Post{}, false, err
	}
	return post, true, nil
}

// Redirects returns the slugs that posts have left, with each post's id.
func (s *Store) Redirects(ctx context.Context) (map[string]string, error) {
	items, err := redirects.All(ctx, s.Driver, "")
	left := make(map[string]string, len(items))
	for _, item := range items {
		left[item.Key] = item.Value
	}
	return left, err
}
