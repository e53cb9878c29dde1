package folder

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// languages matches the codes that count as a language in a path. Rarer ones clash with words such as ts and io.
	languages = regexp.MustCompile(`^(?i:af|ar|be|bg|bn|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fr|ga|gl|he|hi|hr|hu|` +
		`hy|id|is|it|ja|ka|kk|ko|lt|lv|mk|ms|nb|nl|nn|no|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|te|th|tr|uk|ur|vi|zh)` +
		`(?:[-_][A-Za-z]{2,4})?$`)
	// wordLikeCodes are also English words. A folder with such a name is a language only beside another language's.
	wordLikeCodes = []string{"it", "is", "no", "be", "id", "hi"}
)

func (s *site) defaultLanguage() string {
	return cmp.Or(s.setting("defaultContentLanguage|default_language"), "en")
}

// findLanguages gives each file its language and its group, and marks the translations.
// The files in the site's own language come first, so that they get the plain slugs.
func (s *site) findLanguages() {
	s.readLanguagesFromPaths()
	if !slices.ContainsFunc(s.files, func(f file) bool { return f.lang != "" }) {
		return
	}
	usual := s.defaultLanguage()
	var own, foreign []file
	for _, f := range s.files {
		f.lang = cmp.Or(f.lang, usual)
		if f.lang == usual {
			own = append(own, f)
		} else {
			foreign = append(foreign, f)
		}
	}
	s.files = slices.Concat(own, foreign)

	firstLanguage := map[string]string{} // by group
	for i := range s.files {
		f := &s.files[i]
		firstLanguage[f.group] = cmp.Or(firstLanguage[f.group], f.lang)
		f.translation = f.lang != firstLanguage[f.group]
	}
}

// readLanguagesFromPaths reads soup.fr.md and content/fr/soup.md as French.
func (s *site) readLanguagesFromPaths() {
	languageDirs := map[string]bool{}
	for _, f := range s.files {
		if dir := s.topDir(f); languages.MatchString(dir) {
			languageDirs[dir] = true
		}
	}
	// The folder that was given may itself lie in a language's, such as content/fr.
	_, belowContent, _ := strings.Cut(filepath.ToSlash(s.dir), "/content/")
	enclosingDir, _, _ := strings.Cut(belowContent, "/")

	for i := range s.files {
		f := &s.files[i]
		f.group = withoutExtension(f.path)
		suffix := strings.TrimPrefix(path.Ext(f.group), ".")
		dir := s.topDir(*f)
		switch {
		case languages.MatchString(suffix):
			f.lang = suffix
			f.group = withoutExtension(f.group)
		case languageDirs[dir] && (len(languageDirs) > 1 || !slices.Contains(wordLikeCodes, dir)):
			f.lang = dir
			f.group = strings.TrimPrefix(strings.Replace("/"+f.group, "/"+dir+"/", "/", 1), "/")
		case languages.MatchString(enclosingDir):
			f.lang = enclosingDir
		}
	}
}

// topDir returns the first folder of a file's path within the site's content, or "" if there is none.
func (s *site) topDir(f file) string {
	dir, _, nested := strings.Cut(strings.TrimPrefix(f.path, s.content+"/"), "/")
	if !nested {
		return ""
	}
	return dir
}
