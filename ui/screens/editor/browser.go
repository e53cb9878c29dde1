package editor

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/disk"
	"billet/internal/web"
	"billet/ui/screen"
)

type browserOpened struct{ err error }

func (msg browserOpened) tell() screen.Cmd {
	if msg.err != nil {
		return screen.Fail{Err: msg.err}
	}
	return screen.Notify("Opened in the browser")
}

// showInBrowser opens the post as the web would have it, from a file that only the author can read.
func (e *editor) showInBrowser() screen.Cmd {
	edit, _ := e.current()
	post := edit.Post
	post.Owner = e.Blog.Me()
	if post.Date.IsZero() {
		post.Date = time.Now()
	}
	b, site, desktop := e.Blog, e.Operator.Config.Site, e.Operator.Desktop
	path := filepath.Join(e.Operator.Folders.Data, "preview.html")
	return e.browsing.Read(func(ctx context.Context) tea.Msg {
		page, err := web.Preview(ctx, b, site, post)
		if err != nil {
			return browserOpened{err}
		}
		return browserOpened{browse(desktop, path, page)}
	})
}

func browse(desktop screen.Desktop, path string, page []byte) error {
	if err := disk.ReplacePrivate(path, page); err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if err := desktop.Browse(address.String()); err != nil {
		return fmt.Errorf("no browser opened (%w); the page is %s", err, path)
	}
	return nil
}
