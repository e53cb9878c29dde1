//go:build linux

package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"billet/model"
	"billet/storage/blog"
)

// BenchmarkGrowth lets a blog of 100,000 posts take turns with one of 100, at the work that shouldn't grow.
func BenchmarkGrowth(b *testing.B) {
	both := func(b *testing.B, name string, rounds int, work func(b *testing.B, posts int) side) {
		b.Run(name, func(b *testing.B) {
			small, large := work(b, 100), work(b, 100_000)
			small.name, large.name = "small", "large"
			race(b, rounds, small, large)
		})
	}
	both(b, "feed", 21, func(b *testing.B, posts int) side {
		return firstPaint(
			b,
			"billet",
			"Entry 0",
			func() *exec.Cmd { return billet(b, "--store", blogURL(b, posts, 0)) },
		)
	})
	file := filepath.Join(folder(b, 100, 0), "entry-1.md")
	for _, args := range [][]string{{"list"}, {"show", "entry-1"}, {"edit", "entry-1", file}} {
		both(b, args[0], 21, func(b *testing.B, posts int) side {
			store := blogURL(b, posts, 0)
			return running(b, "", func() *exec.Cmd { return billet(b, append(args, "--store", store)...) })
		})
	}
	both(b, "serve", 21, func(b *testing.B, posts int) side { return starting(b, "", blogURL(b, posts, 0), "") })
	both(b, "served-edit", 11, func(b *testing.B, posts int) side {
		return settled(b, blogURL(b, posts, 0)).afterEdit("", blogURL(b, posts, 0))
	})
	for _, server := range []string{"sqlite", "redis"} {
		b.Run(server, func(b *testing.B) {
			blogs := map[int]*blog.Blog{100: filled(b, server, 100), 100_000: filled(b, server, 100_000)}
			get := func(posts, n int) model.Post {
				post, err := blogs[posts].Get(b.Context(), fmt.Sprint("entry-", n))
				must(b, err)
				return post
			}
			both(
				b,
				"first",
				21,
				func(b *testing.B, posts int) side { return page(b, "", blogs[posts], blog.Filter{}, model.Cursor{}) },
			)
			both(b, "last", 21, func(b *testing.B, posts int) side {
				return page(b, "", blogs[posts], blog.Filter{}, get(posts, posts-21).Cursor())
			})
			both(b, "open", 21, func(_ *testing.B, posts int) side { return quick("", func() { get(posts, 7) }) })
			both(b, "save", 101, func(b *testing.B, posts int) side {
				post := get(posts, 7)
				return timing("", func() {
					var err error
					post, err = blogs[posts].Save(b.Context(), post)
					must(b, err)
				})
			})
		})
	}
}
