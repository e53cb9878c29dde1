// Package desktop reaches the machine's clipboard, browser and editor.
package desktop

import (
	"cmp"
	"errors"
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

// Browse opens a web address.
func (Local) Browse(url string) error {
	command := []string{"xdg-open"}
	switch {
	case os.Getenv("BROWSER") != "":
		command = []string{os.Getenv("BROWSER")}
	case os.Getenv("SSH_CONNECTION") != "":
		return errors.New("a browser would open on the server's screen, not on yours")
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	browser := exec.Command(command[0], append(command[1:], url)...)
	if err := browser.Start(); err != nil {
		return err
	}
	go func() { _ = browser.Wait() }()
	return nil
}

// Edit returns the command that runs $VISUAL or $EDITOR on a file.
func (Local) Edit(path string, done func(error) tea.Msg) tea.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	// The variable may hold arguments, so a shell reads it; the path it only passes on.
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
