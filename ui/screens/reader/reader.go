// Package reader is the screen that shows one post.
package reader

import (
	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/list"
	"billet/ui/widgets/markdown"
	"billet/ui/widgets/posts"
)

// Bookmarks remembers how far each post was read, by its id.
type Bookmarks map[string]markdown.Position

type reader struct {
	*screen.Env
	route     screen.ToReader
	bookmarks Bookmarks

	post model.Post
	// changed says that the post has a working copy.
	changed bool

	// heading, page and comments scroll as one.
	heading  []string
	page     markdown.Page
	comments []string
	// options are those that the whole page was, or is being, rendered with.
	options markdown.Options
	scroll  list.Scroll
	// target is where to scroll to as soon as the whole page is rendered.
	target *markdown.Position
	// jumps are the scroll positions that links and the outline led away from.
	jumps  []int
	finder finder

	loading, rendering, loadingComments screen.Task
	// following is the lookup of where a key or a link leads.
	following screen.Task
}

// New returns the reader for a post.
func New(env *screen.Env, to screen.ToReader, bookmarks Bookmarks) screen.Screen {
	return &reader{Env: env, route: to, bookmarks: bookmarks}
}

func (r *reader) Init() screen.Cmd { return r.load(r.route.Slug) }

func (r *reader) isLoaded() bool { return r.post.ID != "" }

func (r *reader) Update(msg tea.Msg) screen.Cmd {
	defer r.layout()
	switch msg := msg.(type) {
	case *keys.Action:
		return r.act(msg)
	case tea.KeyPressMsg, tea.PasteMsg:
		return r.updateFinder(msg)
	case tea.MouseMsg:
		r.scroll.Mouse(msg)
		return screen.Batch(r.updateFinder(msg), r.click(msg))

	case dialog.WriteConfirmed:
		return screen.Enqueue{Write: msg.Write}
	case posts.Deleted:
		if msg.PostID == r.post.ID {
			return screen.Close{}
		}
	case screen.BlogChanged:
		return r.load(r.route.Slug)
	case screen.Resized:
		return r.render()
	case screen.Closed:
		r.setBookmark()

	case postLoaded:
		return r.showPost(msg)
	case pageRendered:
		r.showWholePage(msg)
	case commentsLoaded:
		r.comments = msg.rows
	case neighbourFound:
		return r.showNeighbour(msg)
	default:
		return r.updateJumps(msg)
	}
	return nil
}

func (r *reader) act(a *keys.Action) screen.Cmd {
	switch {
	case a == keys.Back && !r.finder.isActive():
		return screen.Close{}
	case !r.isLoaded():
		return nil
	case r.finder.takes(a):
		return r.findAction(a)
	}
	switch a {
	case keys.Older, keys.Newer:
		return r.findNeighbour(a == keys.Newer)
	case keys.Follow:
		return r.pickTag()
	case keys.Comments:
		return screen.Open{To: screen.ToThread{Thread: blog.CommentsOn(r.post.Head)}}
	case keys.Translations:
		return r.loadTranslations()
	case keys.Outline:
		return r.pickHeading()
	case keys.Links, keys.CopyLink:
		return r.pickLink(a == keys.CopyLink)
	case keys.JumpBack:
		r.jumpBack()
	case keys.Bottom:
		r.scroll.Move(a)
		if r.rendering.Busy() {
			r.target = &markdown.Position{Block: len(r.post.Body)} // beyond the last block
		}
	default:
		r.scroll.Move(a)
		return screen.Batch(posts.Navigate(r.Env, a), posts.Command(r.Env, a, r.post.Head))
	}
	return nil
}

// reveal scrolls to a row of the page, unless it shows.
func (r *reader) reveal(pageRow int) {
	row := len(r.heading) + pageRow
	if row < r.scroll.Top || row >= r.scroll.Top+r.scroll.Page {
		r.scroll.To(row - r.scroll.Page/3)
	}
}

// topOfScreen returns where in the post the screen starts, unless the heading is there.
func (r *reader) topOfScreen() (markdown.Position, bool) {
	if row := r.scroll.Top - len(r.heading); row >= 0 && row < len(r.page.Rows) {
		return r.page.Rows[row].Position, true
	}
	return markdown.Position{}, false
}

func (r *reader) setBookmark() {
	if top, scrolled := r.topOfScreen(); scrolled {
		r.bookmarks[r.post.ID] = top
	} else if r.target == nil {
		delete(r.bookmarks, r.post.ID)
	}
}
