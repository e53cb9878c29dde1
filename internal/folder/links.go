package folder

import (
	"context"
	"path"
	"strings"

	"billet/storage"
	"billet/storage/blog"
)

// link is an origin, less what only an export needs.
type link struct {
	storage.Item[blog.Origin]
	// claimed is set once a file of this run has turned out to be this one.
	claimed bool
}

// links finds which post a file stands for.
type links struct {
	byFile map[string]*link
	// These hold the links that a file may have, though it isn't where it was.
	bySum, byPath map[string][]*link
	byPost        map[string][]*link
}

func loadLinks(ctx context.Context, b *blog.Blog) (*links, error) {
	ls := &links{map[string]*link{}, map[string][]*link{}, map[string][]*link{}, map[string][]*link{}}
	return ls, b.Origins().Walk(ctx, func(item storage.Item[blog.Origin]) {
		o := &item.Value
		o.Front, o.Was.Tags, o.Was.Summary = nil, nil, ""
		l := &link{Item: item}
		ls.byFile[o.File] = l
		ls.bySum[o.FileHash], ls.byPath[o.Path], ls.byPost[o.PostID] = append(ls.bySum[o.FileHash], l), append(ls.byPath[o.Path], l), append(ls.byPost[o.PostID], l)
	})
}

// holds reports whether an absolute name lies within the site.
func (s *site) holds(file string) bool { return strings.HasPrefix(file, s.absolute("")) }

// claim reserves the links of the files that are where they were, so that no copy takes them.
func (ls *links) claim(s *site) {
	for _, f := range s.files {
		if l := ls.byFile[s.absolute(f.path)]; l != nil {
			l.claimed = true
		}
	}
}

// find returns a file's link: by its place, or as a file that was renamed, or
// as the same file in another copy of the folder.
func (ls *links) find(src source) *link {
	o := src.origin
	if l := ls.byFile[o.File]; l != nil || src.site == nil {
		return l
	}
	for _, l := range ls.bySum[o.FileHash] {
		was := l.Value
		if !l.claimed && (path.Base(was.File) == path.Base(o.File) || src.site.holds(was.File) && !src.site.has(was.File)) {
			l.claimed = true
			return l
		}
	}
	for _, l := range ls.byPath[o.Path] {
		// Two sites may each have a posts/hello.md, but not with one date and one title.
		if was := l.Value.Was; !l.claimed && was.Title == src.post.Title && (src.undated || was.Date.Equal(src.post.Date)) {
			l.claimed = true
			return l
		}
	}
	return nil
}

// has reports whether a file, by its absolute name within the site, exists.
func (s *site) has(file string) bool {
	_, err := s.root.Stat(strings.TrimPrefix(file, s.absolute("")))
	return err == nil
}
