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
	for _, name := range append(s.imagePaths(from, ref), draftImagePath(from, ref)) {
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

// imagePaths returns the paths at which the generators look for an image.
func (s *site) imagePaths(from, ref string) (names []string) {
	ref = unescaped(ref)
	var dirs []string
	if !strings.HasPrefix(ref, "/") {
		stem := withoutExtension(from)
		withoutLanguage := withoutExtension(stem)
		dirs = append(dirs, path.Dir(from), stem, withoutLanguage)
	}
	if jekyllRoot, _, ok := strings.Cut("/"+from, "/_posts/"); ok {
		day := strings.ReplaceAll(datedName.ReplaceAllString(path.Base(from), "$1"), "-", "/")
		dirs = append(dirs, "."+jekyllRoot, "."+jekyllRoot+"/"+day)
	}
	dirs = append(dirs, "static", "public", "assets", "src", s.content, ".")
	ref = strings.TrimPrefix(strings.TrimPrefix(ref, "@/"), "~/")
	for _, dir := range dirs {
		names = append(names, path.Join(".", dir, ref))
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

// pathHash identifies a file without revealing its absolute name.
func (s *site) pathHash(name string) string { return hash([]byte(s.absolute(name))) }

// attachFunc stores an image with one post.
type attachFunc func(context.Context, model.Attachment, []byte) error

// importImages stores the images that a file refers to. It returns those that
// it couldn't store, each with the cause unless it is simply missing.
func (s *site) importImages(ctx context.Context, from string, refs []string, attach attachFunc) ([]string, error) {
	var missing []string
	for _, ref := range refs {
		name, data, err := s.image(from, ref)
		if errors.Is(err, errMissing) {
			missing = append(missing, ref)
			continue
		}
		if err != nil {
			missing = append(missing, ref+" ("+cause(err)+")")
			continue
		}
		a := model.Attachment{Ref: ref, Path: name, From: s.pathHash(name)}
		if name == draftImagePath(from, ref) {
			a.Path = "" // it must not go back there once its post is published
		}
		err = attach(ctx, a, data)
		if errors.Is(err, storage.ErrInvalid) {
			missing = append(missing, ref+" ("+cause(err)+")")
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

func missingNote(missing []string) string { return "missing images: " + strings.Join(missing, ", ") }
