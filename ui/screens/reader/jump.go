package reader

import (
	"context"
	"net/url"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/refs"
	"billet/internal/shortcode"
	"billet/model"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/markdown"
)

type (
	headingPicked struct{ row int }
	tagPicked     struct{ tag string }
	linkPicked    struct {
		link   string
		toCopy bool
	}
	linkBrowsed struct {
		link string
		err  error
	}
	linkedPostFound struct {
		link string
		// slug is empty if the link leads to no post.
		slug string
	}
	translationsLoaded struct {
		heads []model.Head
		err   error
	}
	translationPicked struct{ slug string }
)

func (r *reader) updateJumps(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case headingPicked:
		r.jump(msg.row)
	case tagPicked:
		return openTag(msg.tag)
	case linkPicked:
		if msg.toCopy {
			return copyLink(msg.link)
		}
		return r.follow(msg.link)
	case linkBrowsed:
		if msg.err != nil {
			return copyLink(msg.link)
		}
		return screen.Notify("Opened " + msg.link)
	case linkedPostFound:
		if msg.slug == "" {
			return copyLink(msg.link)
		}
		return screen.Open{To: screen.ToReader{Slug: msg.slug}}
	case translationsLoaded:
		return r.pickTranslation(msg)
	case translationPicked:
		return r.load(msg.slug)
	}
	return nil
}

func (r *reader) pick(title string, items []dialog.Item, ifNone string) screen.Cmd {
	if len(items) == 0 {
		return screen.Notify(ifNone)
	}
	return dialog.Pick(r.Env, title, items)
}

func (r *reader) jump(row int) {
	r.jumps = append(r.jumps, r.scroll.Top)
	r.scroll.To(len(r.heading) + row - 1)
}

func (r *reader) jumpBack() {
	if last := len(r.jumps) - 1; last >= 0 {
		r.scroll.To(r.jumps[last])
		r.jumps = r.jumps[:last]
	}
}

func (r *reader) pickHeading() screen.Cmd {
	var items []dialog.Item
	topLevel := 6
	for _, anchor := range r.page.Anchors {
		if anchor.Level > 0 {
			topLevel = min(topLevel, anchor.Level)
			label := text.Spaces(2*(anchor.Level-topLevel)) + anchor.Text
			items = append(items, dialog.Item{Label: label, Answer: headingPicked{anchor.Row}})
		}
	}
	return r.pick("Outline", items, "This post has no headings")
}

func (r *reader) pickTag() screen.Cmd {
	if len(r.post.Tags) == 1 {
		return openTag(r.post.Tags[0])
	}
	var items []dialog.Item
	for _, tag := range r.post.Tags {
		items = append(items, dialog.Item{Label: "#" + tag, Answer: tagPicked{tag}})
	}
	return r.pick("Tags", items, "This post has no tags")
}

func openTag(tag string) screen.Cmd {
	return screen.Open{To: screen.ToFeed{Filter: blog.Filter{Tags: []string{tag}}}}
}

func (r *reader) loadTranslations() screen.Cmd {
	origins, head := r.Blog.Origins(), r.post.Head
	return r.following.Read(func(ctx context.Context) tea.Msg {
		provenance, err := origins.Provenance(ctx, []model.Head{head})
		if err != nil {
			return translationsLoaded{err: err}
		}
		heads, err := origins.Translations(ctx, provenance[0])
		return translationsLoaded{heads, err}
	})
}

func (r *reader) pickTranslation(msg translationsLoaded) screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	var items []dialog.Item
	for _, head := range msg.heads {
		items = append(items, dialog.Item{Label: head.Name(), Note: head.Lang, Answer: translationPicked{head.Slug}})
	}
	return r.pick("Translations", items, "This post has no translations")
}

// pickLink lists the links, from those on the screen onwards.
func (r *reader) pickLink(toCopy bool) screen.Cmd {
	links := r.page.Links
	shows := func(link markdown.PlacedLink) bool { return link.Row+len(r.heading) >= r.scroll.Top-2 }
	first := max(0, slices.IndexFunc(links, shows))
	var items []dialog.Item
	for _, link := range slices.Concat(links[first:], links[:first]) {
		items = append(items, dialog.Item{Label: link.Text, Note: link.URL, Answer: linkPicked{link.URL, toCopy}})
	}
	title := "Open a link"
	if toCopy {
		title = "Copy a link"
	}
	return r.pick(title, items, "This post has no links")
}

// click follows the link under the pointer, if there is one.
func (r *reader) click(msg tea.MouseMsg) screen.Cmd {
	click, ok := msg.(tea.MouseClickMsg)
	left, _ := r.Column()
	row, column := r.scroll.Top+click.Y-len(r.heading), click.X-left
	if !ok || click.Button != tea.MouseLeft || row < 0 || row >= len(r.page.Rows) || column < 0 {
		return nil
	}
	line := r.page.Rows[row]
	i := slices.IndexFunc(line.Runs, func(run text.Run) bool { return column < text.Width(line.Text[:run.End]) })
	if i < 0 || line.Runs[i].Link == "" {
		return nil
	}
	return r.follow(line.Runs[i].Link)
}

func copyLink(link string) screen.Cmd {
	return screen.Batch(screen.Copy{Text: link}, screen.Notify("Copied "+link))
}

// follow jumps within the post, opens another post, or hands a web address to
// the browser. What can't be opened is copied.
func (r *reader) follow(link string) screen.Cmd {
	switch {
	case strings.HasPrefix(link, "#"):
		return r.jumpToAnchor(link[1:])
	case text.IsWebLink(link) && r.Operator != nil:
		desktop := r.Operator.Desktop
		return r.following.ReadInBackground(
			func(context.Context) tea.Msg { return linkBrowsed{link, desktop.Browse(link)} },
		)
	case text.IsWebLink(link):
		return copyLink(link)
	case refs.IsImage(link):
		return screen.Open{To: screen.ToPicture{Post: r.post, Link: link}}
	}
	b := r.Blog
	name, _, _ := strings.Cut(shortcode.Target(strings.TrimPrefix(link, shortcode.PostScheme)), "#")
	return r.following.Read(func(ctx context.Context) tea.Msg {
		post, err := b.Get(ctx, model.SlugFor(name))
		if err != nil {
			return linkedPostFound{link: link}
		}
		return linkedPostFound{link, post.Slug}
	})
}

func (r *reader) jumpToAnchor(escaped string) screen.Cmd {
	id, _ := url.PathUnescape(escaped)
	named := func(a markdown.Anchor) bool { return a.ID == id || a.ID == model.Slugify(id) }
	i := slices.IndexFunc(r.page.Anchors, named)
	if i < 0 {
		return screen.Notify("The post has no such heading")
	}
	r.jump(r.page.Anchors[i].Row)
	return nil
}
