package screen

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/internal/config"
	"billet/storage"
)

// Cmd is something that a screen asks the root to do; nil is nothing. The root
// carries it out before the next message, so a key that was typed ahead goes to
// the right screen. Reads are in read.go, and writes in write.go.
type Cmd interface{ isCmd() }

// Cmds are carried out in order.
type Cmds []Cmd

// Batch joins commands, of which any may be nil.
func Batch(cmds ...Cmd) Cmd {
	cmds = slices.DeleteFunc(cmds, func(cmd Cmd) bool { return cmd == nil })
	if len(cmds) == 0 {
		return nil
	}
	return Cmds(cmds)
}

// Commands that go from screen to screen.
type (
	// Open shows the screen that a route names, if the person may see it.
	Open struct{ To Route }
	// Push shows a screen that the caller has made, such as a dialog.
	Push struct{ Screen Screen }
	// Close closes the screen. Closing the last one ends the program.
	Close struct{}
	// Abort closes a screen that couldn't open, and says why.
	Abort struct{ Err error }
	// Quit closes every screen, and ends the program when the writes are done.
	Quit struct{}
	// Answer sends a message to the screen that opened this one.
	Answer struct{ Msg tea.Msg }
	// Send sends a message to the screen itself. It is how a widget talks to its screen.
	Send struct{ Msg tea.Msg }
)

// Covers reports whether a command puts another screen in front.
func Covers(cmd Cmd) bool {
	switch cmd := cmd.(type) {
	case Open, Push:
		return true
	case Cmds:
		return slices.ContainsFunc(cmd, Covers)
	}
	return false
}

// CloseWith closes a screen and answers the one that opened it.
func CloseWith(answer tea.Msg) Cmd { return Batch(Close{}, Answer{Msg: answer}) }

// Commands that tell the person something.
type (
	// Notify stands in the status row until the next key, and clears an error that Fail has shown.
	Notify string
	// Fail shows an error until it is dismissed.
	Fail struct{ Err error }
)

// Commands for the terminal and the machine.
type (
	// Copy puts text on the clipboard.
	Copy struct{ Text string }
	// Paste sends the clipboard to the screen in front, as a tea.PasteMsg.
	Paste struct{}
	// EditFile hands the terminal to the operator's own editor. The reply is FileEdited.
	EditFile struct{ Path string }
)

// FileEdited says that the editor's command has returned.
type FileEdited struct {
	Path string
	Err  error
}

// Commands that change the Env. They are the operator's alone.
type (
	// SwitchStore closes every screen and opens the feed of a store, as an author.
	SwitchStore struct {
		Store  *storage.Store
		Author string
	}
	// ChangeConfig writes the settings, puts them into force, and then sends Reply, if there is one.
	ChangeConfig struct {
		Change func(*config.Config)
		Reply  tea.Msg
	}
)

func (Cmds) isCmd()         {}
func (Open) isCmd()         {}
func (Push) isCmd()         {}
func (Close) isCmd()        {}
func (Abort) isCmd()        {}
func (Quit) isCmd()         {}
func (Answer) isCmd()       {}
func (Send) isCmd()         {}
func (Notify) isCmd()       {}
func (Fail) isCmd()         {}
func (Copy) isCmd()         {}
func (Paste) isCmd()        {}
func (EditFile) isCmd()     {}
func (SwitchStore) isCmd()  {}
func (ChangeConfig) isCmd() {}
