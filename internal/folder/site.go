// Package folder brings a blog in from files, writes it out again, and keeps the two in step.
package folder

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"billet/internal/postfile"
	"billet/internal/refs"
)

// site is a folder, read as the tool that it belongs to would read it.
type site struct {
	// root lets nothing outside the folder be read, also by way of a link.
	root *os.Root
	dir  string
	// config is the text of the generator's settings, if they are there.
	config string
	// content is the folder of a Hugo, Zola or Astro site that holds its pages.
	content string
	jekyll  bool
	// rules caches what rulesOf has found, by folder.
	rules map[string]rules

	files   []file
	skipped []Entry
}

// file is a post's file, by its path within the site.
type file struct {
	path string
	// lang is the language that the path names. group is the path without it and the extension.
	lang, group string
	// translation is set unless the file is the first of its group.
	translation bool
}

var (
	configNames = []string{
		"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml", "config.yaml", "config.yml",
		"_config.yml", "_config.yaml", "_config.toml",
		"config/_default/hugo.toml", "config/_default/hugo.yaml", "config/_default/config.toml", "zola.toml",
	}
	// Other tools' settings are programs, and only show that the folder is a site.
	siteSigns = regexp.MustCompile(`^(\.eleventy\.c?js|eleventy\.config\..*|astro\.config\..*|package\.json|Gemfile)$`)
	// toolDirs, at the top of a site, hold the generator's own files or what it builds.
	toolDirs = []string{
		"public", "dist", "resources", "themes", "layouts", "archetypes",
		"static", "templates", "vendor", "assets", "data", "i18n",
	}
	// ignoredDirs hold no posts, at any depth and in any folder.
	ignoredDirs = strings.Fields("node_modules _site _includes _layouts _data _sass")
	// projectDocs matches the files that describe a repository.
	projectDocs = regexp.MustCompile(`(?i)^(readme|license|licence|changelog|contributing|code_of_conduct|security)\b`)
	// markdown has the extensions of Markdown files.
	markdown = strings.Fields(".md .markdown .mdown .mkd .mdx")
)

// survey finds the posts in a folder, or takes a single file.
func survey(name string) (*site, error) {
	dir, err := realPath(name)
	if err != nil {
		return nil, err
	}
	single := ""
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir, single = filepath.Dir(dir), filepath.Base(dir)
	}
	s, err := openSite(dir)
	if err != nil {
		return nil, err
	}
	if single != "" {
		s.files = []file{{path: single}}
	} else {
		s.walk()
	}
	s.findLanguages()
	return s, nil
}

// openSite opens a folder without looking into it.
func openSite(dir string) (*site, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &site{root: root, dir: dir, rules: map[string]rules{}}, err
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (s *site) isDir(name string) bool {
	info, err := s.root.Stat(name)
	return err == nil && info.IsDir()
}

func (s *site) skip(name, why string) {
	s.skipped = append(s.skipped, Entry{Name: name, Outcome: Skipped, Note: why})
}

func (s *site) walk() {
	for _, name := range configNames {
		if text, err := s.read(name); err == nil && s.config == "" {
			s.config = string(text)
		}
	}
	top, _ := fs.ReadDir(s.root.FS(), ".")
	for _, content := range []string{"src/content", "content"} {
		if s.isDir(content) {
			s.content = content
		}
	}
	hasSign := slices.ContainsFunc(top, func(e fs.DirEntry) bool { return siteSigns.MatchString(e.Name()) })
	isSite := s.config != "" || s.content != "" || s.isDir("_posts") || hasSign

	var candidates []string
	_ = fs.WalkDir(s.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		hidden := strings.HasPrefix(base, ".")
		switch {
		case err != nil:
			s.skipped = append(s.skipped, Entry{Name: name, Outcome: Failed, Note: err.Error()})
		case name == ".":
		case entry.IsDir():
			if hidden || slices.Contains(ignoredDirs, base) || (isSite && slices.Contains(toolDirs, name)) {
				return fs.SkipDir
			}
		case !hidden:
			candidates = append(candidates, name)
			s.jekyll = s.jekyll || inJekyll(name)
		}
		return nil
	})
	for _, name := range candidates {
		s.consider(name, isSite)
	}
}

// under reports whether a file lies below a folder with one of these names.
func under(name string, folders ...string) bool {
	parts := strings.Split(name, "/")
	return slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool { return slices.Contains(folders, part) })
}

func inJekyll(name string) bool { return under(name, "_posts", "_drafts") }

// consider takes a file as a post, reports it as skipped, or ignores it.
func (s *site) consider(name string, isSite bool) {
	base := path.Base(name)
	extension := strings.ToLower(path.Ext(name))
	stem, _, _ := strings.Cut(base, ".")
	isPost := slices.Contains(markdown, extension) || (extension == ".html" && inJekyll(s.absolute(name)))
	amongPosts := s.liesAmongPosts(name, isSite)
	switch {
	case !isPost && (!amongPosts || refs.IsImage(name)):
		// Nobody would expect it to be imported.
	case !isPost:
		s.skip(name, "it isn't Markdown")
	case !amongPosts:
		s.skip(name, "it lies outside the site's posts")
	case stem == "_index" || (stem == "index" && isSite && path.Dir(name) == cmp.Or(s.content, ".")):
		s.skip(name, "it is a section's page")
	case path.Dir(name) == "." && projectDocs.MatchString(base):
		s.skip(name, "it is about the folder")
	default:
		s.files = append(s.files, file{path: name})
	}
}

// liesAmongPosts reports whether a file is in a part of the folder where posts are kept.
func (s *site) liesAmongPosts(name string, isSite bool) bool {
	switch {
	case inJekyll(name):
		return true
	case !isSite:
		return !s.jekyll || !s.belongsToNestedJekyll(name)
	case s.content != "" && strings.HasPrefix(name, s.content+"/"):
		return true
	case s.jekyll:
		return false
	case s.content == "":
		return path.Dir(name) != "."
	}
	return strings.HasPrefix(name, "src/pages/") && path.Dir(name) != "src/pages"
}

// belongsToNestedJekyll reports whether a file is part of a Jekyll site that lies further down in the folder.
func (s *site) belongsToNestedJekyll(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if s.isDir(dir + "/_posts") {
			return true
		}
	}
	return false
}

func (s *site) absolute(name string) string { return filepath.ToSlash(s.dir) + "/" + name }

// relative returns the path within the site of an absolute name.
func (s *site) relative(file string) string { return strings.TrimPrefix(file, s.absolute("")) }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// pagePath returns posts/soup for both posts/soup.md and posts/soup/index.md.
func pagePath(name string) string { return strings.TrimSuffix(withoutExtension(name), "/index") }

func (s *site) read(name string) ([]byte, error) {
	file, err := s.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return postfile.Read(file)
}

// open refuses a pipe or a device, which could block or never end.
func (s *site) open(name string) (*os.File, error) {
	info, err := s.root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return s.root.Open(name)
}

// setting returns a plain setting of the generator's, in TOML, YAML or JSON.
func (s *site) setting(names string) string { return settingIn(s.config, names) }

func settingIn(config, names string) string {
	line := regexp.MustCompile(`(?im)^[ \t]*"?(?:` + names + `)"?[ \t]*[:=][ \t]*["']?([^"'\s#,]+)`)
	found := line.FindStringSubmatch(config)
	if found == nil {
		return ""
	}
	return found[1]
}
