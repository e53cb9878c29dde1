package folder

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"billet/internal/postfile"
	"billet/internal/wordpress"
	"billet/model"
	"billet/storage/blog"
)

// source is a post as a file has it.
type source struct {
	// name is what to call it in a report.
	name   string
	post   model.Post
	origin blog.Origin
	notes  []string
	// undated says that the post states no date, and has that of its file's last change.
	undated bool
	// group is shared by the translations of one post.
	group       string
	translation bool
	comments    []wordpress.Comment
	// site has its images; it is nil for a post from WordPress.
	site *site
	// skip, or err, is why it is left out.
	skip string
	err  error
}

var datedName = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?)(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?[-_ ]*(.*)$`)

func (s *site) source(f file) source {
	absolute := s.absolute(f.path)
	src := source{name: f.path, group: f.group, translation: f.translation, site: s}
	src.origin.File = absolute
	data, err := s.read(f.path)
	if err != nil {
		src.err = err
		return src
	}
	parsed, err := s.parse(f.path, data)
	if err != nil {
		src.err = err
		return src
	}
	post := parsed.Post
	name, date := s.nameAndDate(f)
	if post.Date.IsZero() {
		post.Date = date
	}
	src.undated = post.Date.IsZero()
	if src.undated {
		if s.isPage(f) {
			src.skip = "it is a page, with no date"
		}
		if info, err := s.root.Stat(f.path); err == nil {
			post.Date = model.StoredDate(info.ModTime().Truncate(time.Second))
		}
	}
	if !parsed.HasMatter && strings.TrimSpace(post.Body) == "" {
		src.skip = "it is empty"
	}
	post.Title = cmp.Or(post.Title, postfile.Heading(post.Body), titleOf(name))
	post.Slug = cmp.Or(model.SlugFor(path.Base("/"+post.Slug)), model.SlugFor(name), model.Slugify(post.Title), "post")
	post.Lang = cmp.Or(post.Lang, f.lang)
	src.notes = parsed.Notes
	if post.Status != model.Draft {
		post.Publish(time.Now())
	}
	src.post = post
	src.origin = blog.Origin{
		File:     absolute,
		Path:     f.path,
		FileHash: hash(data),
		Front:    parsed.Front,
		Jekyll:   inJekyll(absolute),
		Imported: true,
		Wanted:   post.Slug,
		Address:  s.address(f, post, parsed, name),
	}
	return src
}

// parse reads one of the site's files. A file that the site hides is a draft, whatever it says itself.
func (s *site) parse(name string, data []byte) (postfile.File, error) {
	file, err := postfile.Parse(data, postfile.Dialect{Jekyll: inJekyll(s.absolute(name))})
	if why := s.whyHidden(name, file.Status); why != "" {
		makeDraft(&file, why)
	}
	return file, err
}

func makeDraft(file *postfile.File, why string) {
	if file.Status != model.Draft {
		file.Status = model.Draft
		file.Notes = append(file.Notes, why+", so it stays a draft")
	}
}

// nameAndDate takes apart the name of a file, or of its bundle.
func (s *site) nameAndDate(f file) (name string, date time.Time) {
	name = path.Base(f.group)
	if name == "index" {
		name = path.Base(path.Dir(s.absolute(f.group)))
	}
	if found := datedName.FindStringSubmatch(name); found != nil {
		name = cmp.Or(found[2], name)
		date, _ = model.ParseDate(found[1], time.Local)
	}
	return name, date
}

// isPage reports whether a file stands beside a site's folder of posts, as an About page does.
func (s *site) isPage(f file) bool {
	dir := path.Dir(strings.TrimSuffix(f.group, "/index"))
	if s.content == "" || dir != s.content {
		return false
	}
	return s.isDir(dir+"/posts") || s.isDir(dir+"/post") || s.isDir(dir+"/blog")
}

func titleOf(name string) string {
	if !strings.Contains(name, " ") {
		name = strings.NewReplacer("-", " ", "_", " ").Replace(name)
	}
	return name
}

var (
	jekyllStyles = map[string]string{
		"":       "/:categories/:year/:month/:day/:title.html",
		"date":   "/:categories/:year/:month/:day/:title.html",
		"pretty": "/:categories/:year/:month/:day/:title/",
		"none":   "/:categories/:title.html",
	}
	placeholder = regexp.MustCompile(`:[a-z_]+`)
)

// address returns the path that the site gave a post, or "" if that can't be told.
func (s *site) address(f file, post model.Post, parsed postfile.File, name string) string {
	values := map[string]string{
		":year":       post.Date.Format("2006"),
		":month":      post.Date.Format("01"),
		":day":        post.Date.Format("02"),
		":title":      cmp.Or(parsed.Slug, name),
		":slug":       cmp.Or(parsed.Slug, name),
		":output_ext": ".html",
	}
	if inJekyll(s.absolute(f.path)) {
		permalink := s.setting("permalink")
		values[":categories"] = strings.ToLower(strings.Join(parsed.Categories, "/"))
		return fillPattern(cmp.Or(jekyllStyles[permalink], permalink), values)
	}

	_, page, inContent := strings.Cut(s.absolute(f.group), "/content/")
	if !inContent {
		return ""
	}
	page = strings.TrimPrefix(strings.TrimSuffix(page, "/index"), f.lang+"/")
	section, _, _ := strings.Cut(page, "/")
	pattern := s.setting(regexp.QuoteMeta(section))
	if strings.Contains(pattern, "/:") { // the settings have a permalink for the section
		values[":section"] = section
		values[":filename"] = path.Base(page)
		values[":contentbasename"] = path.Base(page)
		values[":title"] = model.Slugify(post.Title)
		values[":slug"] = cmp.Or(parsed.Slug, values[":title"])
	} else {
		slug := strings.ToLower(strings.ReplaceAll(cmp.Or(parsed.Slug, path.Base(page)), " ", "-"))
		pattern = "/" + path.Dir(page) + "/" + slug + "/"
	}
	if f.lang != "" && f.lang != s.defaultLanguage() {
		pattern = "/" + strings.ToLower(f.lang) + pattern
	}
	return fillPattern(pattern, values)
}

// fillPattern returns the path that a permalink pattern gives, or "" if it has a placeholder without a value.
func fillPattern(pattern string, values map[string]string) string {
	for _, name := range placeholder.FindAllString(pattern, -1) {
		if _, known := values[name]; !known {
			return ""
		}
	}
	filled := placeholder.ReplaceAllStringFunc(pattern, func(name string) string { return values[name] })
	address := path.Clean("/" + filled)
	if strings.HasSuffix(filled, "/") {
		address += "/"
	}
	return address
}

func hash(data []byte) string { return model.SHA256(data)[:24] }

// textHash is the same for two versions that a file can't tell apart. Origins store it, so it must never change.
func textHash(p model.Post) string {
	fields := []string{p.Slug, p.Title, p.Summary, p.Byline, p.Lang, model.FormatDate(p.Date), p.Extra}
	head := fmt.Appendf(nil, "%q %q %v", fields, p.Tags, needsFlag(p))
	return hash(append(head, p.Body...))
}

// needsFlag reports whether a post's file needs a draft flag. A scheduled post is hidden by its date instead.
func needsFlag(p model.Post) bool { return p.Draft() && p.Status != model.Scheduled }
