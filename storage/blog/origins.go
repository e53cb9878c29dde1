package blog

import (
	"context"

	"billet/model"
	"billet/storage"
)

// Origins tie posts to the files that they were imported from or exported to.
type Origins struct{ blog *Blog }

// Origins returns that part of the blog.
func (b *Blog) Origins() Origins { return Origins{b} }

// origins ties posts to files. Owner: the author. Key: the post's id for its
// first file, and the id with the hash of the file's name for any other.
const origins = storage.Table[Origin]("origin")

// Origin is a file that a post was imported from or exported to, as both were then.
// It outlives the post, so that importing again doesn't bring that back.
type Origin struct {
	PostID string `json:"post"`
	Slug   string `json:"slug"`
	// File is absolute, and Path is its end, from the folder that was given.
	// A post from WordPress has a name of its own as File, and no Path.
	File string `json:"file"`
	Path string `json:"path,omitempty"`
	// FileHash and TextHash tell whether the file or the post has changed since.
	FileHash string `json:"file_sum"`
	TextHash string `json:"text_sum"`

	// Front is the file without its body, and Was the post's head at that time.
	Front  []byte     `json:"front,omitempty"`
	Was    model.Head `json:"was"`
	Jekyll bool       `json:"jekyll,omitempty"`
	// Imported says that the file was there before the post. An exported file's front
	// matter may have more fields than the post; WasExtra is then the post's own Extra.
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

// At names the row of a post's first file if file is "", or else the row of that file.
func (o Origins) At(postID, file string) storage.Item[Origin] {
	if file != "" {
		postID += " " + model.SHA256([]byte(file))[:16]
	}
	return origins.At(o.blog.me, postID)
}

// Load reads the origins that At has named.
func (o Origins) Load(ctx context.Context, items []storage.Item[Origin]) error {
	return origins.Load(ctx, o.blog.driver, items)
}

// Walk visits all of the author's origins.
func (o Origins) Walk(ctx context.Context, visit func(storage.Item[Origin])) error {
	r := storage.RowRange{Owner: o.blog.me, Limit: 500}
	for {
		items, err := origins.Slice(ctx, o.blog.driver, r)
		for _, item := range items {
			visit(item)
			r.From = item.Key
		}
		if err != nil || len(items) < r.Limit {
			return err
		}
	}
}

// Put makes writes to origins. One that loses to another run of import
// is dropped, since that one has recorded the same.
func (o Origins) Put(ctx context.Context, writes []storage.RowWrite) error {
	_, err := o.blog.driver.PutRows(ctx, writes)
	return err
}

// Provenance is what readers may know of where a post came from.
type Provenance struct {
	Address      string
	Translations []Translation
}

// Provenance returns the old address and the translations of each post, in the order of heads.
func (o Origins) Provenance(ctx context.Context, heads []model.Head) ([]Provenance, error) {
	items := make([]storage.Item[Origin], len(heads))
	for i, head := range heads {
		items[i] = origins.At(head.Owner, head.ID)
	}
	err := origins.Load(ctx, o.blog.driver, items)
	provenances := make([]Provenance, len(heads))
	for i, item := range items {
		provenances[i] = Provenance{item.Value.Address, item.Value.Translations}
	}
	return provenances, err
}

// Translations returns those of a post's other languages that the author may read.
func (o Origins) Translations(ctx context.Context, provenance Provenance) (heads []model.Head, _ error) {
	for _, t := range provenance.Translations {
		post, found, err := o.blog.GetByID(ctx, t.ID, t.Slug)
		if err != nil {
			return nil, err
		}
		if found {
			heads = append(heads, post.Head)
		}
	}
	return heads, nil
}
