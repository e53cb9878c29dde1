// Package unsaved offers back the text that earlier editors left.
package unsaved

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

// offer asks about one text after another, until one is restored. Between the
// answer and the editor it may wait for a store, and shows that it does.
type offer struct {
	dialog.Box
	// texts are those that this screen still holds. The first is the one being asked about.
	texts []Text
	// other is the store that is being connected to, if any.
	other      *storage.Store
	connecting screen.Task
}

// The answers about a text.
type (
	restoreWanted      struct{}
	restoreThereWanted struct{}
	bringHereWanted    struct{}
	discardWanted      struct{}
	laterWanted        struct{}
)

// postLookedUp says whether the store in which a text is to be restored has its post.
type postLookedUp struct {
	found bool
	err   error
}

// New returns the offer of some texts, which it releases unless they are restored.
func New(env *screen.Env, texts []Text) screen.Screen {
	return &offer{Box: dialog.Box{Env: env, Title: "Unsaved text"}, texts: texts}
}

func (o *offer) Init() screen.Cmd { return o.ask() }

func (o *offer) Update(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case restoreWanted:
		return screen.Batch(screen.Close{}, restore(o.take().Left))
	case restoreThereWanted:
		return o.connect()
	case bringHereWanted:
		if first := o.texts[0]; first.Thread != nil || first.Edit.Post.Rev == "" {
			return o.Update(restoreWanted{})
		}
		return o.lookUp(o.Blog)
	case postLookedUp:
		return o.restoreAfterLookup(msg)
	case discardWanted:
		discard := o.discard(o.take())
		return screen.Batch(discard, o.ask())
	case laterWanted:
		release := posts.ReleaseSlot(o.take().Slot)
		return screen.Batch(release, o.ask())
	case *keys.Action:
		if msg == keys.Back {
			return screen.Close{}
		}
	case screen.Closed:
		return o.release()
	}
	return nil
}

// take hands the first text over to the caller.
func (o *offer) take() Text {
	first := o.texts[0]
	o.texts = o.texts[1:]
	return first
}

func (o *offer) ask() screen.Cmd {
	if len(o.texts) == 0 {
		return screen.Close{}
	}
	first := o.texts[0]
	title := o.Title
	if len(o.texts) > 1 {
		title += fmt.Sprintf(", and %d more", len(o.texts)-1)
	}
	store := o.Blog.Name()
	choices := []dialog.Choice{{Key: "r", Label: "restore it", Answer: restoreWanted{}}}
	if first.elsewhere {
		store = storeName(o.Operator, first.Unsaved)
		choices = []dialog.Choice{
			{Key: "r", Label: "switch stores and restore it", Answer: restoreThereWanted{}},
			{Key: "h", Label: "bring it to this store", Answer: bringHereWanted{}},
		}
	}
	choices = append(choices,
		dialog.Choice{Key: "x", Label: "discard", Answer: discardWanted{}},
		dialog.Choice{Label: "later", Answer: laterWanted{}},
	)
	return dialog.Ask(o.Env, title, o.describe(first, store), choices...)
}

func (o *offer) describe(t Text, store string) string {
	post, when := t.Edit.Post, text.Moment(t.At)
	words := fmt.Sprintf("“%s” was being written for %s on %s, and wasn't saved.", post.Name(), store, when)
	if t.Store == "" {
		words = fmt.Sprintf("“%s” was left in your editor on %s, for a store that isn't known.", post.Name(), when)
	}
	if t.elsewhere || t.Store == "" {
		words += " You are on " + o.Blog.Name() + "."
	}
	opening := strings.Join(strings.Fields(post.Body[:min(len(post.Body), 600)]), " ")
	return strings.TrimSpace(words+" "+t.Note) + "\n\n" + text.Truncate(opening, 130)
}

func restore(left history.Left) screen.Cmd {
	if left.Thread != nil {
		return screen.Open{To: screen.ToThread{Thread: *left.Thread, Left: &left}}
	}
	return screen.Open{To: screen.ToEditor{Left: &left}}
}

// connect asks the text's own store for its post, so that the switch is only made to a store that answers.
func (o *offer) connect() screen.Cmd {
	name := storeName(o.Operator, o.texts[0].Unsaved)
	if _, named := o.Operator.Config.Stores[name]; !named && !storage.IsURL(name) {
		return o.giveUp(fmt.Errorf("no store is called %q any more", name))
	}
	store, err := o.Operator.DialExisting(name)
	if err != nil {
		return o.giveUp(err)
	}
	o.other = store
	return o.lookUp(blog.New(store, o.Blog.Me(), nil))
}

func (o *offer) lookUp(b *blog.Blog) screen.Cmd {
	edit := o.texts[0].Edit
	return o.connecting.Read(func(ctx context.Context) tea.Msg {
		_, found, err := b.GetByID(ctx, edit.Post.ID, cmp.Or(edit.Slug, "post"))
		return postLookedUp{found, err}
	})
}

func (o *offer) restoreAfterLookup(msg postLookedUp) screen.Cmd {
	if msg.err != nil {
		return o.giveUp(msg.err)
	}
	left := o.take().Left
	if store := o.other; store != nil {
		o.other = nil
		return screen.Batch(screen.SwitchStore{Store: store, Author: o.Blog.Me()}, restore(left))
	}
	if !msg.found { // it becomes a new draft here
		post := left.Edit.Post
		post.ID = model.NewID()
		post.Rev = ""
		post.Unpublish()
		left.Edit = blog.Edit{Post: post}
	}
	return screen.Batch(screen.Close{}, restore(left))
}

func (o *offer) giveUp(cause error) screen.Cmd {
	return screen.Abort{Err: fmt.Errorf("%w. The text is kept, and %s offers it again", cause, o.Key(keys.Unsaved))}
}

// discard moves a text to the history, and removes the images of a post that was never saved.
func (o *offer) discard(t Text) screen.Cmd {
	h, b := o.History, o.Blog
	drop := screen.WriteLocal{What: "discard " + posts.Quoted(t.Edit.Post.Head), Run: func() screen.Outcome {
		defer t.Slot.Close()
		if err := h.Discard(t.Unsaved); err != nil {
			return screen.Outcome{Err: err}
		}
		return screen.Outcome{Err: t.Slot.Write(0, nil)}
	}}
	if t.Edit.Post.Rev != "" || t.Thread != nil || t.elsewhere {
		return drop
	}
	return screen.Batch(drop, screen.AfterWrites(func() {
		_ = b.Images().Discard(context.Background(), t.Edit.Post.Head) // or billet check finds them
	}))
}

// release gives up what wasn't handed on. A visitor's texts would otherwise stay locked while the server runs.
func (o *offer) release() screen.Cmd {
	var cmds screen.Cmds
	for _, t := range o.texts {
		cmds = append(cmds, posts.ReleaseSlot(t.Slot))
	}
	if o.other != nil {
		cmds = append(cmds, screen.CloseStore(o.other))
	}
	return cmds
}

func (o *offer) Keys() keys.Scope { return keys.Scope{Hints: []*keys.Action{keys.Back}} }

func (o *offer) View() screen.View {
	name := o.Blog.Name()
	if o.other != nil {
		name = o.other.Name
	}
	return o.Show("Connecting to " + text.Clean(name) + "…")
}
