package reader

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"billet/internal/refs"
	"billet/internal/shortcode"
	"billet/model"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/markdown"
)

type item = dialog.Item

func (r *reader) pick(title string, items []item, ifNone string) {
	if len(items) == 0 {
		r.Notify(ifNone)
	} else {
		dialog.Pick(r.Env, title, items)
	}
}

func (r *reader) jump(row int) {
	r.jumps = append(r.jumps, r.scroll.Top)
	r.scroll.To(len(r.heading) + row - 1)
}

func (r *reader) pickHeading() {
	var items []item
	top := 6
	for _, anchor := range r.page.Anchors {
		if anchor.Level > 0 {
			top = min(top, anchor.Level)
			items = append(items, item{Label: text.Spaces(2*(anchor.Level-top)) + anchor.Text, Do: func() { r.jump(anchor.Row) }})
		}
	}
	r.pick("Outline", items, "This post has no headings")
}

// pickLink lists the links, from those on the screen onwards.
func (r *reader) pickLink(toCopy bool) {
	links := r.page.Links
	first := max(0, slices.IndexFunc(links, func(link markdown.PlacedLink) bool { return link.Row+len(r.heading) >= r.scroll.Top-2 }))
	var items []item
	for _, link := range slices.Concat(links[first:], links[:first]) {
		do := func() { r.follow(link.URL) }
		if toCopy {
			do = func() { r.copyLink(link.URL) }
		}
		items = append(items, item{Label: link.Text, Note: link.URL, Do: do})
	}
	r.pick(map[bool]string{false: "Open a link", true: "Copy a link"}[toCopy], items, "This post has no links")
}

func (r *reader) click(row, column int) {
	if row < 0 || row >= len(r.page.Rows) {
		return
	}
	line := r.page.Rows[row]
	for _, run := range line.Runs {
		if column >= 0 && column < text.Width(line.Text[:run.End]) {
			if run.Link != "" {
				r.follow(run.Link)
			}
			return
		}
	}
}

func (r *reader) copyLink(link string) {
	r.Copy(link)
	r.Notify("Copied " + link)
}

// follow jumps within the post, opens another post, or hands a web address to
// the browser. What can't be opened is copied.
func (r *reader) follow(link string) {
	switch anchor, within := strings.CutPrefix(link, "#"); {
	case within:
		anchor, _ = url.PathUnescape(anchor)
		i := slices.IndexFunc(r.page.Anchors, func(a markdown.Anchor) bool { return a.ID == anchor || a.ID == model.Slugify(anchor) })
		if i < 0 {
			r.Notify("The post has no such heading")
		} else {
			r.jump(r.page.Anchors[i].Row)
		}
	case text.IsWebLink(link) && r.Operator != nil:
		desktop := r.Operator.Desktop
		screen.Run(&r.Base, new(screen.Task), func(context.Context) (string, error) { return link, desktop.Browse(link) }, func(_ string, err error) {
			if r.Notify("Opened " + link); err != nil {
				r.copyLink(link)
			}
		})
	case text.IsWebLink(link):
		r.copyLink(link)
	case refs.IsImage(link):
		r.Go(screen.ToPicture{Title: link, Fetch: r.image(link)})
	default:
		blog := r.Blog
		name, _, _ := strings.Cut(shortcode.Target(strings.TrimPrefix(link, shortcode.PostScheme)), "#")
		screen.Run(&r.Base, new(screen.Task), func(ctx context.Context) (model.Post, error) { return blog.Get(ctx, model.SlugFor(name)) }, func(post model.Post, err error) {
			if err != nil {
				r.copyLink(link)
			} else {
				r.Go(screen.ToReader{Slug: post.Slug})
			}
		})
	}
}

// image returns the way to fetch one of the post's own.
func (r *reader) image(link string) func(context.Context) ([]byte, error) {
	blog, post := r.Blog, r.post
	return func(ctx context.Context) ([]byte, error) {
		ref, _ := refs.Of(link)
		stored, err := blog.Images().List(ctx, post.Head)
		if i := slices.IndexFunc(stored, func(a model.Attachment) bool { return a.Ref == ref }); i >= 0 {
			return blog.Images().Read(ctx, post, stored[i])
		}
		return nil, cmp.Or(err, errors.New("this image isn't stored with the post"))
	}
}
