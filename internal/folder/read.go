package folder

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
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
	// undated says that the date is only the file's own.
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
	dialect := postfile.Dialect{Jekyll: inJekyll(absolute)}
	data, err := s.read(f.path)
	var parsed postfile.File
	if err == nil {
		parsed, err = s.parse(f.path, data)
	}
	if src.err = err; err != nil {
		src.origin.File = absolute
		return src
	}
	post := parsed.Post
	name, date := s.nameAndDate(f)
	if post.Date.IsZero() {
		post.Date = date
	}
	if src.undated = post.Date.IsZero(); src.undated {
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
		File: absolute, Path: f.path, FileHash: sum(data), Front: parsed.Front, Jekyll: dialect.Jekyll, Imported: true,
		Wanted: post.Slug, Address: s.address(f, post, parsed, name),
	}
	return src
}

// parse reads a file of the site's. It is a draft also if only the site makes it one.
func (s *site) parse(name string, data []byte) (postfile.File, error) {
	file, err := postfile.Parse(data, postfile.Dialect{Jekyll: inJekyll(s.absolute(name))})
	if why := s.heldBack(name, file.Status); why != "" {
		holdBack(&file, why)
	}
	return file, err
}

func holdBack(file *postfile.File, why string) {
	if file.Status != model.Draft {
		file.Status, file.Notes = model.Draft, append(file.Notes, why+", so it stays a draft")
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
	return s.content != "" && dir == s.content && slices.ContainsFunc([]string{"posts", "post", "blog"}, func(name string) bool { return s.isDir(dir + "/" + name) })
}

func titleOf(name string) string {
	if !strings.Contains(name, " ") {
		name = strings.NewReplacer("-", " ", "_", " ").Replace(name)
	}
	return name
}

var (
	jekyllStyles = map[string]string{
		"": "/:categories/:year/:month/:day/:title.html", "date": "/:categories/:year/:month/:day/:title.html",
		"pretty": "/:categories/:year/:month/:day/:title/", "none": "/:categories/:title.html",
	}
	placeholder = regexp.MustCompile(`:[a-z_]+`)
)

// address returns the path that the site gave a post, or "" if there was no site to tell.
func (s *site) address(f file, post model.Post, parsed postfile.File, name string) string {
	values := map[string]string{
		":year": post.Date.Format("2006"), ":month": post.Date.Format("01"), ":day": post.Date.Format("02"),
		":title": cmp.Or(parsed.Slug, name), ":slug": cmp.Or(parsed.Slug, name), ":output_ext": ".html",
	}
	var pattern string
	if _, page, ok := strings.Cut(s.absolute(f.group), "/content/"); inJekyll(s.absolute(f.path)) {
		pattern = cmp.Or(jekyllStyles[s.setting("permalink")], s.setting("permalink"))
		values[":categories"] = strings.ToLower(strings.Join(parsed.Categories, "/"))
	} else if ok {
		page = strings.TrimPrefix(strings.TrimSuffix(page, "/index"), f.lang+"/")
		section, _, _ := strings.Cut(page, "/")
		pattern = "/" + path.Dir(page) + "/" + strings.ToLower(strings.ReplaceAll(cmp.Or(parsed.Slug, path.Base(page)), " ", "-")) + "/"
		if own := s.setting(regexp.QuoteMeta(section)); strings.Contains(own, "/:") {
			pattern, values[":section"], values[":filename"], values[":contentbasename"] = own, section, path.Base(page), path.Base(page)
			values[":title"] = model.Slugify(post.Title)
			values[":slug"] = cmp.Or(parsed.Slug, values[":title"])
		}
		if f.lang != "" && f.lang != cmp.Or(s.setting("defaultContentLanguage|default_language"), "en") {
			pattern = "/" + strings.ToLower(f.lang) + pattern
		}
	}
	known := pattern != ""
	address := placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
		value, ok := values[name]
		known = known && ok
		return value
	})
	if !known {
		return ""
	}
	return path.Clean("/"+address) + address[len(strings.TrimSuffix(address, "/")):]
}

func sum(data []byte) string { return model.SHA256(data)[:24] }

// textSum is the same for two versions that a file can't tell apart.
func textSum(p model.Post) string {
	return sum(append(fmt.Appendf(nil, "%q %q %v", []string{p.Slug, p.Title, p.Summary, p.Byline, p.Lang, model.FormatDate(p.Date), p.Extra}, p.Tags, needsFlag(p)), p.Body...))
}

// needsFlag reports whether a post is a draft that no date holds back.
func needsFlag(p model.Post) bool { return p.Draft() && p.Status != model.Scheduled }
