package screen

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"billet/internal/config"
	"billet/internal/history"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/keys"
	"billet/ui/theme"
	"billet/ui/widgets/markdown"
)

// Env is all that the screens may use. What a visitor may not, isn't in it.
type Env struct {
	Shell

	Blog *blog.Blog
	// History is nil for a guest.
	History *history.History
	// Speller is nil where spelling isn't checked.
	Speller Speller
	// Operator is nil for a visitor.
	Operator *Operator

	Theme *theme.Theme
	Keys  keys.Map
	// Cells is how this terminal counts the width of text.
	Cells ansi.Method

	// Shared says that the blog has accounts.
	Shared bool
	// Writes counts changes to the blog, so that a screen can tell when it is stale.
	Writes int
	// Places remembers how far each post was read, by its id.
	Places map[string]markdown.Place
	// Clip is what was last copied.
	Clip string
}

// Shell is the root model, as screens see it. Its methods take effect at once,
// so that the very next key goes to the right screen.
type Shell interface {
	Go(Route)
	// Push shows a screen that the caller has made, such as a dialog.
	Push(Screen)
	Close(*Base)
	// Abort closes a screen that couldn't open, and says why.
	Abort(*Base, error)
	Quit()
	// Do runs a command.
	Do(tea.Cmd)
	// Finally does work off the loop, and finishes it even if the program ends first.
	Finally(func())
	// Notify says something in the status row until the next key, and clears any error.
	Notify(string)
	// Fail shows an error until it is dismissed.
	Fail(error)
}

// Speller checks words in a language; "" is the author's usual one.
type Speller interface {
	Wrong(ctx context.Context, lang string, words []string) ([]string, error)
	Suggest(ctx context.Context, lang, word string) ([]string, error)
}

// Operator is what only the person at the machine may use.
type Operator struct {
	// Store is the one in use, which follows its blog through a move.
	Store   *storage.Store
	Engines storage.Engines
	Folders config.Folders
	Config  config.Config
	Desktop Desktop
}

// Names returns those of the stores in the settings, and of the one in use if it isn't among them.
func (o *Operator) Names() []string {
	names := o.Config.Names()
	if inUse := o.Store.Current().Name; !slices.Contains(names, inUse) {
		names = append(names, inUse)
	}
	return names
}

// URL returns that of a store with one of those names. A URL stands for itself.
func (o *Operator) URL(name string) string {
	if url, ok := o.Config.Stores[name]; ok {
		return url
	}
	if inUse := o.Store.Current(); name == inUse.Name {
		return inUse.Address.URL()
	}
	return name
}

// Dial returns a connection of its own to a store, for the caller to close.
func (o *Operator) Dial(name string) (*storage.Store, error) {
	store, err := o.Engines.Dial(name, o.URL(name), blog.Recover)
	if err == nil {
		store.Known = o.Folders.Known
	}
	return store, err
}

// DialExisting is Dial for looking at a blog, which creates none.
func (o *Operator) DialExisting(name string) (*storage.Store, error) {
	store, err := o.Dial(name)
	if err == nil {
		store.MustExist = true
	}
	return store, err
}

// Desktop is the machine's other programs.
type Desktop interface {
	Copy(text string) error
	Paste() (string, error)
	Browse(url string) error
	// Edit returns the command that edits a file in the terminal.
	Edit(path string, done func(error) tea.Msg) tea.Cmd
}

// Role is what the person may do.
func (e *Env) Role() keys.Role {
	switch {
	case e.Operator != nil:
		return keys.Operator
	case e.Blog.Me() != "":
		return keys.Author
	}
	return keys.Guest
}

// Key names an action's key, to mention in a text.
func (e *Env) Key(a *keys.Action) string { return e.Keys.Key(a) }

// Copy puts text on the clipboard: the terminal's, which also works over SSH,
// and the machine's, for terminals that don't allow that.
func (e *Env) Copy(text string) {
	e.Clip = text
	e.Do(tea.SetClipboard(text))
	if e.Operator != nil {
		desktop := e.Operator.Desktop
		e.Do(func() tea.Msg { _ = desktop.Copy(text); return nil })
	}
}

// Paste sends the clipboard to the screen in front, as a terminal's paste would come.
func (e *Env) Paste() {
	clip, operator := e.Clip, e.Operator
	e.Do(func() tea.Msg {
		if operator != nil {
			if text, err := operator.Desktop.Paste(); err == nil && text != "" {
				clip = text
			}
		}
		if clip == "" {
			return tea.ReadClipboard() // few terminals answer, and some ask the user first
		}
		return tea.PasteMsg{Content: clip}
	})
}
