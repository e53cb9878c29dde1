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
	// rules has those of the folders that have been asked about.
	rules map[string]rules

	files   []file
	skipped []Entry
}

// file is a post's file, by its path within the site.
type file struct {
	path string
	// lang is what the path says, and group is the path without that.
	lang, group string
	// translation is set unless the file is the first of its group.
	translation bool
}

var (
	configNames = strings.Fields("hugo.toml hugo.yaml hugo.yml hugo.json config.toml config.yaml config.yml _config.yml _config.yaml _config.toml config/_default/hugo.toml config/_default/hugo.yaml config/_default/config.toml zola.toml")
	// Other tools' settings are programs, and only show that the folder is a site.
	siteSigns = regexp.MustCompile(`^(\.eleventy\.c?js|eleventy\.config\..*|astro\.config\..*|package\.json|Gemfile)$`)
	// These hold a site's machinery, or what it builds.
	machinery  = strings.Fields("public dist resources themes layouts archetypes static templates vendor assets data i18n")
	everywhere = strings.Fields("node_modules _site _includes _layouts _data _sass")
	paperwork  = regexp.MustCompile(`(?i)^(readme|license|licence|changelog|contributing|code_of_conduct|security)\b`)
	markdown   = strings.Fields(".md .markdown .mdown .mkd .mdx")
	// languages are the codes that a name is taken for one by. Rarer ones clash with words such as ts and io.
	languages = regexp.MustCompile(`^(?i:af|ar|be|bg|bn|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fr|ga|gl|he|hi|hr|hu|hy|id|is|it|ja|ka|kk|ko|lt|lv|mk|ms|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|te|th|tr|uk|ur|vi|zh)(?:[-_][A-Za-z]{2,4})?$`)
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
	isSite := s.config != "" || s.content != "" || s.isDir("_posts") || slices.ContainsFunc(top, func(e fs.DirEntry) bool { return siteSigns.MatchString(e.Name()) })

	var candidates []string
	_ = fs.WalkDir(s.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			s.skipped = append(s.skipped, Entry{Name: name, Outcome: Failed, Note: err.Error()})
		case name == ".":
		case strings.HasPrefix(base, ".") && entry.IsDir(), entry.IsDir() && (slices.Contains(everywhere, base) || isSite && slices.Contains(machinery, name)):
			return fs.SkipDir
		case entry.IsDir(), strings.HasPrefix(base, "."):
		default:
			candidates = append(candidates, name)
			s.jekyll = s.jekyll || inJekyll(name)
		}
		return nil
	})
	for _, name := range candidates {
		s.consider(name, isSite)
	}
}

func under(name string, folders ...string) bool {
	parts := strings.Split(name, "/")
	return slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool { return slices.Contains(folders, part) })
}

func inJekyll(name string) bool { return under(name, "_posts", "_drafts") }

func (s *site) consider(name string, isSite bool) {
	base, extension := path.Base(name), strings.ToLower(path.Ext(name))
	isPost := slices.Contains(markdown, extension) || extension == ".html" && inJekyll(s.absolute(name))
	stem, _, _ := strings.Cut(base, ".")
	among := !isSite || inJekyll(name) || !s.jekyll && s.content == "" && path.Dir(name) != "." ||
		s.content != "" && strings.HasPrefix(name, s.content+"/") || !s.jekyll && strings.HasPrefix(name, "src/pages/") && path.Dir(name) != "src/pages"
	if s.jekyll && !isSite && s.holdsPostsFolder(name) {
		among = false
	}
	switch {
	case !isPost && (!among || refs.IsImage(name)):
	case !isPost:
		s.skip(name, "it isn't Markdown")
	case !among:
		s.skip(name, "it lies outside the site's posts")
	case stem == "_index" || stem == "index" && isSite && path.Dir(name) == cmp.Or(s.content, "."):
		s.skip(name, "it is a section's page")
	case path.Dir(name) == "." && paperwork.MatchString(base):
		s.skip(name, "it is about the folder")
	default:
		s.files = append(s.files, file{path: name})
	}
}

// holdsPostsFolder reports whether a file is a page beside a Jekyll site further down.
func (s *site) holdsPostsFolder(name string) bool {
	for dir := path.Dir(name); !inJekyll(name) && dir != "."; dir = path.Dir(dir) {
		if s.isDir(dir + "/_posts") {
			return true
		}
	}
	return false
}

func (s *site) absolute(name string) string { return filepath.ToSlash(s.dir) + "/" + name }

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
	if info, err := s.root.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return s.root.Open(name)
}

// setting returns a plain setting of the generator's, in TOML, YAML or JSON.
func (s *site) setting(names string) string { return settingIn(s.config, names) }

func settingIn(config, names string) string {
	found := regexp.MustCompile(`(?im)^[ \t]*"?(?:` + names + `)"?[ \t]*[:=][ \t]*["']?([^"'\s#,]+)`).FindStringSubmatch(config)
	if found == nil {
		return ""
	}
	return found[1]
}

// findLanguages reads soup.fr.md and content/fr/soup.md as French, and puts the
// site's own language first among a post's files, so that it gets the plain slug.
func (s *site) findLanguages() {
	folders := map[string]bool{}
	for _, f := range s.files {
		if dir, _, nested := strings.Cut(strings.TrimPrefix(f.path, s.content+"/"), "/"); nested && languages.MatchString(dir) {
			folders[dir] = true
		}
	}
	given := ""
	if _, below, ok := strings.Cut(filepath.ToSlash(s.dir), "/content/"); ok {
		given, _, _ = strings.Cut(below, "/")
	}
	translated := false
	for i := range s.files {
		f := &s.files[i]
		f.group = strings.TrimSuffix(f.path, path.Ext(f.path))
		dir, _, _ := strings.Cut(strings.TrimPrefix(f.path, s.content+"/"), "/")
		switch suffix := strings.TrimPrefix(path.Ext(f.group), "."); {
		case languages.MatchString(suffix):
			f.lang, f.group = suffix, strings.TrimSuffix(f.group, "."+suffix)
		case folders[dir] && (len(folders) > 1 || len(dir) > 2 || !slices.Contains([]string{"it", "is", "no", "be", "id", "hi"}, dir)):
			f.lang, f.group = dir, strings.Replace("/"+f.group, "/"+dir+"/", "/", 1)[1:]
		case languages.MatchString(given):
			f.lang = given
		}
		translated = translated || f.lang != ""
	}
	usual := cmp.Or(s.setting("defaultContentLanguage|default_language"), "en")
	for i := range s.files {
		if translated {
			s.files[i].lang = cmp.Or(s.files[i].lang, usual)
		}
	}
	foreign := func(f file) int { return len(strings.TrimPrefix(f.lang, usual)) }
	slices.SortStableFunc(s.files, func(a, b file) int { return min(1, foreign(a)) - min(1, foreign(b)) })
	first := map[string]string{}
	for i := 0; translated && i < len(s.files); i++ {
		f := &s.files[i]
		first[f.group] = cmp.Or(first[f.group], f.lang)
		f.translation = first[f.group] != f.lang
	}
}
