package folder

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"billet/internal/postfile"
	"billet/model"
)

const inDraftsFolder = "it lies in _drafts"

var astroHidden = regexp.MustCompile(`/src/(content|pages)/(.*/)?_`)

// whyHidden says why a site doesn't show a file, or returns "" if it does.
// stated is the status in the file's front matter.
func (s *site) whyHidden(name string, stated model.Status) string {
	absolute := s.absolute(name)
	switch {
	case under(absolute, "_drafts"):
		return inDraftsFolder
	case stated != "":
		return ""
	case astroHidden.MatchString(absolute):
		return "Astro leaves out names that start with _"
	}
	// The site may reach further up than the folder that was given.
	for dir := path.Dir(absolute); dir != path.Dir(dir); dir = path.Dir(dir) {
		isSection := s.holds(dir+"/") || under(dir+"/", "content")
		if !isSection && !inJekyll(absolute) {
			break
		}
		rules := s.rulesOf(dir)
		if isSection && rules.draftSection {
			return "its section is a draft"
		}
		if inJekyll(absolute) && rules.unpublished {
			return "the site's settings have published: false"
		}
	}
	return ""
}

// rules are what a folder says of all the posts below it.
type rules struct{ draftSection, unpublished bool }

// rulesOf returns the rules of a folder within the site or above it, by its absolute name.
func (s *site) rulesOf(dir string) rules {
	found, known := s.rules[dir]
	if known {
		return found
	}
	if s.holds(dir + "/") {
		found = s.readRules(path.Clean(s.relative(dir + "/")))
	} else if root, err := os.OpenRoot(dir); err == nil {
		found = (&site{root: root}).readRules(".")
		_ = root.Close()
	}
	s.rules[dir] = found
	return found
}

func (s *site) readRules(dir string) (found rules) {
	entries, _ := fs.ReadDir(s.root.FS(), dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "_index."):
			data, _ := s.read(path.Join(dir, name))
			index, _ := postfile.Parse(data, postfile.Dialect{})
			cascades := slices.Contains(postfile.Extra(index.Post, "cascade.draft"), "true")
			found.draftSection = found.draftSection || index.Status == model.Draft || cascades
		case slices.Contains(configNames, name):
			data, _ := s.read(path.Join(dir, name))
			found.unpublished = found.unpublished || strings.EqualFold(settingIn(string(data), "published"), "false")
		}
	}
	return found
}

// markAsDraft returns a draft's file with the flag by which its generator hides it. What
// hid it in the site that it came from, such as its section, may be missing from this folder.
func (out *exporter) markAsDraft(name string, data []byte, origin postfile.Dialect) ([]byte, error) {
	absolute := out.absolute(name)
	target := postfile.Dialect{Jekyll: inJekyll(absolute) && !under(absolute, "content")}
	if target.Jekyll && under(absolute, "_drafts") {
		return data, nil
	}
	file, err := out.parse(name, data)
	if err == nil && file.Status == model.Draft && out.has(absolute) {
		return data, nil // this folder hides it already, as a clone of its site would
	}
	return postfile.AsDraft(data, origin, target)
}
