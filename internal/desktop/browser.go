package desktop

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/pkg/browser"
)

// failureWait is how long a browser gets to fail. One that opens may not exit until its window is closed.
const failureWait = 300 * time.Millisecond

func init() {
	// What a browser prints would land on billet's screen.
	browser.Stdout = nil
	browser.Stderr = nil
}

// Browse opens a web address, in $BROWSER if that is set.
func (Local) Browse(url string) error {
	exited := make(chan error, 1)
	go func() { exited <- runBrowser(url) }()
	select {
	case err := <-exited:
		return err
	case <-time.After(failureWait):
		return nil
	}
}

func runBrowser(url string) error {
	if program := os.Getenv("BROWSER"); program != "" {
		return exec.Command(program, url).Run()
	}
	if os.Getenv("SSH_CONNECTION") != "" {
		return errors.New("a browser would open on the server's screen, not on yours")
	}
	if runtime.GOOS == "linux" {
		// Without xdg-open the library may start a text browser, which takes over the terminal.
		if _, err := exec.LookPath("xdg-open"); err != nil {
			return err
		}
	}
	return browser.OpenURL(url)
}
