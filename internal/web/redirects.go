package web

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"sync"
)

// planRedirects adds a page at each old address that is in no other page's way.
func (c *catalog) planRedirects(s *site) {
	taken := sync.OnceValue(c.takenNames) // costly on a large blog, and many have no old address
	redirect := func(from string, to *entry) {
		if c.pages[fileAt(from)] != nil {
			return
		}
		claimed := taken().claim(fileAt(from))
		if claimed {
			p := &page{path: from, shows: []*entry{to}, movedTo: to, render: (*job).redirect}
			c.add(p, fingerprintOf(to.Slug, to.Title))
		}
	}
	for _, slug := range slices.Sorted(maps.Keys(c.formerSlugs)) {
		if e := c.byID[c.formerSlugs[slug]]; e != nil {
			redirect(postPath(slug), e)
		}
	}
	for _, e := range slices.Backward(c.entries) { // the oldest post to have an address keeps it
		for _, address := range append([]string{e.Address}, e.Aliases...) {
			old, err := url.Parse(address)
			if err != nil || old.Path == "" || old.RawQuery != "" {
				continue
			}
			if !path.IsAbs(old.Path) { // it stood beside the post
				old.Path = path.Join("/", e.Address, "..", old.Path)
			}
			if from, ok := s.localPath(old.Path); ok {
				redirect(from, e)
			}
		}
	}
}

// names are the files (true) and folders (false) in use, whatever their case.
type names map[string]bool

func (c *catalog) takenNames() names {
	taken := names{}
	for file := range c.pages {
		taken.claim(file)
	}
	taken.claim(fileAt(searchPath))
	return taken
}

// claim takes a file's name, unless that is taken or a file stands where it needs a folder.
func (n names) claim(file string) bool {
	file = folded(file)
	if _, used := n[file]; used {
		return false
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if n[folder] {
			return false
		}
		n[folder] = false
	}
	n[file] = true
	return true
}
