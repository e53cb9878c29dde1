package web

import (
	"cmp"
	"errors"
	"html/template"
	"net/url"
	"path"
	"slices"
	"strings"

	"billet/internal/postfile"
	"billet/internal/refs"
	"billet/internal/shortcode"
	"billet/internal/web/markup"
	"billet/model"
	"billet/model/picture"
	"billet/storage"
)

// Problem is something in a post that its page can't show as it was meant.
type Problem struct {
	Slug   string `json:"slug"`
	Kind   string `json:"problem"`
	Detail string `json:"detail"`
}

// The kinds of Problem.
const (
	BrokenLink       = "broken link"
	MissingImage     = "missing image"
	UnknownShortcode = "unknown shortcode"
)

// text renders a post's body, and finds where its addresses lead.
type text struct {
	*job
	entry *entry
	post  model.Post
	root  string

	// attached are the post's stored images, once one was asked for; images are those that it shows.
	attached map[string]model.Attachment
	images   []image
	problems []Problem
	err      error
}

func (t *text) render() template.HTML {
	body, unknown := markup.Post(t.post, t)
	for _, name := range unknown {
		t.report(UnknownShortcode, name)
	}
	return body
}

func (t *text) report(kind, detail string) {
	p := Problem{t.post.Slug, kind, detail}
	if !slices.Contains(t.problems, p) {
		t.problems = append(t.problems, p)
	}
}

// Image implements markup.Resolver.
func (t *text) Image(address string) string {
	img, found := t.attachment(address)
	if !found {
		t.report(MissingImage, unescaped(address))
		return ""
	}
	if !t.standalone {
		return t.root + escaped(img.path())
	}
	data, err := img.read(t.ctx, t.blog)
	if err != nil {
		t.fail(err)
		return ""
	}
	return dataURL(img.File.Type, data)
}

func (t *text) fail(err error) {
	// A preview is of use even without its images.
	if !t.standalone || !errors.Is(err, storage.ErrUnavailable) && !errors.Is(err, storage.ErrNotFound) {
		t.err = cmp.Or(t.err, err)
	}
}

// attachment returns the stored image that an address means, which is public from then on.
func (t *text) attachment(address string) (image, bool) {
	ref, local := refs.Of(address)
	if local && t.attached == nil {
		stored, err := t.blog.Images().List(t.ctx, t.post.Head)
		t.fail(err)
		t.attached = map[string]model.Attachment{}
		for _, a := range stored {
			if t.post.Mentions(a.Ref) {
				t.attached[unescaped(a.Ref)] = a
			}
		}
	}
	a, found := t.attached[unescaped(ref)]
	img := image{a, &t.post}
	isSame := func(other image) bool { return other.File.SHA256 == a.File.SHA256 }
	if found && !slices.ContainsFunc(t.images, isSame) {
		t.images = append(t.images, img)
	}
	return img, found
}

// cover returns the path of the image for link previews, which need a base URL.
func (t *text) cover() string {
	if t.base == "" || t.standalone {
		return ""
	}
	keys := []string{"ogImage", "og_image", "image", "images", "cover", "featured_image", "thumbnail"}
	for _, address := range postfile.Extra(t.post, keys...) {
		if img, found := t.attachment(address); found {
			return img.path()
		}
	}
	if i := slices.IndexFunc(t.images, func(img image) bool { return img.File.Type != picture.SVG }); i >= 0 {
		return t.images[i].path()
	}
	return ""
}

// Link implements markup.Resolver.
func (t *text) Link(address string) string {
	if _, isImage := refs.Of(address); isImage {
		return t.Image(address)
	}
	t.linked = true
	name, byName := strings.CutPrefix(address, shortcode.PostScheme)
	target, err := url.Parse(name)
	if err != nil || target.Scheme != "" || target.Host != "" || strings.Contains(target.Path, `\`) {
		t.report(BrokenLink, unescaped(address))
		return ""
	}
	anchor := (&url.URL{Fragment: target.Fragment}).String()
	if target.Path == "" {
		return cmp.Or(anchor, "#")
	}
	c, err := t.catalog()
	if err != nil {
		t.fail(err)
		return ""
	}
	if at, found := t.pageAt(c, target.Path); found && !byName {
		return t.root + escaped(at) + anchor
	}
	if slug := t.guess(c, target.Path); slug != "" {
		return t.root + escaped(postPath(slug)) + anchor
	}
	t.brokenLink = true
	t.report(BrokenLink, unescaped(address))
	if byName || strings.Contains(target.Path, shortcode.Open) {
		return ""
	}
	return address // the host may have it, beside the blog
}

// pageAt follows a path from where the post stood on its old site, and from where it is now.
func (t *text) pageAt(c *catalog, target string) (string, bool) {
	for _, from := range []string{t.entry.Address, t.basePath + postPath(t.post.Slug)} {
		absolute := target
		if !path.IsAbs(target) {
			if from == "" {
				continue
			}
			absolute = path.Join(path.Dir(from), target)
		}
		at, ok := t.localPath(absolute)
		p := cmp.Or(c.pages[fileAt(at)], c.pages[strings.TrimSuffix(at, "/")])
		switch {
		case !ok || p == nil:
		case p.movedTo != nil:
			return postPath(p.movedTo.Slug), true
		default:
			return p.path, true
		}
	}
	return "", false
}

// guess returns the slug of the post that a path's last part names, in this post's language if it has several.
func (t *text) guess(c *catalog, target string) string {
	slug := model.SlugFor(shortcode.Target(target))
	// One word from the root, as in /docs/install/, is more likely another part of the site.
	inBlog := strings.Contains(target, "/blog/") || strings.Contains(target, "/post")
	if path.IsAbs(target) && !inBlog && !strings.Contains(slug, "-") {
		return ""
	}
	if t.standalone { // a preview knows no other posts
		return slug
	}
	e := cmp.Or(c.bySlug[slug], c.byID[c.formerSlugs[slug]])
	if e == nil {
		return ""
	}
	for _, other := range c.translations(e) {
		if other.Lang == t.post.Lang && e.Lang != t.post.Lang && other.ID != t.post.ID {
			return other.Slug
		}
	}
	return e.Slug
}

func unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
