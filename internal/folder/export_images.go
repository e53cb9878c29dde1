package folder

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"billet/internal/refs"
	"billet/model"
	"billet/storage/blog"
)

// imageWriter writes the images of one post.
type imageWriter struct {
	*exporter
	post model.Post
	file string
	// asImported says that the file lies where it did in its own site, so that its images can too.
	asImported bool
	// public has the images that billet has put where the generator publishes them.
	public   []string
	problems []string
}

// writeAll writes the images that the post mentions.
func (w *imageWriter) writeAll(ctx context.Context) error {
	if !refs.Possible(w.post) {
		return nil
	}
	attachments, err := w.blog.Images().List(ctx, w.post.Head)
	if err != nil {
		return err
	}
	for _, a := range attachments {
		if !w.post.Mentions(a.Ref) {
			continue
		}
		if err := w.writeOne(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

func (w *imageWriter) writeOne(ctx context.Context, a model.Attachment) error {
	publicPath := w.publicPath(a)
	draftPath := draftImagePath(w.file, a.Ref)
	found, old, readErr := w.image(w.file, a.Ref)
	if readErr != nil {
		if w.isShown() || w.cameFrom(a, publicPath) {
			return w.create(ctx, a, publicPath)
		}
		return w.create(ctx, a, draftPath)
	}
	same, err := w.blog.Images().IsCopy(ctx, a, old)
	if err != nil {
		return err
	}
	switch {
	case !same:
		w.problems = append(w.problems, found+" differs from the stored image, and stays")
	case w.isShown() && found == draftPath:
		w.move(a, draftPath, publicPath, old)
	case w.isShown():
		w.shown[found] = true
	case slices.Contains(w.public, found) && !w.othersShow(found):
		w.move(a, found, draftPath, old)
	}
	return nil
}

// isShown reports whether the generator shows the post. It goes by the date for a scheduled one.
func (w *imageWriter) isShown() bool {
	return !w.post.Draft() || w.post.Status == model.Scheduled && w.post.Date.Before(time.Now())
}

// publicPath returns the file that a browser gets when the post's page asks for an image.
func (w *imageWriter) publicPath(a model.Attachment) string {
	if w.asImported && a.Path != "" {
		return a.Path
	}
	ref := unescaped(a.Ref)
	jekyllRoot, _, jekyll := strings.Cut("/"+w.file, "/_posts/")
	switch {
	case jekyll && strings.HasPrefix(ref, "/"):
		return path.Join("."+jekyllRoot, ref)
	case jekyll:
		return path.Join("."+jekyllRoot, w.post.Date.Format("2006/01/02"), ref)
	case strings.HasPrefix(ref, "/"):
		return path.Join("static", ref)
	default:
		return path.Join(pagePath(w.file), ref)
	}
}

// cameFrom reports whether an image was read from this very file.
func (w *imageWriter) cameFrom(a model.Attachment, name string) bool {
	if a.From != "" {
		return a.From == w.pathHash(name)
	}
	// An image that was stored without From came with its post.
	first := w.links.imported(w.post.ID)
	return name == a.Path && first.File == w.absolute(first.Path)
}

// create writes an image. Only the file that it came from gets back the data on where it was taken.
func (w *imageWriter) create(ctx context.Context, a model.Attachment, name string) error {
	read := w.blog.Images().ReadPrivate
	if w.cameFrom(a, name) {
		read = w.blog.Images().Read
	}
	data, err := read(ctx, w.post, a)
	if err != nil {
		return err
	}
	w.put(a, name, data)
	return nil
}

// put writes a file unless one is in the way, and reports whether it did.
func (w *imageWriter) put(a model.Attachment, name string, data []byte) bool {
	if _, err := w.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	if err := w.write(name, data); err != nil {
		w.problems = append(w.problems, a.Ref+": "+cause(err))
		return false
	}
	if w.isShown() {
		w.shown[name] = true
		if !w.cameFrom(a, name) && !slices.Contains(w.public, name) {
			w.public = append(w.public, name)
		}
	}
	return true
}

// move moves the image of a post that has been published or unpublished, and removes the folders that this empties.
func (w *imageWriter) move(a model.Attachment, from, to string, data []byte) {
	written := w.put(a, to, data)
	if !written || w.DryRun {
		return
	}
	if err := w.root.Remove(from); err != nil {
		w.problems = append(w.problems, from+": "+cause(err))
		return
	}
	w.public = slices.DeleteFunc(w.public, func(name string) bool { return name == from })
	for dir := path.Dir(from); dir != "."; dir = path.Dir(dir) {
		if info, err := w.root.Lstat(dir); err != nil || !info.IsDir() {
			break // it is a link
		}
		if err := w.root.Remove(dir); err != nil {
			break // it isn't empty
		}
	}
}

// othersShow reports whether a public post in the folder has an image too.
func (w *imageWriter) othersShow(image string) bool {
	return w.shown[image] || slices.ContainsFunc(w.files, func(f file) bool {
		other := w.source(f).post
		return !other.Draft() && slices.ContainsFunc(refs.In(other), func(ref string) bool {
			return slices.Contains(w.imagePaths(f.path, ref), image)
		})
	})
}

// imported returns the origin of the file that a post was first imported from, if it was.
func (ls *links) imported(postID string) blog.Origin {
	for _, l := range ls.byPost[postID] {
		if l.Key == postID && l.Value.Imported {
			return l.Value
		}
	}
	return blog.Origin{}
}
