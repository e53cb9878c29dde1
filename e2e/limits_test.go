//go:build unix

package e2e

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"billet/model"
	"billet/storage/storagetest"
)

// capped gives billet 1 GiB of memory and 20 seconds of processor time, which
// unlike the time on the clock is the same on a busy machine.
func capped(t *testing.T) *user {
	u := newUser(t)
	u.limits = []string{"-d 1048576", "-t 20"}
	return u
}

func matter(lines string) string { return "---\n" + lines + "\n---\nText" }

func numbered(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

// aliasBomb is YAML whose last anchor, z, stands for 9^26 words.
func aliasBomb() string {
	yaml := "a: &a [lol]\n"
	for name := 'b'; name <= 'z'; name++ {
		yaml += fmt.Sprintf("%c: &%[1]c [%s]\n", name, strings.Repeat(fmt.Sprintf("*%c,", name-1), 9))
	}
	return yaml
}

// hugePicture is a small file that claims 60,000 by 60,000 pixels.
func hugePicture() string {
	png := storagetest.Picture(100)
	binary.BigEndian.PutUint32(png[16:], 60_000)
	binary.BigEndian.PutUint32(png[20:], 60_000)
	binary.BigEndian.PutUint32(png[29:], crc32.ChecksumIEEE(png[12:29]))
	return string(png)
}

func TestInputAtALimitIsTakenAndPastItRefused(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		file  func(n int) string
	}{
		"body":  {model.MaxBodyBytes, func(n int) string { return strings.Repeat("x", n) }},
		"title": {model.MaxTitleChars, func(n int) string { return matter("title: " + strings.Repeat("題", n)) }},
		"tags":  {model.MaxTags, func(n int) string { return matter("tags: [" + numbered(n, "t%d,") + "]") }},
		"tag":   {model.MaxTagChars, func(n int) string { return matter("tags: [" + strings.Repeat("題", n) + "]") }},
		"front matter": {model.MaxExtraBytes, func(n int) string {
			return matter("more: " + strings.Repeat("x", n-len("more: \n")))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			u := newAuthor(capped(t))
			file := u.writes("post.md", c.file(c.limit+1))
			for _, args := range [][]string{{"new", file}, {"edit", "first", file}, {"import", file}} {
				u.isRefused("limit", args...)
			}
			u.hasOnlyTheFirstPost()
			u.runs("new", u.writes(file, c.file(c.limit)))
		})
	}
	t.Run("slug and comment", func(t *testing.T) {
		u := newAuthor(capped(t))
		u.isRefused("limit", "new", "--slug", strings.Repeat("x", model.MaxSlugBytes+1), "first.md")
		u.isRefused("limit", "comment", "add", "first", u.writes("comment", strings.Repeat("x", model.MaxNoteBytes+1)))
		u.runs("new", "--slug", strings.Repeat("x", model.MaxSlugBytes), "first.md")
		u.runs("comment", "add", "first", u.writes("comment", strings.Repeat("x", model.MaxNoteBytes)))
	})
	t.Run("image", func(t *testing.T) {
		u, png := capped(t), string(storagetest.Picture(100))
		padded := func(size int) string { return u.writes("big.png", png+strings.Repeat("\x00", size-len(png))) }
		u.isRefused("limit of 20 MiB", "album", "add", "Sea", padded(model.MaxFileBytes+1))
		u.isRefused("pixels", "album", "add", "Sea", u.writes("huge.png", hugePicture()))
		u.runs("album", "add", "Sea", padded(model.MaxFileBytes))
	})
}

func TestEndlessInputIsRefused(t *testing.T) {
	u := newAuthor(capped(t))
	u.stdin = rand.NewChaCha8([32]byte{})
	commands := [][]string{
		{"new", "-"}, {"edit", "first", "-"}, {"comment", "add", "first", "-"}, {"album", "add", "Sea", "/dev/stdin"},
	}
	for _, args := range commands {
		u.isRefused("limit", args...)
	}
	u.stdin = nil
	u.hasOnlyTheFirstPost()
}

func TestAnAliasBombIsNeverExpanded(t *testing.T) {
	for _, use := range []string{"", "tags: *z", "title: *z", "aliases: *z", "image: *z", "<<: *z"} {
		u := capped(t)
		file := u.writes("posts/bomb.md", matter(aliasBomb()+use))
		// To take it is as good as to refuse it.
		if _, _, err := u.tries("import", file); err != nil {
			u.isRefused("bomb.md", "import", file)
			continue
		}
		u.runs("show", "bomb")
		u.runs("export", "out")
		u.runs("build", "site")
	}
}

func TestAnyMarkdownIsShownAndBuilt(t *testing.T) {
	// Each is as long as a body may be.
	const size = model.MaxBodyBytes - 100
	filled := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	nested := func(open, shut string) string {
		n := size / len(open+shut)
		return strings.Repeat(open, n) + "x" + strings.Repeat(shut, n)
	}
	var steps strings.Builder
	for depth := range 1000 {
		steps.WriteString(strings.Repeat("  ", depth) + "- x\n")
	}
	for name, body := range map[string]string{
		"nested quotes":     filled(">") + " x",
		"nested lists":      filled("- ") + "x",
		"indented lists":    steps.String(),
		"nested emphasis":   nested("*a **a ", " a** a*"),
		"nested brackets":   nested("[", "]"),
		"nested images":     nested("![", "](a)"),
		"nested HTML":       nested("<div>", "</div>"),
		"unclosed brackets": filled("["),
		"unclosed links":    filled("[a]("),
		"unclosed targets":  filled("[a](<b"),
		"unclosed emphasis": filled("*a_ "),
		"unclosed comments": "a " + filled("<!--"),
		"unclosed code":     filled("`a``b"),
		"shortcodes":        filled("{{< a "),
		"footnotes":         filled("[^a]")[:size-20] + "\n\n[^a]: b",
		"a sparse table": strings.Repeat("|a", 20_000) + "\n" + strings.Repeat("|-", 20_000) + "\n" +
			strings.Repeat("|b\n", 20_000),
		"a long table":     "|a|b|\n|-|-|\n" + filled("|a|b|\n")[:size-20],
		"short lines":      filled("a\n"),
		"definitions":      numbered(60_000, "[%d]: b\n"),
		"many footnotes":   numbered(30_000, "a[^%[1]d]\n\n[^%[1]d]: b\n\n"),
		"addresses":        filled("www.a(a@"),
		"spaced addresses": filled("www.a a@ "),
		"one word":         filled("x"),
		"one line of code": "```c\n" + filled("/*\"") + "\n```",
	} {
		t.Run(name, func(t *testing.T) {
			u := capped(t)
			u.runs("new", "--title", "Odd", u.writes("odd.md", "Start\n\n"+body))
			for _, args := range [][]string{{"show", "odd"}, {"build", "site"}} {
				stdout, stderr, err := u.tries(args...)
				if err != nil || args[0] == "show" && !strings.Contains(stdout, "Start") {
					t.Errorf("%s: %v\n%.300s", args[0], err, stderr)
				}
			}
			if !t.Failed() && !strings.Contains(u.reads(u.home+"/site/posts/odd/index.html"), "Start") {
				t.Error("the page lacks the text")
			}
		})
	}
}
