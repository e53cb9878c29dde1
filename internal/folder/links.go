package folder

import (
	"context"
	"path"
	"strings"

	"billet/storage"
	"billet/storage/blog"
)

// link ties a file to a post. It is an origin without the large fields that only an export needs.
type link struct {
	storage.Item[blog.Origin]
	// claimed is set once this run has matched a file with the link.
	claimed bool
}

// links finds which post a file stands for.
type links struct {
	byFile map[string]*link
	// byHash and byPath find the link of a file that isn't where it was.
	byHash, byPath map[string][]*link
	byPost         map[string][]*link
}

func loadLinks(ctx context.Context, b *blog.Blog) (*links, error) {
	ls := &links{
		byFile: map[string]*link{},
		byHash: map[string][]*link{},
		byPath: map[string][]*link{},
		byPost: map[string][]*link{},
	}
	return ls, b.Origins().Walk(ctx, ls.add)
}

func (ls *links) add(item storage.Item[blog.Origin]) {
	l := &link{Item: item}
	o := &l.Value
	o.Front = nil
	o.Was.Tags = nil
	o.Was.Summary = ""
	ls.byFile[o.File] = l
	ls.byHash[o.FileHash] = append(ls.byHash[o.FileHash], l)
	ls.byPath[o.Path] = append(ls.byPath[o.Path], l)
	ls.byPost[o.PostID] = append(ls.byPost[o.PostID], l)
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

// find returns a file's link: by its absolute name, or as a file that was renamed, or
// as the same file in another copy of the folder.
func (ls *links) find(src source) *link {
	o := src.origin
	if l := ls.byFile[o.File]; l != nil || src.site == nil {
		return l
	}
	for _, l := range ls.byHash[o.FileHash] {
		if l.claimed {
			continue
		}
		oldFile := l.Value.File
		sameName := path.Base(oldFile) == path.Base(o.File)
		renamed := src.site.holds(oldFile) && !src.site.has(oldFile)
		if sameName || renamed {
			l.claimed = true
			return l
		}
	}
	for _, l := range ls.byPath[o.Path] {
		// Two sites may each have a posts/hello.md, but not with one date and one title.
		was := l.Value.Was
		sameDate := src.undated || was.Date.Equal(src.post.Date)
		if !l.claimed && was.Title == src.post.Title && sameDate {
			l.claimed = true
			return l
		}
	}
	return nil
}

// has reports whether a file, by its absolute name within the site, exists.
func (s *site) has(file string) bool {
	_, err := s.root.Stat(s.relative(file))
	return err == nil
}
