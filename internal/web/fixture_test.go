package web

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

// fixture is a blog of ann's, and a folder to build it in.
type fixture struct {
	testing.TB
	store *storage.Store
	blog  *blog.Blog
	site  config.Site
	dir   string
}

func newFixture(tb testing.TB) *fixture {
	return fixtureOn(tb, storagetest.Open(tb, memory.Engine, "memory:"))
}

func fixtureOn(tb testing.TB, store *storage.Store) *fixture {
	f := &fixture{TB: tb, store: store, blog: blog.New(store, "ann", nil), dir: filepath.Join(tb.TempDir(), "site")}
	f.must(
		blog.NewAdmin(
			store,
		).AddAuthor(
			tb.Context(),
			model.Author{Handle: "ann", Name: "Ann", Bio: "Makes soup.", Born: 1971},
		),
	)
	return f
}

func (f *fixture) must(err error) { f.Helper(); storagetest.Must(f, err) }

func (f *fixture) save(post model.Post) model.Post {
	f.Helper()
	post, err := f.blog.Save(f.Context(), post)
	f.must(err)
	return post
}

func (f *fixture) publish(slug string, hoursAgo int, body string, tags ...string) model.Post {
	f.Helper()
	post := storagetest.Post(slug, hoursAgo, tags...)
	post.Body = body
	return f.save(post)
}

func (f *fixture) rename(post model.Post, slug string) model.Post {
	f.Helper()
	from := post.Slug
	post.Slug = slug
	post, err := f.blog.Replace(f.Context(), from, post)
	f.must(err)
	return post
}

func (f *fixture) unpublish(slug string) {
	f.Helper()
	_, err := f.blog.Unpublish(f.Context(), slug)
	f.must(err)
}

func (f *fixture) comment(post model.Post, text string) {
	f.Helper()
	_, err := f.blog.Comments().Add(f.Context(), blog.CommentsOn(post.Head), storagetest.Note(text))
	f.must(err)
}

// attach returns the path that the image has if it is public.
func (f *fixture) attach(post model.Post, ref string, data []byte) string {
	f.Helper()
	f.must(f.blog.Images().Attach(f.Context(), post.Head, model.Attachment{Ref: ref}, data))
	return postPath(post.Slug) + model.SHA256(data)[:16] + filepath.Ext(ref)
}

func (f *fixture) build() Built {
	f.Helper()
	built, err := Build(f.Context(), f.store, f.site, f.dir, nil)
	f.must(err)
	return built
}

// files returns what is in the folder, by name.
func (f *fixture) files() map[string]string {
	f.Helper()
	files := map[string]string{}
	f.must(fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(f.dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (f *fixture) put(name, text string) {
	f.Helper()
	name = filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(text), 0o644))
}

func (f *fixture) has(text string, wanted ...string) {
	f.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			f.Errorf("no %q in %q", want, text)
		}
	}
}

// nowhere checks that no file holds a text, nor has it in its name.
func (f *fixture) nowhere(text string) {
	f.Helper()
	for name, content := range f.files() {
		if strings.Contains(name+content, text) {
			f.Errorf("%s gives away %q", name, text)
		}
	}
}
