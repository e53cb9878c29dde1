package editor

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"billet/internal/disk"
	"billet/internal/web"
	"billet/ui/screen"
)

// showInBrowser opens the post as the web would have it, from a file that only the author can read.
func (e *editor) showInBrowser() {
	edit, _ := e.current()
	blog, site, desktop := e.Blog, e.Operator.Config.Site, e.Operator.Desktop
	path := filepath.Join(e.Operator.Folders.Data, "preview.html")
	if edit.Post.Owner = blog.Me(); edit.Post.Date.IsZero() {
		edit.Post.Date = time.Now()
	}
	screen.Load(&e.Base, new(screen.Task), func(ctx context.Context) (string, error) {
		page, err := web.Preview(ctx, blog, site, edit.Post)
		if err == nil {
			err = disk.ReplacePrivate(path, page)
		}
		if err != nil {
			return "", err
		}
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
		if err := desktop.Browse(address.String()); err != nil {
			return "", fmt.Errorf("no browser opened (%w); the page is %s", err, path)
		}
		return "Opened in the browser", nil
	}, e.Notify)
}
