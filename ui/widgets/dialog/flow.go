package dialog

import (
	"billet/ui/keys"
	"billet/ui/screen"
)

// Flow is embedded by a screen that leads through several dialogs, and shows
// nothing itself. Each answer says which state it has reached.
type Flow struct{ *screen.Env }

// IsOverlay implements screen.Overlay.
func (Flow) IsOverlay() {}

// Keys implements screen.Screen.
func (Flow) Keys() keys.Scope { return keys.Scope{} }

// View implements screen.Screen.
func (Flow) View() screen.View { return screen.View{} }
