package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"billet/model"
	"billet/storage"
)

var errMissing = errors.New("it isn't in the folder")

// image returns an image that a file refers to, and its path within the site.
func (s *site) image(from, ref string) (name string, data []byte, err error) {
	for _, name := range append(s.imagePlaces(from, ref), draftImagePath(from, ref)) {
		file, err := s.open(name)
		if !fs.ValidPath(name) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil && name == draftImagePath(from, ref) {
			break // the name may be too long to be there
		}
		if err != nil {
			return "", nil, fmt.Errorf("it can't be read: %w", errors.Unwrap(err))
		}
		data, err = io.ReadAll(io.LimitReader(file, model.MaxFileBytes+1))
		return name, data, errors.Join(err, file.Close())
	}
	return "", nil, errMissing
}

// imagePlaces returns the paths at which the generators look for an image.
func (s *site) imagePlaces(from, ref string) (names []string) {
	ref = unescaped(ref)
	dir, base := path.Dir(from), strings.TrimSuffix(from, path.Ext(from))
	places := []string{dir, base, strings.TrimSuffix(base, path.Ext(base))}
	if home, _, ok := strings.Cut("/"+from, "/_posts/"); ok {
		day := strings.ReplaceAll(datedName.ReplaceAllString(path.Base(from), "$1"), "-", "/")
		places = append(places, "."+home, "."+home+"/"+day)
	}
	if strings.HasPrefix(ref, "/") {
		places = places[3:]
	}
	ref = strings.TrimPrefix(strings.TrimPrefix(ref, "@/"), "~/")
	for _, place := range append(places, "static", "public", "assets", "src", s.content, ".") {
		names = append(names, path.Join(".", place, ref))
	}
	return names
}

func unescaped(ref string) string {
	if decoded, err := url.PathUnescape(ref); err == nil {
		return decoded
	}
	return ref
}

// draftImagePath is where an image waits while its post is a draft: beside the
// post's file, in a folder whose dot keeps the generators out.
func draftImagePath(file, ref string) string {
	return path.Join(path.Dir(file), ".drafts", path.Base(file)+".images", url.QueryEscape(ref))
}

// placeSum stands for a file's absolute name.
func (s *site) placeSum(name string) string { return sum([]byte(s.absolute(name))) }

// attach is Blog.Attach for one post.
type attach func(context.Context, model.Attachment, []byte) error

// bringImages stores the images that a file refers to, and returns those that
// it couldn't, with the cause if that isn't just their absence.
func (s *site) bringImages(ctx context.Context, from string, refs []string, store attach) (missing []string, _ error) {
	for _, ref := range refs {
		name, data, err := s.image(from, ref)
		if err == nil {
			a := model.Attachment{Ref: ref, Path: name, From: s.placeSum(name)}
			if name == draftImagePath(from, ref) {
				a.Path = "" // that is no place for it once it is published
			}
			err = store(ctx, a, data)
			if err != nil && !errors.Is(err, storage.ErrInvalid) {
				return nil, err
			}
		}
		if errors.Is(err, errMissing) {
			missing = append(missing, ref)
		} else if err != nil {
			missing = append(missing, ref+" ("+cause(err)+")")
		}
	}
	return missing, nil
}

func missingNote(missing []string) string { return "missing images: " + strings.Join(missing, ", ") }
