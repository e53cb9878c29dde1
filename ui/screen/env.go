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
)

// Env is all that the screens may use. What a visitor may not, isn't in it.
// Only the root changes it, so work that runs off the loop takes what it needs first.
type Env struct {
	Blog *blog.Blog
	// History is nil for a guest.
	History *history.History
	// Speller is nil where spelling isn't checked.
	Speller Speller
	// Operator is nil for a visitor.
	Operator *Operator
	// Shared says that the blog has accounts.
	Shared bool

	// Width and Height are the room that a screen has, in cells.
	Width, Height int
	Theme         *theme.Theme
	KeyMap        keys.Map
	// Cells is how this terminal counts the width of text.
	Cells ansi.Method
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
func (e *Env) Key(a *keys.Action) string { return e.KeyMap.Key(a) }
