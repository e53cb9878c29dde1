// Package desktop reaches the machine's clipboard, browser and editor.
package desktop

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
)

// Local is the machine that billet runs on.
type Local struct{}

// Copy puts text on the clipboard.
func (Local) Copy(text string) error { return clipboard.WriteAll(text) }

// Paste returns the clipboard.
func (Local) Paste() (string, error) { return clipboard.ReadAll() }

// Edit returns the command that runs $VISUAL or $EDITOR on a file.
func (Local) Edit(path string, done func(error) tea.Msg) tea.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	// The variable may hold arguments, so a shell splits it. The path is passed as $1, and never parsed.
	command := exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path)
	if runtime.GOOS == "windows" {
		command = exec.Command("cmd", "/c", cmp.Or(editor, "notepad"), path)
	}
	return tea.ExecProcess(command, func(err error) tea.Msg {
		if err != nil {
			err = fmt.Errorf("the editor failed (%w); check $VISUAL and $EDITOR", err)
		}
		return done(err)
	})
}
