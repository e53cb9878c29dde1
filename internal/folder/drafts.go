package folder

import (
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
		found = (&site{root: root, dir: dir}).readRules(".")
		_ = root.Close()
	}
	s.rules[dir] = found
	return found
}

func (s *site) readRules(dir string) (found rules) {
	for _, name := range s.indexNames(dir) {
		data, _ := s.read(path.Join(dir, name)) // one that isn't there says nothing
		index, _ := postfile.Parse(data, postfile.Dialect{})
		cascades := slices.Contains(postfile.Extra(index.Post, "cascade.draft"), "true")
		found.draftSection = found.draftSection || index.Status == model.Draft || cascades
	}
	for _, name := range jekyllConfigs {
		data, err := s.read(path.Join(dir, name))
		if err == nil && strings.EqualFold(settingIn(string(data), "published"), "false") {
			found.unpublished = true
		}
	}
	return found
}

var jekyllConfigs = []string{"_config.yml", "_config.yaml", "_config.toml"}

// indexNames returns the names that a folder's section pages may have.
func (s *site) indexNames(dir string) (names []string) {
	// Only a site's content has them in several languages. Any other folder may be large, and isn't listed.
	if !under(s.absolute(dir)+"/", "content") {
		for _, extension := range markdown {
			names = append(names, "_index"+extension)
		}
		return names
	}
	folder, err := s.root.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ = folder.Readdirnames(0) // those that could be read will do
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "_index.") })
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
