// Package web shows a blog to browsers: as a folder of files, or live. Both
// get the same pages, and read the store as a guest does.
package web

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"billet/internal/config"
)

//go:embed theme
var builtin embed.FS

// site is the settings, with the theme that they name.
type site struct {
	config.Site
	// basePath is the path of BaseURL. Both end in a slash.
	basePath  string
	templates *template.Template
	css       string
	// fingerprint changes with any of these.
	fingerprint fingerprint
}

func newSite(settings config.Site) (*site, error) {
	s := &site{Site: settings, basePath: "/"}
	s.Title = cmp.Or(s.Title, "Blog")
	s.Language = cmp.Or(s.Language, "en")
	if s.BaseURL != "" {
		base, err := url.Parse(strings.TrimRight(s.BaseURL, "/") + "/")
		if err != nil || !isWebAddress(base) || strings.ContainsAny(s.BaseURL, "?#") {
			return nil, errors.New("the base URL must be a plain web address, as in https://example.org/blog/")
		}
		s.BaseURL, s.basePath = base.String(), base.Path
	}
	files, err := themeFiles(s.Theme)
	if err != nil {
		return nil, fmt.Errorf("the theme %s can't be read: %w", s.Theme, err)
	}
	s.css = files[styleFile] + files["custom.css"]
	s.fingerprint = fingerprintOf(s.Title, s.Description, s.Language, s.BaseURL)
	s.templates = template.New("").Funcs(template.FuncMap{"day": s.day})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		s.fingerprint = s.fingerprint.with(name, files[name])
		if path.Ext(name) == ".html" {
			if _, err := s.templates.New(name).Parse(files[name]); err != nil {
				return nil, fmt.Errorf("the theme %s: %w", s.Theme, err)
			}
		}
	}
	return s, nil
}

func isWebAddress(u *url.URL) bool {
	return (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil
}

// themeFiles returns billet's templates and CSS, by name, overlaid with those in a folder.
func themeFiles(folder string) (map[string]string, error) {
	own, _ := fs.Sub(builtin, "theme") // the name is valid
	layers := []fs.FS{own}
	if folder != "" {
		layers = append(layers, os.DirFS(folder))
	}
	files := map[string]string{}
	for _, layer := range layers {
		entries, err := fs.ReadDir(layer, ".")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if name[0] == '.' || path.Ext(name) != ".html" && path.Ext(name) != ".css" {
				continue
			}
			data, err := fs.ReadFile(layer, name)
			if err != nil {
				return nil, err
			}
			files[name] = string(data)
		}
	}
	return files, nil
}

// day writes a date as its author saw it. Go knows the months only in English.
func (s *site) day(date time.Time) string {
	if language, _, _ := strings.Cut(s.Language, "-"); language == "en" {
		return date.Format("2 January 2006")
	}
	return date.Format(time.DateOnly)
}

// languageNames has what some languages call themselves. The full table in
// x/text/language/display would slow every start of billet.
var languageNames = map[string]string{
	"ar": "العربية", "bn": "বাংলা", "cs": "Čeština", "da": "Dansk", "de": "Deutsch",
	"el": "Ελληνικά", "en": "English", "es": "Español", "fa": "فارسی", "fi": "Suomi",
	"fr": "Français", "he": "עברית", "hi": "हिन्दी", "hu": "Magyar", "id": "Indonesia",
	"it": "Italiano", "ja": "日本語", "ko": "한국어", "nl": "Nederlands", "no": "Norsk",
	"pl": "Polski", "pt": "Português", "ro": "Română", "ru": "Русский", "sv": "Svenska",
	"th": "ไทย", "tr": "Türkçe", "uk": "Українська", "zh": "中文",
}

func languageName(code string) string { return cmp.Or(languageNames[code], code) }

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func execute[View any](s *site, name string, view View) ([]byte, error) {
	out := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(out)
	out.Reset()
	err := s.templates.ExecuteTemplate(out, name, view)
	return bytes.Clone(out.Bytes()), err
}
