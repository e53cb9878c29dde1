package storagetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"billet/model"
	"billet/storage"
)

const racers = 16

// race runs do on many goroutines that start together.
func race(do func(i int) error) []error {
	errs := make([]error, racers)
	start := make(chan struct{})
	var group sync.WaitGroup
	for i := range racers {
		group.Go(func() { <-start; errs[i] = do(i) })
	}
	close(start)
	group.Wait()
	return errs
}

// winner returns the one racer that didn't fail with the given kind.
func (f *fixture) winner(errs []error, kind error) int {
	f.Helper()
	won := slices.Index(errs, nil)
	if won < 0 {
		f.Fatalf("nobody won: %v", errs)
	}
	for i, err := range errs {
		if i != won {
			f.fails(err, kind)
		}
	}
	return won
}

var racePromises = []promise{
	{"of racing saves one wins", func(f *fixture) {
		base := f.save(Post("a", 0, "old", "kept"))
		won := f.winner(race(func(i int) error {
			post := base
			post.Tags = []string{fmt.Sprint("t", i), "kept"}[:1+i%2]
			post.Date = Post("", i%3).Date
			_, err := f.blog.Save(f.ctx, post)
			return err
		}), storage.ErrConflict)
		f.lists(tagged(fmt.Sprint("t", won)), "a")
		f.agrees()
	}},
	{"of racing new posts one gets the slug", func(f *fixture) {
		won := f.winner(race(func(i int) error {
			_, err := f.blog.Save(f.ctx, Post("a", i, fmt.Sprint("t", i)))
			return err
		}), storage.ErrExists)
		f.counts(fmt.Sprintf("t%d:1", won))
		f.agrees()
	}},
	{"of racing renames and saves one wins", func(f *fixture) {
		base := f.save(Post("a", 0, "x"))
		won := f.winner(race(func(i int) error {
			post := base
			post.Body = fmt.Sprint(i)
			if i%4 > 0 {
				post.Slug = fmt.Sprint("b", i)
			}
			_, err := f.blog.Replace(f.ctx, "a", post)
			return err
		}), storage.ErrConflict)
		equal(f, f.get("a").Body, fmt.Sprint(won))
		equal(f, len(scan(f, f.store.Driver.ScanPosts)), 1)
		f.agrees()
	}},
	{"recovery beside live writers harms none", func(f *fixture) {
		defer f.meanwhile(f.store.Recover)()
		post := f.save(Post("p0", 0))
		for i := range 12 {
			from := post.Slug
			post.Slug, post.Tags, post.Date = fmt.Sprint("p", i/2), []string{fmt.Sprint("t", i)}, Post("", i).Date
			var err error
			post, err = f.blog.Replace(f.ctx, from, post)
			f.must(err)
		}
		f.counts("t11:1")
	}},
	{"paging while others write skips and repeats nothing", func(f *fixture) {
		var posts []model.Post
		for i := range 40 {
			posts = append(posts, Post(fmt.Sprintf("still%02d", i), i/4))
		}
		f.addAll(posts)
		n := 0
		defer f.meanwhile(func(ctx context.Context) error {
			n++
			post, err := f.blog.Save(ctx, Post(fmt.Sprint("moving", n), n%10))
			post.Date = Post("", n*7%10).Date
			if err == nil {
				post, err = f.blog.Save(ctx, post)
			}
			if n%4 > 0 && err == nil {
				err = f.blog.Delete(ctx, post.Head)
			}
			return err
		})()
		for range 5 {
			still := slices.DeleteFunc(f.heads(published, 3), func(h model.Head) bool {
				return !strings.HasPrefix(h.Slug, "still")
			})
			equal(f, len(still), len(posts))
			for i, head := range still {
				equal(f, head.Slug, posts[i].Slug)
			}
		}
	}},
}

// meanwhile calls do again and again, until the returned function is called.
func (f *fixture) meanwhile(do func(context.Context) error) (stop func()) {
	done, result := make(chan struct{}), make(chan error)
	go func() {
		var err error
		for {
			select {
			case <-done:
				result <- err
				return
			default:
				err = errors.Join(err, do(f.ctx))
			}
		}
	}()
	return func() { close(done); f.must(<-result) }
}

// agrees checks that the lists and their sizes are just what the posts call for.
func (f *fixture) agrees() {
	f.Helper()
	want := map[model.List][]string{}
	for _, v := range scan(f, f.store.Driver.ScanPosts) {
		posts, err := f.store.Driver.GetPosts(f.ctx, []string{v.Key})
		f.must(err)
		equal(f, v.Rev.InTransit(), false)
		for _, list := range posts[v.Key].Lists() {
			want[list] = append(want[list], v.Key+" "+string(v.Rev))
		}
	}
	sizes, err := f.store.Driver.Sizes(f.ctx, "")
	f.must(err)
	equal(f, len(sizes), len(want))
	for list, entries := range want {
		heads, err := f.store.Driver.Page(f.ctx, storage.Range{Lists: []model.List{list}, Limit: len(entries) + 1})
		f.must(err)
		equal(f, len(heads), len(entries))
		equal(f, sizes[list], len(entries))
		for _, head := range heads {
			equal(f, slices.Contains(entries, head.Slug+" "+string(head.Rev)), true)
		}
	}
}
