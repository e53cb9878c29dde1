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
	// syncing leaves alone what the other direction reports.
	syncing bool
	drafts  bool
	// unrecorded is set once the store has refused to note a file.
	unrecorded bool
	// met has the ids of the posts that have been gone through.
	met map[string]bool
	// home is where new files go.
	home string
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
	err = out.nameLeftovers(ctx)
	return out.counts, err
}

// nameLeftovers reports the files of posts that are gone, which a generator would go on publishing.
func (out *exporter) nameLeftovers(ctx context.Context) error {
	for _, file := range slices.Sorted(maps.Keys(out.links.byFile)) {
		origin := out.links.byFile[file].Value
		if out.met[origin.PostID] || !out.holds(file) || !out.has(file) {
			continue
		}
		_, alive, err := out.blog.GetByID(ctx, origin.PostID, origin.Slug)
		if err != nil {
			return err
		}
		if !alive {
			name := strings.TrimPrefix(file, out.absolute(""))
			out.tell(Entry{name, Skipped, origin.Slug, "its post is gone, but the file stays; billet sync --delete removes it"})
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
	return out.format == "jekyll" || out.format == "" && (out.jekyll || inJekyll(out.absolute("")))
}

func (out *exporter) all(ctx context.Context) (err error) {
	if out.links, err = loadLinks(ctx, out.blog); err != nil {
		return err
	}
	out.home = out.findHome()
	out.shown, out.met = map[string]bool{}, map[string]bool{}
	present, _ := fs.Glob(out.root.FS(), "[^.]*")
	total, _, _ := out.blog.Count(ctx, blog.Filter{})
	done, allNew := 0, true
	for _, filter := range []blog.Filter{{}, {Drafts: true}} {
		for heads, err := range out.blog.Pages(ctx, filter, 100) {
			out.Report.At("Exporting", done, max(done, total))
			if err == nil {
				err = out.page(ctx, heads, &allNew)
			}
			if done += len(heads); err != nil {
				return err
			}
		}
	}
	if present == nil && allNew && out.home == "content/posts" && !out.forJekyll() && !out.syncing {
		return out.scaffold()
	}
	return nil
}

// findHome picks the folder that has most of the posts already.
func (out *exporter) findHome() string {
	counts := map[string]int{}
	for _, f := range out.files {
		if !under(f.path, "_drafts") && inJekyll(out.absolute(f.path)) == out.forJekyll() && f.lang == out.files[0].lang {
			counts[path.Dir(strings.TrimSuffix(strings.TrimSuffix(f.path, path.Ext(f.path)), "/index"))]++
		}
	}
	switch dirs := slices.Sorted(maps.Keys(counts)); {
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

func (out *exporter) page(ctx context.Context, heads []model.Head, allNew *bool) error {
	posts, err := out.blog.GetAll(ctx, model.Slugs(heads))
	if err != nil {
		return err
	}
	// A post's file here tells how to write it; failing that, the one it came from.
	models, here := make([]storage.Item[blog.Origin], len(heads)), make([]bool, len(heads))
	for i, head := range heads {
		out.met[head.ID] = true
		models[i] = out.blog.Origins().At(head.ID, "")
		for _, l := range out.links.byPost[head.ID] {
			if out.holds(l.Value.File) {
				models[i], here[i] = l.Item, true
			}
		}
	}
	if err := out.blog.Origins().Load(ctx, models); err != nil {
		return err
	}
	var writes []storage.RowWrite
	for i, head := range heads {
		post, ok := posts[head.Slug]
		if !ok || post.Draft() && !here[i] && !out.drafts {
			continue
		}
		*allNew = *allNew && !out.follows(models[i].Value, here[i])
		write, err := out.post(ctx, post, models[i], here[i])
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
		out.Tell(Entry{Name: out.blog.Name(), Note: "it takes no writes, so a later export won't know these files: " + cause(err)})
	}
	out.unrecorded = true
	return nil
}

// follows reports whether a post is written as an origin has it, rather than afresh.
func (out *exporter) follows(origin blog.Origin, here bool) bool {
	return here || origin.Path != "" && (out.format == "" || out.forJekyll() == origin.Jekyll)
}

// render returns a post's file, and that file's path.
func (out *exporter) render(post model.Post, origin blog.Origin, here bool) (name string, data []byte, err error) {
	if !out.follows(origin, here) {
		name = path.Join(out.home, post.Slug+".md")
		if out.forJekyll() {
			name = path.Join(out.home, post.Date.Format("2006-01-02-")+post.Slug+".md")
			post.Extra = postfile.WithExtra(post.Extra, "layout", "post")
		}
		if key := map[bool]string{false: "aliases", true: "permalink"}[out.forJekyll()]; origin.Address != "" && postfile.Extra(post, key, "url") == nil {
			post.Extra = postfile.WithExtra(post.Extra, key, origin.Address)
		}
		return name, postfile.Format(post, postfile.Dialect{Jekyll: out.forJekyll()}), nil
	}
	if name = origin.Path; here {
		name = strings.TrimPrefix(origin.File, out.absolute(""))
	}
	dialect := postfile.Dialect{Jekyll: origin.Jekyll}
	front, err := postfile.Parse(origin.Front, dialect)
	if err != nil {
		return name, nil, err
	}
	was := model.Post{Head: origin.Was, Extra: front.Extra}
	if !origin.Imported { // what was added for this tool isn't the post's own, and stays
		was.Extra = origin.WasExtra
	}
	data, err = postfile.Rewrite(origin.Front, was, post, dialect)
	if err == nil && needsFlag(post) && out.links.imported(post.ID).File != out.absolute(name) {
		data, err = out.flagged(name, data, dialect)
	}
	return name, data, err
}

func (out *exporter) post(ctx context.Context, post model.Post, item storage.Item[blog.Origin], here bool) ([]storage.RowWrite, error) {
	origin := item.Value
	name, data, err := out.render(post, origin, here)
	entry := Entry{Name: name, Outcome: Added, Slug: post.Slug}
	old, unread := out.read(name)
	switch exists := !errors.Is(unread, fs.ErrNotExist); {
	case err != nil || exists && unread != nil:
		entry.Outcome, entry.Note = Failed, cause(cmp.Or(err, unread))
	case !exists && here && out.syncing && !origin.Removed:
		return nil, nil
	case !exists:
	case bytes.Equal(old, data):
		entry.Outcome = Unchanged
	case out.follows(origin, here) && sum(old) == origin.FileHash:
		entry.Outcome = Updated
	case here && out.syncing:
		return nil, nil
	case here && textSum(post) == origin.TextHash:
		entry.Outcome, entry.Note = Skipped, "the file has changed since; billet import brings that in"
	case here:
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
	images := imageWriter{exporter: out, post: post, file: name, asImported: out.follows(origin, here) && origin.Imported}
	if here {
		images.public = slices.Clone(origin.Images)
	}
	if err := images.writeAll(ctx); err != nil {
		return nil, err
	}
	entry.Note = strings.Join(images.problems, "; ")
	if !post.Draft() && under(name, "_drafts") {
		entry.Note = strings.TrimPrefix(entry.Note+"; it is published here, but stays a draft to Jekyll until you move it to _posts", "; ")
	}
	out.tell(entry)
	recorded := here && !origin.Removed && origin.FileHash == sum(data) && origin.TextHash == textSum(post)
	if out.DryRun || recorded && slices.Equal(origin.Images, images.public) {
		return nil, nil
	}
	if !here {
		follows := out.follows(origin, here)
		item = out.blog.Origins().At(post.ID, out.absolute(name))
		origin = blog.Origin{Imported: follows && origin.Imported, Jekyll: inJekyll(out.absolute(name)) || follows && origin.Jekyll, Wanted: origin.Wanted}
	}
	origin.Images, origin.Removed = images.public, false
	return []storage.RowWrite{item.Put(out.written(origin, post, name, data))}, nil
}

// written returns an origin as it is once a post has been written to a file.
func (s *site) written(origin blog.Origin, post model.Post, name string, data []byte) blog.Origin {
	file, _ := postfile.Parse(data, postfile.Dialect{Jekyll: origin.Jekyll}) // it was just made
	origin.PostID, origin.Slug, origin.File, origin.Path = post.ID, post.Slug, s.absolute(name), cmp.Or(origin.Path, name)
	origin.FileHash, origin.TextHash, origin.Was, origin.Front = sum(data), textSum(post), post.Head, file.Front
	if origin.Wanted = cmp.Or(model.SlugFor(file.Slug), origin.Wanted); !origin.Imported {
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
	const head = `<!doctype html><html><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{{ .Title }}</title><h1>{{ .Title }}</h1>`
	return errors.Join(
		out.write("hugo.toml", []byte("title = \"Blog\"\n\n[markup.goldmark.renderer]\nunsafe = true\n")),
		out.write("layouts/_default/single.html", []byte(head+"{{ .Content }}</html>\n")),
		out.write("layouts/_default/list.html", []byte(head+`<ul>{{ range .Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul></html>`+"\n")),
	)
}
