package web

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"billet/internal/refs"
	"billet/model"
)

// A path is where something is, from the site's root, with no slash before it.
// That of a folder ends in one.
const (
	indexFile   = "index.html"
	styleFile   = "style.css"
	feedFile    = "feed.xml"
	sitemapFile = "sitemap.xml"
	missingFile = "404.html"
	postsPath   = "posts/"
	tagsPath    = "tags/"
	searchPath  = "search/"
)

func postPath(slug string) string    { return postsPath + slug + "/" }
func tagPath(tag string) string      { return tagsPath + segment(model.TagKey(tag)) + "/" }
func authorPath(owner string) string { return "authors/" + segment(owner) + "/" }
func bylinePath(name string) string {
	return "by/" + segment(strings.ReplaceAll(model.TagKey(name), " ", "-")) + "/"
}

func pagePath(list string, number int) string {
	if number == 1 {
		return list
	}
	return list + "page/" + strconv.Itoa(number) + "/"
}

// hashSeparator joins a name that is unsafe for a folder to the hash that tells it from similar ones.
const hashSeparator = "~"

// segment gives each lower-case name a folder of its own, on any file system.
func segment(name string) string {
	if model.CheckSlug(name) == nil && !strings.Contains(name, ".") && folded(name) == name {
		return name
	}
	return model.Slugify(name) + hashSeparator + model.SHA256([]byte(name))[:10]
}

// folded is the name that a file system which ignores case would see.
func folded(name string) string {
	if strings.IndexFunc(name, func(r rune) bool { return r > '~' }) < 0 {
		return strings.ToLower(name)
	}
	return norm.NFC.String(cases.Fold().String(name))
}

// fileAt returns the file that a static host answers a path with.
func fileAt(at string) string {
	if at == "" || strings.HasSuffix(at, "/") {
		return at + indexFile
	}
	return at
}

// rootFrom returns the way up from a path to the site's root.
func rootFrom(at string) string {
	if depth := strings.Count(at, "/"); depth > 0 {
		return strings.Repeat("../", depth)
	}
	return "./"
}

func escaped(at string) string { return (&url.URL{Path: at}).EscapedPath() }

// localPath returns the path on this site for one from a host's root, if it
// is safe as the name of a page on any system.
func (s *site) localPath(absolute string) (string, bool) {
	at := strings.TrimPrefix(strings.TrimSuffix(path.Clean("/"+absolute), "/")+"/", s.basePath)
	at = strings.TrimSuffix(strings.TrimPrefix(at, "/"), indexFile+"/")
	for name := range strings.SplitSeq(strings.TrimSuffix(at, "/"), "/") {
		if !safeName(name) {
			return "", false
		}
	}
	if strings.HasSuffix(at, ".html/") || strings.HasSuffix(at, ".htm/") {
		at = strings.TrimSuffix(at, "/")
	}
	return at, len(at) <= 3*model.MaxSlugBytes
}

// safeName reports whether every system allows a name for a file or folder, and the server takes it for no image.
func safeName(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	isForbidden := func(r rune) bool { return r < ' ' || r == '\uFFFD' || strings.ContainsRune(`\:*?"<>|`, r) }
	switch {
	case len(stem) <= 4 && model.Slugify(stem) == stem+"-post": // Slugify does that to Windows' devices, such as con
		return false
	case strings.HasPrefix(name, "."), strings.HasSuffix(name, "."), strings.HasSuffix(name, " "):
		return false
	}
	return len(name) <= model.MaxSlugBytes && !refs.IsImage(name) && !strings.ContainsFunc(name, isForbidden)
}

// slugAt returns the slug of the post whose page a file would be.
func slugAt(file string) (string, bool) {
	slug := path.Base(path.Dir(file))
	return slug, file == fileAt(postPath(slug)) && model.CheckSlug(slug) == nil
}

// listAt returns the path of the list whose page or feed a file would be, and the page's number.
func listAt(file string) (list string, number int) {
	at := strings.TrimSuffix(strings.TrimSuffix(file, indexFile), feedFile)
	number, _ = strconv.Atoi(path.Base(at))
	if number > 1 {
		if list, paged := strings.CutSuffix(at, pagePath("", number)); paged {
			return list, number
		}
	}
	return at, 1
}
