package editor

import (
	"fmt"
	"sort"

	tea "charm.land/bubbletea/v2"

	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/form"
)

// finder is the bar for finding and replacing.
type finder struct {
	open                bool
	form                form.Form
	needle, replacement *form.Field
	// sought is what the body's matches are of.
	sought string
}

func newFinder(env *screen.Env) finder {
	return finder{needle: form.NewField(env, "Find", "", ""), replacement: form.NewField(env, "Replace", "", "")}
}

func (f *finder) replacing() bool { return len(f.form.Fields) > 1 }

func (f *finder) hints() []*keys.Action {
	if f.replacing() {
		return []*keys.Action{keys.FindNext, keys.FindField, keys.ReplaceAll, keys.Back}
	}
	return []*keys.Action{keys.FindNext, keys.FindUp, keys.Back}
}

func (e *editor) openFinder(replacing bool) {
	f := &e.finder
	if selection := e.body.Selection(); selection.Start < selection.End && selection.End-selection.Start < 100 {
		f.needle.Reset(e.body.Text(selection))
	}
	f.needle.SelectAll()
	f.open = true
	f.sought = ""
	f.form = form.Form{Fields: []*form.Field{f.needle}}
	if replacing {
		f.form.Fields = append(f.form.Fields, f.replacement)
	}
	e.header.Focus = inBody
	e.preview.alone = false
	e.findTyped()
}

func (e *editor) closeFinder() {
	e.finder.open = false
	e.body.Found = nil
}

// isForFinder reports whether the open bar takes an action. Any other closes it.
func isForFinder(a *keys.Action) bool {
	return a == keys.Back || keys.Finding.Has(a) || keys.Field.Has(a)
}

func (e *editor) findAction(a *keys.Action) screen.Cmd {
	f, selection := &e.finder, e.body.Selection()
	switch {
	case a == keys.Back:
		e.closeFinder()
	case a == keys.FindField:
		f.form.Fields = []*form.Field{f.needle, f.replacement}
		return f.form.Update(keys.FormNext)
	case a == keys.ReplaceAll && f.replacing():
		n := len(e.body.Found)
		e.body.ReplaceFound(f.replacement.String())
		e.closeFinder()
		return screen.Notify("Replaced " + text.Count(n, "time"))
	case a == keys.ReplaceAll:
		f.needle.SelectAll()
	case a == keys.FindNext && f.form.Focused() == f.replacement && e.onMatch():
		e.body.Insert(f.replacement.String())
		e.body.Found = e.body.Find(f.sought)
		e.toMatch(e.matchFrom(e.body.Cursor()))
	case a == keys.FindNext, a == keys.FindDown:
		e.toMatch(e.matchFrom(selection.End))
	case a == keys.FindUp:
		e.toMatch(e.matchFrom(selection.Start) - 1)
	default:
		return e.updateFinder(a)
	}
	return nil
}

func (e *editor) updateFinder(msg tea.Msg) screen.Cmd {
	cmd := e.finder.form.Update(msg)
	e.findTyped()
	return cmd
}

func (e *editor) findTyped() {
	needle := e.finder.needle.String()
	if needle == e.finder.sought {
		return
	}
	from := e.body.Selection().Start
	e.finder.sought = needle
	e.body.Found = e.body.Find(needle)
	e.body.Select(model.Span{Start: from, End: from})
	e.toMatch(e.matchFrom(from))
}

// matchFrom returns the index of the first match at or after an offset.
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
