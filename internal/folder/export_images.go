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
	for i := 0; i < len(attachments) && err == nil; i++ {
		if w.post.Mentions(attachments[i].Ref) {
			err = w.writeOne(ctx, attachments[i])
		}
	}
	return err
}

func (w *imageWriter) writeOne(ctx context.Context, a model.Attachment) error {
	place, waiting := w.place(a), draftImagePath(w.file, a.Ref)
	found, old, unread := w.image(w.file, a.Ref)
	if unread == nil {
		same, err := w.blog.Images().IsCopy(ctx, a, old)
		if err != nil {
			return err
		}
		if !same {
			w.problems = append(w.problems, found+" differs from the stored image, and stays")
			return nil
		}
	}
	switch {
	case unread != nil && (w.isShown() || w.cameFrom(a, place)):
		return w.create(ctx, a, place)
	case unread != nil:
		return w.create(ctx, a, waiting)
	case w.isShown() && found == waiting:
		w.move(a, waiting, place, old)
	case w.isShown():
		w.shown[found] = true
	case slices.Contains(w.public, found) && !w.othersShow(found):
		w.move(a, found, waiting, old)
	}
	return nil
}

// isShown reports whether the generator shows the post. It goes by the date for a scheduled one.
func (w *imageWriter) isShown() bool {
	return !w.post.Draft() || w.post.Status == model.Scheduled && w.post.Date.Before(time.Now())
}

// place returns the file that a browser gets when the post's page asks for an image.
func (w *imageWriter) place(a model.Attachment) string {
	if w.asImported && a.Path != "" {
		return a.Path
	}
	ref := unescaped(a.Ref)
	jekyllRoot, _, jekyll := strings.Cut("/"+w.file, "/_posts/")
	switch page := strings.TrimSuffix(strings.TrimSuffix(w.file, path.Ext(w.file)), "/index"); {
	case jekyll && strings.HasPrefix(ref, "/"):
		return path.Join("."+jekyllRoot, ref)
	case jekyll:
		return path.Join("."+jekyllRoot, w.post.Date.Format("2006/01/02"), ref)
	case strings.HasPrefix(ref, "/"):
		return path.Join("static", ref)
	default:
		return path.Join(page, ref)
	}
}

// cameFrom reports whether an image was read from this very file.
func (w *imageWriter) cameFrom(a model.Attachment, name string) bool {
	if a.From != "" {
		return a.From == w.placeSum(name)
	}
	// An image that was stored without From came with its post.
	first := w.links.imported(w.post.ID)
	return name == a.Path && first.File == w.absolute(first.Path)
}

// create writes an image, which keeps its location only in the file that it came from.
func (w *imageWriter) create(ctx context.Context, a model.Attachment, name string) error {
	read := w.blog.Images().ReadPrivate
	if w.cameFrom(a, name) {
		read = w.blog.Images().Read
	}
	data, err := read(ctx, w.post, a)
	if err == nil {
		w.put(a, name, data)
	}
	return err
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

// move follows a post that has been published or withdrawn.
func (w *imageWriter) move(a model.Attachment, from, to string, data []byte) {
	if !w.put(a, to, data) || w.DryRun {
		return
	}
	if err := w.root.Remove(from); err != nil {
		w.problems = append(w.problems, from+": "+cause(err))
		return
	}
	w.public = slices.DeleteFunc(w.public, func(name string) bool { return name == from })
	for dir := path.Dir(from); dir != "."; dir = path.Dir(dir) {
		if info, err := w.root.Lstat(dir); err != nil || !info.IsDir() || w.root.Remove(dir) != nil {
			break // it is a link, or isn't empty
		}
	}
}

// othersShow reports whether a public post in the folder has an image too.
func (w *imageWriter) othersShow(image string) bool {
	return w.shown[image] || slices.ContainsFunc(w.files, func(f file) bool {
		other := w.source(f).post
		return !other.Draft() && slices.ContainsFunc(refs.In(other), func(ref string) bool {
			return slices.Contains(w.imagePlaces(f.path, ref), image)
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
