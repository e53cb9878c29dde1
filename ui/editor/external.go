package editor

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/atomicfile"
	"billet/internal/postfile"
	"billet/internal/web"
	"billet/model"
	"billet/ui/dialog"
	"billet/ui/keys"
	"billet/ui/screen"
)

// handOver lets the author's own editor work on the post, as a file with front matter.
func (e *editor) handOver() {
	edit, err := e.current()
	if e.refuse(err) {
		return
	}
	post, h := edit.Post, e.History
	if post.Status == model.Undated {
		post.Date = model.Post{}.Date
	}
	post.Status = "" // only publishing makes text public, so there is no flag to change
	screen.Load(&e.Base, &e.loading, func(context.Context) (string, error) {
		return h.Handover(cmp.Or(model.SlugFor(post.Slug), "post"), postfile.Format(post, postfile.Dialect{}))
	}, e.runEditor)
}

func (e *editor) runEditor(path string) {
	e.Do(e.Operator.Desktop.Edit(path, func(editorErr error) tea.Msg {
		// Whatever the editor says, what it has saved is the author's.
		data, err := os.ReadFile(path)
		var file postfile.File
		if err == nil {
			file, err = postfile.Parse(data, postfile.Dialect{})
		}
		return screen.Reply(func() {
			if err != nil {
				e.askToMend(path, string(data), err)
				return
			}
			if !file.HasMatter {
				edit, _ := e.current()
				file.Post = file.Over(edit.Post)
			} else if file.Status = model.Draft; file.Slug == "" {
				file.Slug = e.slug.String()
			}
			e.takeBack(path, file.Post)
			if editorErr != nil {
				e.Fail(editorErr)
			}
		})
	}))
}

// takeBack removes the file once its text is safe elsewhere.
func (e *editor) takeBack(path string, post model.Post) {
	e.header.Focus = inBody
	e.take(post)
	e.keeper.Now(func() { e.Do(func() tea.Msg { _ = os.RemoveAll(filepath.Dir(path)); return nil }) })
}

func (e *editor) askToMend(path, content string, cause error) {
	dialog.Ask(e.Env, "The file can't be read", fmt.Sprintf("%v\n\nIt is kept as %s.", cause, path),
		dialog.Choice{Key: "e", Label: "edit it again", Do: func() { e.runEditor(path) }},
		dialog.Choice{Key: "t", Label: "take it all as the body", Do: func() {
			e.body.Act(keys.SelectAll)
			e.body.Input(tea.PasteMsg{Content: content}, tea.Position{})
			e.Layout()
		}},
	)
}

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
			err = atomicfile.Write(path, page)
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
