package storagetest

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

var postPromises = []promise{
	{"bytes come back as given", func(f *fixture) {
		post := Post("日本語の題", 0, "Tea 🍵", `"'\`, "a,b")
		post.Title, post.Summary, post.Byline, post.Lang = "Tea 🍵\t\x1b[2J ", "{0} %s ?", " '; DROP", "pt-BR"
		post.Body, post.Extra = "\ufeff\tcode\r\n\x00 e\u0301 🍵 \n\n", "weight: 3\n"
		post.Date = time.Date(1969, 3, 4, 23, 30, 0, 7e6, time.FixedZone("", -8*3600))
		saved := f.save(post)
		post.Owner, post.Rev = "ann", saved.Rev
		if got := f.get(post.Slug); !reflect.DeepEqual(got, post) {
			f.Fatalf("got %+v, want %+v", got, post)
		}
		if got := f.heads(tagged("tea 🍵"), 5); !reflect.DeepEqual(got, []model.Head{post.Head}) {
			f.Fatalf("listed %+v, want %+v", got, post.Head)
		}
	}},
	{"repeated text comes back as given", func(f *fixture) { // which is where a server's compression goes wrong
		post := Post("a", 0)
		for period := range 26 {
			post.Body += strings.Repeat("abcdefghijklmnopqrstuvwxyz"[:period+1], 3+period%7*4) + "\n"
		}
		f.save(post)
		equal(f, f.get("a").Body, post.Body)
	}},
	{"a post at every limit", func(f *fixture) {
		post := Post(strings.Repeat("𠀀", model.MaxSlugBytes/4), 0)
		post.Title, post.Summary = strings.Repeat("🍵", model.MaxTitleChars), strings.Repeat("🍵", model.MaxSummaryChars)
		post.Body, post.Extra = strings.Repeat("語\n", model.MaxBodyBytes/4), strings.Repeat("x", model.MaxExtraBytes)
		for i := range model.MaxTags {
			post.Tags = append(post.Tags, strings.Repeat("🍵", model.MaxTagChars-1)+string(rune('一'+i)))
		}
		saved := f.save(post)
		equal(f, f.get(post.Slug).SameText(post), true)
		f.lists(tagged(post.Tags[99]), post.Slug)
		saved.Body, saved.Tags = "short", nil
		f.save(saved)
		equal(f, f.get(post.Slug).Body, "short")
		f.counts("")
	}},
	{"past a limit nothing is stored", func(f *fixture) {
		for _, spoil := range []func(*model.Post){
			func(p *model.Post) { p.Body = strings.Repeat("x", model.MaxBodyBytes+1) },
			func(p *model.Post) { p.Extra = strings.Repeat("x", model.MaxExtraBytes+1) },
			func(p *model.Post) { p.Title = strings.Repeat("x", model.MaxTitleChars+1) },
			func(p *model.Post) { p.Slug = strings.Repeat("x", model.MaxSlugBytes+1) },
			func(p *model.Post) { p.Tags = []string{strings.Repeat("x", model.MaxTagChars+1)} },
			func(p *model.Post) {
				for i := range model.MaxTags + 1 {
					p.Tags = append(p.Tags, fmt.Sprint(i))
				}
			},
			func(p *model.Post) { p.Body = "caf\xe9" },
			func(p *model.Post) { p.Slug = "../a" },
			func(p *model.Post) { p.Date = time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC) },
		} {
			post := Post("a", 0)
			spoil(&post)
			_, err := f.blog.Save(f.ctx, post)
			f.fails(err, storage.ErrInvalid)
		}
		f.lists(published)
	}},
	{"a taken slug is refused and a free one offered", func(f *fixture) {
		f.save(Post("soup", 0))
		f.save(Post("soup-2", 1))
		_, err := f.blog.Save(f.ctx, Post("soup", 2))
		equal(f, f.fails(err, storage.ErrExists).FreeSlug, "soup-3")
		results, err := f.blog.AddAll(f.ctx, []model.Post{Post("stew", 3), Post("stew", 4), Post("soup", 5)})
		f.must(err)
		f.must(results[0].Err)
		f.fails(results[1].Err, storage.ErrExists)
		f.fails(results[2].Err, storage.ErrExists)
		f.lists(published, "soup", "soup-2", "stew")
	}},
	{"slugs that differ only in accents are different posts", func(f *fixture) {
		for _, slug := range []string{"ete", "été", "ss", "ß", "は", "ば"} {
			f.save(Post(slug, 0))
		}
		f.lists(published, "ete", "ss", "ß", "été", "は", "ば")
	}},
	{"a stale save conflicts and shows the winner", func(f *fixture) {
		first := f.save(Post("a", 0))
		mine, theirs := first, first
		mine.Body, theirs.Body = "mine", "theirs"
		theirs = f.save(theirs)
		_, err := f.blog.Save(f.ctx, mine)
		equal(f, f.fails(err, storage.ErrConflict).Theirs.Body, "theirs")
		f.fails(f.blog.Delete(f.ctx, first.Head), storage.ErrConflict)
		f.must(f.blog.Delete(f.ctx, theirs.Head))
		_, err = f.blog.Save(f.ctx, mine)
		equal(f, f.fails(err, storage.ErrConflict).Theirs, nil)
		f.lists(published)
	}},
	{"repeating a save or a delete is safe", func(f *fixture) {
		post := Post("a", 0, "x")
		saved := f.save(post)
		equal(f, f.save(post).Rev, saved.Rev)
		f.counts("x:1")
		f.must(f.blog.Delete(f.ctx, saved.Head))
		f.must(f.blog.Delete(f.ctx, saved.Head))
		f.counts("")
		f.save(Post("a", 0, "x"))
		f.must(f.blog.Delete(f.ctx, saved.Head))
		f.counts("x:1")
	}},
	{"a renamed post keeps its id and leaves redirects", func(f *fixture) {
		post := f.save(Post("a", 0, "x"))
		f.save(Post("taken", 1))
		for _, slug := range []string{"b", "c", "a", "d"} {
			from := post.Slug
			post.Slug = slug
			var err error
			post, err = f.blog.Replace(f.ctx, from, post)
			f.must(err)
			f.lists(tagged("x"), slug)
			equal(f, f.get("a").Slug, slug)
			equal(f, f.get("b").Rev, post.Rev)
		}
		post.Slug = "taken"
		_, err := f.blog.Replace(f.ctx, "d", post)
		f.fails(err, storage.ErrExists)
		equal(f, f.save(Post("b", 2)).ID, f.get("b").ID)
		f.lists(published, "d", "taken", "b")
		f.must(f.blog.Delete(f.ctx, f.get("d").Head))
		_, err = f.blog.Get(f.ctx, "a")
		f.fails(err, storage.ErrNotFound)
	}},
	{"only its owner changes a post or sees a draft", func(f *fixture) {
		post, draft := f.save(Post("a", 0)), Post("secret", 0, "x")
		draft.Status = model.Draft
		f.save(draft)
		for _, other := range []*blog.Blog{blog.New(f.store, "bob", nil), blog.New(f.store, "", nil)} {
			_, err := other.Get(f.ctx, "secret")
			f.fails(err, storage.ErrNotFound)
			heads, err := other.Page(f.ctx, drafts, model.Cursor{}, 5)
			f.must(err)
			equal(f, len(heads), 0)
			_, err = other.Unpublish(f.ctx, "a")
			f.fails(err, storage.ErrDenied)
			f.fails(other.Delete(f.ctx, post.Head), storage.ErrDenied)
			stolen := post
			stolen.Owner = other.Me()
			_, err = other.Save(f.ctx, stolen)
			f.fails(err, storage.ErrDenied)
			_, err = other.SaveEdit(f.ctx, blog.Edit{Post: stolen, Slug: "a"})
			f.fails(err, storage.ErrDenied)
		}
		equal(f, f.get("a").Rev, post.Rev)
	}},
	{"blogs on one server stay apart", func(f *fixture) {
		f.save(Post("a", 0, "x"))
		other := Open(f, f.engine, f.url)
		_, err := blog.New(other, "ann", nil).Save(f.ctx, Post("a", 1, "y"))
		f.must(err)
		f.must(other.Driver.Drop(f.ctx))
		versions := scan(f, other.Driver.ScanPosts)
		equal(f, len(versions), 0)
		f.counts("x:1")
		equal(f, len(scan(f, f.store.Driver.ScanPosts)), 1)
	}},
	{"the server describes itself", func(f *fixture) {
		info, _, err := storage.Engines{f.engine}.Probe(f.ctx, "test", f.url)
		f.must(err)
		if info.Engine == "" || info.Durability == "" {
			f.Fatalf("got %+v", info)
		}
	}},
}

func scan[T any](f *fixture, s storage.Scan[T]) (all []T) {
	f.Helper()
	f.must(storage.Walk(f.ctx, s, func(items []T) error { all = append(all, items...); return nil }))
	return all
}
