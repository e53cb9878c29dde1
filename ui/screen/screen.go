// Package screen is what the root model and the screens agree on. A screen
// gets all that it may use from its Env, and reaches others by Route.
package screen

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/storage/blog"
	"billet/ui/keys"
)

// Screen is one screen. Its methods run in the Elm loop, so they never wait:
// I/O goes through Run. Base has a default for all but View.
type Screen interface {
	Core() *Base
	// Show is called when the screen comes to the front, first or again.
	Show()
	// Layout is called when its size or the theme has changed.
	Layout()
	Scope() keys.Scope
	// Act does what a key stands for. Of Back and Quit, it reports whether the
	// screen has taken it over.
	Act(*keys.Action) bool
	// Input gets text that is typed or pasted, and the mouse.
	Input(tea.Msg)
	View() View
	Close()
}

// View is what a screen shows.
type View struct {
	// Rows are painted, and no wider than the screen.
	Rows   []string
	Cursor *tea.Position
	Images []tea.Image
	// State and Position go in the status row, unless the view is Bare.
	State, Position string
	Bare            bool
}

// Base is the part that all screens share.
type Base struct {
	*Env
	// Blog is the one that the screen was opened on, whichever is in use by now.
	Blog          *blog.Blog
	Width, Height int
	// Overlay screens are drawn over the one below.
	Overlay bool

	life context.Context
	end  context.CancelFunc
}

// NewBase starts a screen's life.
func NewBase(env *Env) Base {
	life, end := context.WithCancel(context.Background())
	return Base{Env: env, Blog: env.Blog, life: life, end: end}
}

// End cancels the screen's work, and drops the replies that are still to come.
func (b *Base) End() { b.end() }

// Leave closes the screen.
func (b *Base) Leave() { b.Shell.Close(b) }

// The defaults of Screen.

func (b *Base) Core() *Base           { return b }
func (b *Base) Show()                 {}
func (b *Base) Layout()               {}
func (b *Base) Scope() keys.Scope     { return keys.Scope{} }
func (b *Base) Act(*keys.Action) bool { return false }
func (b *Base) Input(tea.Msg)         {}
func (b *Base) Close()                {}
