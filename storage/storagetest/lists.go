package storagetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

var listPromises = []promise{
	{"newest first, to the millisecond, ties by slug bytes", func(f *fixture) {
		order := []string{"far", "later", "a", "a-b", "a.b", "a0", "a_b", "ab", "z", "é", "ｚ", "𠀀", "earlier", "old"}
		var posts []model.Post
		for _, slug := range slices.Backward(order) {
			post := Post(slug, 0, "x", "y")
			post.Date = map[string]time.Time{
				"far": noon.AddDate(7000, 0, 0), "later": noon.Add(time.Millisecond), "old": noon.AddDate(-2000, 0, 0),
				"earlier": noon.Add(-time.Millisecond).In(time.FixedZone("", 14*3600)),
			}[slug]
			if post.Date.IsZero() {
				post.Date = noon
			}
			posts = append(posts, post)
		}
		f.addAll(posts)
		for _, filter := range []blog.Filter{published, {Tags: []string{"x", "y"}, AnyTag: true}} {
			f.lists(filter, order...)
			before, err := f.blog.PageBefore(f.ctx, filter, f.get("ab").Cursor(), 6)
			f.must(err)
			equal(f, strings.Join(model.Slugs(before), " "), "a_b a0 a.b a-b a later")
		}
	}},
	{"tags differ in all but case and form", func(f *fixture) {
		tags := []string{
			"F", "F#", "F%", "a/b", "a,b", "море", "__allposts__", "all", "é", "e", "🍵", "🍺", "{x}", "a b", "*",
		}
		for i, tag := range tags {
			f.save(Post(fmt.Sprint("p", i), i, tag))
		}
		for i, tag := range tags {
			f.lists(tagged(tag), fmt.Sprint("p", i))
		}
		f.save(Post("upper", 50, "МОРЕ", "E\u0301"))
		f.lists(tagged("Море"), "p5", "upper")
		f.counts("é:2 море:2 *:1 __allposts__:1 a b:1 a,b:1 a/b:1 all:1 e:1 f:1 f#:1 f%:1 {x}:1 🍵:1 🍺:1")
	}},
	{"retagging and redating move a post", func(f *fixture) {
		post := f.save(Post("a", 1, "go", "tea"))
		f.save(Post("b", 2, "Go"))
		post.Tags, post.Title = []string{"GO", "milk"}, "New"
		post = f.save(post)
		f.counts("go:2 milk:1")
		f.lists(tagged("tea"))
		equal(f, f.heads(tagged("go"), 5)[0].Title, "New")
		post.Date = post.Date.Add(-time.Hour * 9)
		f.save(post)
		f.lists(tagged("go"), "b", "a")
		f.lists(published, "b", "a")
		f.counts("go:2 milk:1")
	}},
	{"a draft is on no public list", func(f *fixture) {
		f.save(Post("a", 0, "x"))
		_, err := f.blog.Unpublish(f.ctx, "a")
		f.must(err)
		f.lists(published)
		f.lists(blog.Filter{Owners: []string{"ann"}})
		f.lists(drafts, "a")
		f.counts("")
		f.finds("text")
		_, err = f.blog.Publish(f.ctx, "a")
		f.must(err)
		f.lists(tagged("x"), "a")
		f.lists(drafts)
		f.finds("text", "a")
	}},
	{"several tags at once", func(f *fixture) {
		f.addAll([]model.Post{
			Post("a", 1, "x"), Post("b", 2, "x", "y"), Post("c", 3, "y"),
			Post("d", 4), Post("e", 5, "y", "X"), Post("f", 6, "y"),
		})
		f.lists(tagged("x", "y"), "b", "e")
		f.lists(blog.Filter{Tags: []string{"y", "none", "x"}, AnyTag: true}, "a", "b", "c", "e", "f")
		n, known, err := f.blog.Count(f.ctx, tagged("y"))
		f.must(err)
		equal(f, fmt.Sprint(n, known), "4 true")
	}},
	{"a tag is renamed or merged everywhere", func(f *fixture) {
		draft := Post("c", 3, "Golang")
		draft.Status = model.Draft
		f.addAll([]model.Post{Post("a", 1, "golang", "go"), Post("b", 2, "tea", "GOLANG"), draft})
		e, err := f.blog.Edit(f.ctx, "b")
		f.must(err)
		e.Post.Body = "changed"
		_, err = f.blog.SaveEdit(f.ctx, e)
		f.must(err)
		plan, err := blog.NewAdmin(f.store).PlanRenameTag(f.ctx, "golang", "Go")
		f.must(err)
		n, err := plan.Run(f.ctx, change.NoTrash, nil)
		f.must(err)
		equal(f, n, 3)
		equal(f, fmt.Sprint(f.get("c").Tags), "[Go]")
		post, err := f.blog.Publish(f.ctx, "b")
		f.must(err)
		equal(f, post.Body, "changed")
		f.counts("go:2 tea:1")
	}},
	{"search gives the same results everywhere", func(f *fixture) {
		var posts []model.Post
		for i, body := range []string{"L'œuvre de l’été", "日本語の題、東京と京都", `C++ and "quotes" NEAR cake`, "cake, 東京都"} {
			posts = append(posts, Post(fmt.Sprint("p", i), i, "Tea"))
			posts[i].Body = body
		}
		f.addAll(posts)
		for query, want := range map[string]string{
			"oeuvre ETE": "p0", "題": "p1", "京都": "p1 p3", "東京都": "p3", "c++": "p2", `"quotes NEAR`: "p2",
			"ca": "p2 p3", "ake": "", "tea on": "p0 p1 p2 p3", "cake ete": "", "*": "",
		} {
			f.finds(query, strings.Fields(want)...)
		}
		post := f.get("p3")
		post.Body = "bread"
		f.save(post)
		f.must(f.blog.Delete(f.ctx, f.get("p2").Head))
		f.finds("cake")
		f.finds("bread", "p3")
	}},
	{"long lists and scans lose nothing", func(f *fixture) {
		const n = storage.ScanSize + 50
		var posts []model.Post
		var slugs []string
		for i := range n {
			slugs = append(slugs, fmt.Sprintf("p%04d", i))
			posts = append(posts, Post(slugs[i], i/7))
		}
		f.addAll(posts)
		equal(f, slices.Equal(model.Slugs(f.heads(published, 97)), slugs), true)
		var scanned []string
		for _, v := range scan(f, f.store.Driver.ScanPosts) {
			scanned = append(scanned, v.Key)
		}
		slices.Sort(scanned)
		equal(f, slices.Equal(scanned, slugs), true)
		f.finds("p104", slugs[1040:]...)
	}},
}

// finds searches a few results at a time, as the screen does.
func (f *fixture) finds(query string, want ...string) {
	f.Helper()
	var got []string
	searcher := f.blog.Searcher()
	for after, before := (model.Cursor{}), -1; len(got) > before; {
		before = len(got)
		f.must(searcher.Search(f.ctx, model.ParseQuery(query), after, 3, func(hit blog.Hit) {
			got, after = append(got, hit.Slug), hit.Cursor()
		}))
	}
	if !slices.Equal(got, want) {
		f.Fatalf("%q finds %q, want %q", query, got, want)
	}
}
