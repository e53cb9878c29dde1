package folder

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"billet/internal/disk"
	"billet/internal/postfile"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// Formats are the tools that new files can be written for.
var Formats = []string{"hugo", "jekyll"}

type exporter struct {
	reporter
	*site
	blog  *blog.Blog
	links *links
	// format is "" to let each imported post keep its own.
	format string
	// syncing keeps quiet about changed and missing files, which the rest of a sync reports.
	syncing bool
	// drafts also writes the drafts that have no file in the folder yet.
	drafts bool
	// unrecorded is set once the store has refused to record a file.
	unrecorded bool
	// seen has the ids of the posts that have been gone through.
	seen map[string]bool
	// postsDir is where new files go.
	postsDir string
	// keptLayout is set once a post has been written as its origin has it, rather than afresh.
	keptLayout bool
	// shown has the images of the public posts that have been written so far.
	shown map[string]bool
}

// Export writes all published posts and the author's drafts into a folder.
func Export(ctx context.Context, b *blog.Blog, dir, format string, o Options) (Counts, error) {
	s, err := openFolder(dir, o.DryRun)
	if err != nil {
		return Counts{}, err
	}
	defer s.root.Close()
	out := &exporter{reporter: reporter{Options: o}, site: s, blog: b, format: format, drafts: true}
	if err := out.all(ctx); err != nil {
		return out.counts, err
	}
	err = out.reportLeftovers(ctx)
	return out.counts, err
}

// reportLeftovers reports the files of posts that are gone, which a generator would go on publishing.
func (out *exporter) reportLeftovers(ctx context.Context) error {
	for _, file := range slices.Sorted(maps.Keys(out.links.byFile)) {
		origin := out.links.byFile[file].Value
		if out.seen[origin.PostID] || !out.holds(file) || !out.has(file) {
			continue
		}
		_, exists, err := out.blog.GetByID(ctx, origin.PostID, origin.Slug)
		if err != nil {
			return err
		}
		if !exists {
			const note = "its post is gone, but the file stays; billet sync --delete removes it"
			out.tell(Entry{out.relative(file), Skipped, origin.Slug, note})
		}
	}
	return nil
}

func openFolder(dir string, dryRun bool) (*site, error) {
	if !dryRun {
		if err := os.MkdirAll(dir, 0o700); err != nil { // drafts go there too
			return nil, err
		}
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is no folder", dir)
	}
	return survey(dir)
}

func (out *exporter) forJekyll() bool {
	if out.format != "" {
		return out.format == "jekyll"
	}
	return out.jekyll || inJekyll(out.absolute(""))
}

func (out *exporter) all(ctx context.Context) (err error) {
	out.links, err = loadLinks(ctx, out.blog)
	if err != nil {
		return err
	}
	out.postsDir = out.findPostsDir()
	out.shown = map[string]bool{}
	out.seen = map[string]bool{}
	present, _ := fs.Glob(out.root.FS(), "[^.]*")
	total, _, _ := out.blog.Count(ctx, blog.Filter{})
	done := 0
	for _, filter := range []blog.Filter{{}, {Drafts: true}} {
		for heads, err := range out.blog.Pages(ctx, filter, 100) {
			out.Report.At("Exporting", done, max(done, total))
			if err != nil {
				return err
			}
			if err := out.page(ctx, heads); err != nil {
				return err
			}
			done += len(heads)
		}
	}
	newHugoSite := present == nil && !out.keptLayout && out.postsDir == "content/posts" && !out.forJekyll()
	if newHugoSite && !out.syncing {
		return out.scaffold()
	}
	return nil
}

// findPostsDir picks the folder that has most of the posts already, or else the generator's usual one.
func (out *exporter) findPostsDir() string {
	counts := map[string]int{}
	for _, f := range out.files {
		sameTool := inJekyll(out.absolute(f.path)) == out.forJekyll()
		if sameTool && !under(f.path, "_drafts") && f.lang == out.files[0].lang {
			counts[path.Dir(pagePath(f.path))]++
		}
	}
	dirs := slices.Sorted(maps.Keys(counts))
	switch {
	case len(dirs) > 0:
		return slices.MaxFunc(dirs, func(a, b string) int { return counts[a] - counts[b] })
	case out.forJekyll() && !inJekyll(out.absolute("")):
		return "_posts"
	case path.Base(out.absolute("")) == "content":
		return "posts"
	case out.forJekyll() || under(out.absolute(""), "content"):
		return "."
	}
	return cmp.Or(out.content, "content") + "/posts"
}

func (out *exporter) page(ctx context.Context, heads []model.Head) error {
	posts, err := out.blog.GetAll(ctx, model.Slugs(heads))
	if err != nil {
		return err
	}
	// A post is written like its file in this folder, or else like the file that it came from.
	origins := make([]storage.Item[blog.Origin], len(heads))
	linked := make([]bool, len(heads)) // whether the origin is that of a file in this folder
	for i, head := range heads {
		out.seen[head.ID] = true
		origins[i] = out.blog.Origins().At(head.ID, "")
		for _, l := range out.links.byPost[head.ID] {
			if out.holds(l.Value.File) {
				origins[i] = l.Item
				linked[i] = true
			}
		}
	}
	if err := out.blog.Origins().Load(ctx, origins); err != nil {
		return err
	}
	var writes []storage.RowWrite
	for i, head := range heads {
		post, ok := posts[head.Slug]
		if !ok || (post.Draft() && !linked[i] && !out.drafts) {
			continue
		}
		if out.follows(origins[i].Value, linked[i]) {
			out.keptLayout = true
		}
		write, err := out.post(ctx, post, origins[i], linked[i])
		if err != nil {
			return errors.Join(err, out.blog.Origins().Put(context.WithoutCancel(ctx), writes))
		}
		writes = append(writes, write...)
	}
	return out.record(ctx, writes)
}

// record notes which files were written. A store that takes no writes can still be exported.
func (out *exporter) record(ctx context.Context, writes []storage.RowWrite) error {
	err := out.blog.Origins().Put(ctx, writes)
	if out.syncing || !errors.Is(err, storage.ErrDenied) {
		return err
	}
	if !out.unrecorded && out.Tell != nil {
		note := "it takes no writes, so a later export won't know these files: " + cause(err)
		out.Tell(Entry{Name: out.blog.Name(), Note: note})
	}
	out.unrecorded = true
	return nil
}

// follows reports whether a post is written as its origin has it, rather than afresh.
// linked says that the origin is that of a file in this folder.
func (out *exporter) follows(origin blog.Origin, linked bool) bool {
	if linked {
		return true
	}
	return origin.Path != "" && (out.format == "" || out.forJekyll() == origin.Jekyll)
}

// render returns the path and the content of a post's file.
func (out *exporter) render(post model.Post, origin blog.Origin, linked bool) (name string, data []byte, err error) {
	if !out.follows(origin, linked) {
		name, data = out.renderAfresh(post, origin.Address)
		return name, data, nil
	}
	name = origin.Path
	if linked {
		name = out.relative(origin.File)
	}
	dialect := postfile.Dialect{Jekyll: origin.Jekyll}
	front, err := postfile.Parse(origin.Front, dialect)
	if err != nil {
		return name, nil, err
	}
	was := model.Post{Head: origin.Was, Extra: front.Extra}
	if !origin.Imported { // the keys that an export added for the generator aren't the post's own, and must stay
		was.Extra = origin.WasExtra
	}
	data, err = postfile.Rewrite(origin.Front, was, post, dialect)
	if err != nil {
		return name, data, err
	}
	if needsFlag(post) && out.links.imported(post.ID).File != out.absolute(name) {
		data, err = out.markAsDraft(name, data, dialect)
	}
	return name, data, err
}

// renderAfresh is render for a post with no file to go by. oldAddress is its path on a former site, if any.
func (out *exporter) renderAfresh(post model.Post, oldAddress string) (name string, data []byte) {
	name = post.Slug + ".md"
	addressKey := "aliases"
	if out.forJekyll() {
		name = post.Date.Format("2006-01-02-") + name
		addressKey = "permalink"
		post.Extra = postfile.WithExtra(post.Extra, "layout", "post")
	}
	if oldAddress != "" && postfile.Extra(post, addressKey, "url") == nil {
		post.Extra = postfile.WithExtra(post.Extra, addressKey, oldAddress)
	}
	return path.Join(out.postsDir, name), postfile.Format(post, postfile.Dialect{Jekyll: out.forJekyll()})
}

// post writes one post's file and images, and returns the write that updates its origin, if it needs one.
func (out *exporter) post(
	ctx context.Context, post model.Post, item storage.Item[blog.Origin], linked bool,
) ([]storage.RowWrite, error) {
	origin := item.Value
	follows := out.follows(origin, linked)
	name, data, err := out.render(post, origin, linked)
	entry := Entry{Name: name, Outcome: Added, Slug: post.Slug}
	old, readErr := out.read(name)
	exists := !errors.Is(readErr, fs.ErrNotExist)
	switch {
	case err != nil || (exists && readErr != nil):
		entry.Outcome, entry.Note = Failed, cause(cmp.Or(err, readErr))
	case !exists && linked && out.syncing && !origin.Removed:
		return nil, nil // the sync deals with it as a deletion
	case !exists:
	case bytes.Equal(old, data):
		entry.Outcome = Unchanged
	case follows && hash(old) == origin.FileHash:
		entry.Outcome = Updated
	case linked && out.syncing:
		return nil, nil // the sync's import has reported it
	case linked && textHash(post) == origin.TextHash:
		entry.Outcome, entry.Note = Skipped, "the file has changed since; billet import brings that in"
	case linked:
		entry.Outcome, entry.Note = Failed, "both the file and its post have changed; billet sync shows the two"
	default:
		entry.Outcome, entry.Note = Failed, "a file that billet doesn't know is in the way"
	}
	if entry.Outcome == Added || entry.Outcome == Updated {
		if err := out.write(name, data); err != nil {
			entry.Outcome, entry.Note = Failed, cause(err)
		}
	}
	if entry.Outcome == Failed || entry.Outcome == Skipped {
		out.tell(entry)
		return nil, nil
	}

	images := imageWriter{exporter: out, post: post, file: name, asImported: follows && origin.Imported}
	if linked {
		images.public = slices.Clone(origin.Images)
	}
	if err := images.writeAll(ctx); err != nil {
		return nil, err
	}
	notes := images.problems
	if !post.Draft() && under(name, "_drafts") {
		notes = append(notes, "it is published here, but stays a draft to Jekyll until you move it to _posts")
	}
	entry.Note = strings.Join(notes, "; ")
	out.tell(entry)

	recorded := linked && !origin.Removed && origin.FileHash == hash(data) && origin.TextHash == textHash(post)
	if out.DryRun || (recorded && slices.Equal(origin.Images, images.public)) {
		return nil, nil
	}
	if !linked {
		item = out.blog.Origins().At(post.ID, out.absolute(name))
		origin = blog.Origin{
			Imported: follows && origin.Imported,
			Jekyll:   inJekyll(out.absolute(name)) || (follows && origin.Jekyll),
			Wanted:   origin.Wanted,
		}
	}
	origin.Images = images.public
	origin.Removed = false
	return []storage.RowWrite{item.Put(out.written(origin, post, name, data))}, nil
}

// written returns an origin as it is once a post has been written to a file.
func (s *site) written(origin blog.Origin, post model.Post, name string, data []byte) blog.Origin {
	file, _ := postfile.Parse(data, postfile.Dialect{Jekyll: origin.Jekyll}) // billet has just made it, so it parses
	origin.PostID = post.ID
	origin.Slug = post.Slug
	origin.File = s.absolute(name)
	origin.Path = cmp.Or(origin.Path, name)
	origin.FileHash = hash(data)
	origin.TextHash = textHash(post)
	origin.Was = post.Head
	origin.Front = file.Front
	origin.Wanted = cmp.Or(model.SlugFor(file.Slug), origin.Wanted)
	if !origin.Imported {
		origin.WasExtra = post.Extra
	}
	return origin
}

// write replaces a file in one step, so that a crash leaves no half of one.
func (out *exporter) write(name string, data []byte) error {
	if out.DryRun {
		return nil
	}
	return disk.Replace(out.root, name, data, disk.Public)
}

// scaffold gives a folder that was empty the least that Hugo needs to build it.
func (out *exporter) scaffold() error {
	const (
		settings = "title = \"Blog\"\n\n[markup.goldmark.renderer]\nunsafe = true\n"
		head     = `<!doctype html><html><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
			`<title>{{ .Title }}</title><h1>{{ .Title }}</h1>`
		list = `<ul>{{ range .Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>`
	)
	return errors.Join(
		out.write("hugo.toml", []byte(settings)),
		out.write("layouts/_default/single.html", []byte(head+"{{ .Content }}</html>\n")),
		out.write("layouts/_default/list.html", []byte(head+list+"</html>\n")),
	)
}
