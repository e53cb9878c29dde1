package editor

import (
	"fmt"
	"sort"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/text"
	"billet/ui/widgets/form"
)

// finder is the bar for finding and replacing.
type finder struct {
	open                bool
	form                form.Form
	needle, replacement *form.Field
	sought              string
}

func (e *editor) openFinder(replacing bool) {
	if e.needle == nil {
		e.needle, e.replacement = form.NewField(e.Env, "Find", "", ""), form.NewField(e.Env, "Replace", "", "")
	}
	if selection := e.body.Selection(); selection.Start < selection.End && selection.End-selection.Start < 100 {
		e.needle.Reset(e.body.Text(selection))
	}
	e.needle.Act(keys.SelectAll)
	e.finder.open, e.finder.form, e.sought = true, form.Form{Fields: []*form.Field{e.needle}}, ""
	if e.header.Focus, e.preview.alone = inBody, false; replacing {
		e.finder.form.Fields = append(e.finder.form.Fields, e.replacement)
	}
	e.findTyped()
}

func (e *editor) closeFinder() { e.finder.open, e.body.Found = false, nil }

func (e *editor) findScope() keys.Scope {
	hints := []*keys.Action{keys.FindNext, keys.FindUp, keys.Back}
	if len(e.finder.form.Fields) > 1 {
		hints = []*keys.Action{keys.FindNext, keys.FindField, keys.ReplaceAll, keys.Back}
	}
	return keys.Scope{Groups: []*keys.Group{keys.Finding, keys.Field, keys.Editor}, Hints: hints, Typing: true}
}

func (e *editor) findAct(a *keys.Action) bool {
	selection, replacing := e.body.Selection(), len(e.finder.form.Fields) > 1
	switch {
	case a == keys.Back:
		e.closeFinder()
	case a == keys.FindField:
		e.finder.form.Fields = []*form.Field{e.needle, e.replacement}
		e.finder.form.Act(keys.FormNext)
	case a == keys.ReplaceAll && replacing:
		n := len(e.body.Found)
		e.body.ReplaceFound(e.replacement.String())
		e.closeFinder()
		e.Notify("Replaced " + text.Count(n, "time"))
	case a == keys.ReplaceAll:
		e.needle.Act(keys.SelectAll)
	case a == keys.FindNext && e.finder.form.Focused() == e.replacement && e.onMatch():
		e.body.Insert(e.replacement.String())
		e.body.Found = e.body.Find(e.sought)
		e.toMatch(e.matchFrom(e.body.Cursor()))
	case a == keys.FindNext, a == keys.FindDown:
		e.toMatch(e.matchFrom(selection.End))
	case a == keys.FindUp:
		e.toMatch(e.matchFrom(selection.Start) - 1)
	case e.finder.form.Act(a):
		e.findTyped()
	default:
		e.closeFinder()
		return false
	}
	return true
}

func (e *editor) findTyped() {
	if typed := e.needle.String(); typed != e.sought {
		from := e.body.Selection().Start
		e.sought, e.body.Found = typed, e.body.Find(typed)
		e.body.Select(model.Span{Start: from, End: from})
		e.toMatch(e.matchFrom(from))
	}
}

func (e *editor) matchFrom(offset int) int {
	return sort.Search(len(e.body.Found), func(i int) bool { return e.body.Found[i].Start >= offset })
}

func (e *editor) onMatch() bool {
	i := e.matchFrom(e.body.Selection().Start)
	return i < len(e.body.Found) && e.body.Found[i] == e.body.Selection()
}

func (e *editor) toMatch(i int) {
	if n := len(e.body.Found); n > 0 {
		e.body.Select(e.body.Found[(i+n)%n])
	}
}

func (e *editor) findPosition() string {
	if !e.onMatch() {
		return "no match"
	}
	return fmt.Sprintf("match %d of %d", e.matchFrom(e.body.Selection().Start)+1, len(e.body.Found))
}
