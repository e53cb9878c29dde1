// Package screen is what the root model and the screens agree on. A screen gets
// messages, changes only itself, and returns commands for the root to carry out.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
)

// Screen is one screen or dialog. Its methods run in the Elm loop, so they never wait.
type Screen interface {
	// Init is called once, when the screen opens.
	Init() Cmd
	// Update gets the messages below, the *keys.Action that a key stands for,
	// any other key, paste or mouse message, and the replies to its own commands.
	Update(tea.Msg) Cmd
	// View changes nothing but caches of its own layout.
	View() View
	// Keys says which keys are in force now.
	Keys() keys.Scope
}

// Overlay is a screen that is drawn over the one below it, and closes with the one that opened it.
type Overlay interface {
	Screen
	IsOverlay()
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

// The messages that the root sends. A hidden screen gets Resized and BlogChanged when it shows again.
type (
	// Resized says that the size or the theme in Env has changed.
	Resized struct{}
	// BlogChanged says that a write has ended, so that what was read before it may be out of date.
	BlogChanged struct{}
	// Covered says that another screen is in front now.
	Covered struct{}
	// Uncovered says that the screen is in front again.
	Uncovered struct{}
	// Closed is a screen's last message. It can still ask for writes, but for no reads.
	Closed struct{}
)
