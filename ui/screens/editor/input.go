package editor

import (
	tea "charm.land/bubbletea/v2"

	"billet/ui/keys"
	"billet/ui/screen"
)

func (e *editor) Keys() keys.Scope {
	scope := keys.Scope{Typing: true, AsksBeforeQuit: e.ready}
	switch {
	case e.finder.open:
		scope.Groups = []*keys.Group{keys.Finding, keys.Field, keys.Editor}
		scope.Hints = e.finder.hints()
	case e.header.Focused() != nil:
		scope.Groups = []*keys.Group{keys.Editor, keys.Form, keys.Field, keys.Text}
		scope.Hints = []*keys.Action{keys.Save, keys.PublishText, keys.Details, keys.Back}
	default:
		scope.Groups = []*keys.Group{keys.Editor, keys.Text, keys.Field}
		scope.Hints = []*keys.Action{keys.Save, keys.PublishText, keys.Back, keys.Preview, keys.Focus, keys.FindText}
	}
	return scope
}

// input takes an action, typing, a paste or the mouse.
func (e *editor) input(msg tea.Msg) screen.Cmd {
	action, isAction := msg.(*keys.Action)
	switch {
	case !e.ready && action == keys.Back:
		return screen.Close{}
	case !e.ready:
		e.typedAhead = append(e.typedAhead, msg)
		return nil
	case isAction && e.finder.open && isForFinder(action):
		return e.findAction(action)
	case isAction:
		e.closeFinder()
		return e.act(action)
	case e.finder.open && e.finder.form.Takes(msg):
		return e.updateFinder(msg)
	case !e.focusMode && e.header.Takes(msg):
		e.finder.open = false
		return e.header.Update(msg)
	}

	if _, click := msg.(tea.MouseClickMsg); click {
		e.header.Focus = inBody
		e.closeFinder()
	}
	if _, mouse := msg.(tea.MouseMsg); !mouse {
		e.preview.alone = false
	}
	return e.body.Update(msg)
}

func (e *editor) act(a *keys.Action) screen.Cmd {
	switch a {
	case keys.Back:
		hadSelection := e.body.Deselect()
		if !hadSelection {
			return e.leave(closeEditor)
		}
	case keys.Quit:
		return e.leave(quitBillet)
	case keys.Save:
		return e.save(saveRequest{})
	case keys.PublishText:
		return e.confirmPublish()
	case keys.DeleteText:
		return e.confirmDelete()
	case keys.OldVersions:
		return screen.Open{To: screen.ToHistory{PostID: e.base.Post.ID, Choose: true}}
	case keys.External:
		return e.handOver()
	case keys.Browser:
		return e.showInBrowser()
	case keys.InsertPhoto:
		return screen.Open{To: screen.ToAlbums{Handle: e.Blog.Me(), Choose: true}}
	case keys.Details:
		e.toggleDetails()
	case keys.FindText, keys.Replace:
		e.openFinder(a == keys.Replace)
	case keys.Preview:
		e.togglePreview()
	case keys.Focus:
		e.focusMode = !e.focusMode
		e.preview.alone = false
		e.header.Focus = inBody
	default:
		e.preview.alone = false
		if e.header.Focused() != nil {
			return e.headerAction(a)
		}
		return e.bodyAction(a)
	}
	return nil
}

func (e *editor) bodyAction(a *keys.Action) screen.Cmd {
	switch a {
	case keys.NextField:
		e.body.Indent(1)
	case keys.PreviousField:
		outdented := e.body.Indent(-1)
		if !outdented {
			e.toHeader()
		}
	case keys.RowUp:
		if e.body.Cursor() == 0 {
			e.toHeader()
		}
		return e.body.Update(a)
	case keys.Bold:
		e.body.Surround("**")
	case keys.Italic:
		e.body.Surround("*")
	case keys.Code:
		e.body.Surround("`")
	case keys.Link:
		e.body.Link()
	case keys.Spelling:
		return e.suggestSpellings()
	default:
		return e.body.Update(a)
	}
	return nil
}

func (e *editor) toHeader() {
	if !e.focusMode {
		e.header.Focus = len(e.header.Fields) - 1
	}
}
