package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"billet/internal/postfile"
	"billet/internal/refs"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Input is one file that is to become a post, or to replace one's text. It is
// read as Import reads it, but the fields that it doesn't set get no defaults.
type Input struct {
	postfile.File
	// dir is where its images are looked for. name is its name in dir, or "" for a stream.
	dir, name string
}

var errEmpty = errors.New("it is empty, so nothing was saved")

// ReadStream reads a post that lies in no folder. Its images are looked for from the current one.
func ReadStream(r io.Reader) (*Input, error) {
	return readInput(r, func(data []byte) (postfile.File, error) { return postfile.Parse(data, postfile.Dialect{}) })
}

// ReadFile reads a post's file, which may be a pipe.
func ReadFile(name string) (*Input, error) {
	r, err := os.Open(name)
	if err != nil {
		return nil, errors.New(cause(err))
	}
	defer r.Close()
	in, err := readInFolder(r)
	if err != nil {
		return nil, errors.New(cause(err))
	}
	// A link in _drafts leads to a file that may lie elsewhere.
	if absolute, _ := filepath.Abs(name); under(filepath.ToSlash(absolute), "_drafts") {
		makeDraft(&in.File, inDraftsFolder)
	}
	return in, nil
}

func readInFolder(r *os.File) (*Input, error) {
	if info, err := r.Stat(); err != nil || !info.Mode().IsRegular() {
		return ReadStream(r)
	}
	s, err := survey(r.Name())
	if errors.Is(err, os.ErrNotExist) { // a shell's here-document is a file without a name
		return ReadStream(r)
	}
	if err != nil {
		return nil, err
	}
	defer s.root.Close()
	f := s.files[0]
	in, err := readInput(r, func(data []byte) (postfile.File, error) { return s.parse(f.path, data) })
	if err != nil {
		return nil, err
	}
	in.dir, in.name = s.dir, f.path
	in.Lang = cmp.Or(in.Lang, f.lang)
	_, date := s.nameAndDate(f)
	if in.Date.IsZero() && date.After(time.Now()) {
		in.Date = date // a future date in the name schedules the post
	}
	return in, nil
}

func readInput(r io.Reader, parse func([]byte) (postfile.File, error)) (*Input, error) {
	data, err := postfile.Read(r)
	if err != nil {
		return nil, err
	}
	file, err := parse(data)
	if err != nil {
		return nil, err
	}
	if file.Empty() {
		return nil, errEmpty
	}
	file.Slug = model.SlugFor(file.Slug)
	return &Input{File: file, dir: "."}, nil
}

// Save stores the post that was made of the input, with the input's images.
// from is the slug that the post has in the store. What the author should know
// of the images is added to the Notes.
func (in *Input) Save(ctx context.Context, b *blog.Blog, from string, post model.Post) (model.Post, error) {
	wanted := refs.In(in.Post)
	if wanted == nil {
		return b.Replace(ctx, from, post)
	}
	s, err := openSite(in.dir)
	if err != nil {
		return post, fmt.Errorf("the images can't be looked for: %w", err)
	}
	defer s.root.Close()
	stored, err := b.Images().List(ctx, post.Head)
	if err != nil {
		return post, err
	}
	added := slices.DeleteFunc(slices.Clone(wanted), func(ref string) bool {
		return slices.ContainsFunc(stored, func(a model.Attachment) bool { return a.Ref == ref })
	})

	// New images go first, so that the post is never public without them.
	head := post.Head
	head.Slug = from
	if err := in.attach(ctx, s, b, head, added); err != nil {
		return post, err
	}
	saved, err := b.Replace(ctx, from, post)
	if err != nil {
		if !errors.Is(err, storage.ErrUnavailable) { // or else the save may have arrived
			err = errors.Join(err, b.Images().Detach(ctx, head, added))
		}
		return post, err
	}

	// The others are replaced last, so that a save which is refused changes nothing.
	stored = slices.DeleteFunc(stored, func(a model.Attachment) bool { return !slices.Contains(wanted, a.Ref) })
	return saved, in.replace(ctx, s, b, saved.Head, stored)
}

func (in *Input) attach(ctx context.Context, s *site, b *blog.Blog, post model.Head, wanted []string) error {
	store := func(ctx context.Context, a model.Attachment, data []byte) error {
		a.Path = "" // it lies in no site that an export could follow
		return b.Images().Attach(ctx, post, a, data)
	}
	missing, err := s.importImages(ctx, in.name, wanted, store)
	if missing != nil {
		in.Notes = append(in.Notes, missingNote(missing))
	}
	return err
}

// replace brings in again those of a post's images that differ in the folder.
func (in *Input) replace(ctx context.Context, s *site, b *blog.Blog, post model.Head, old []model.Attachment) error {
	var changed []string
	for _, a := range old {
		_, data, err := s.image(in.name, a.Ref)
		if err != nil {
			continue // the stored image stays
		}
		same, err := b.Images().IsCopy(ctx, a, data)
		switch {
		case err != nil:
			return err
		case same:
		case in.name == "": // the current folder may have nothing to do with the text
			const note = " differs from the stored image, which stays; name the post's file to replace it"
			in.Notes = append(in.Notes, a.Ref+note)
		default:
			changed = append(changed, a.Ref)
		}
	}
	return in.attach(ctx, s, b, post, changed)
}
