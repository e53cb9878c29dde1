package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/internal/postfile"
	"billet/model"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

const (
	watchEvery = 500 * time.Millisecond
	// An editor that returns within noWait, having saved nothing, has probably gone to a window of its own.
	noWait = 2 * time.Second
)

// handed is a file that the author's own editor works on. That editor may go on
// after its command has returned, so the file is watched for as long as the screen is open.
type handed struct {
	*history.Handover
	// seen is the file's content when it was last read, and taken the last that the screen's text took account of.
	seen, taken []byte
	// inStep is what changes() was when the file and the screen last had the same text.
	inStep int
	// base is the text as it was then. What is saved in the file later is a change to that.
	base     history.Unsaved
	watching screen.Task
}

// handOver lets the author's own editor work on the post, as a file with front matter.
func (e *editor) handOver() {
	if _, err := e.current(); e.refuse(err) {
		return
	}
	// A file that stays as it is won't be offered, so the text must be in its slot first.
	e.keeper.Now(func() {
		h, f := e.History, &handed{inStep: e.changes(), base: *e.unsaved()}
		screen.Load(&e.Base, &e.loading, func(context.Context) (data []byte, err error) {
			f.Handover, data, err = h.HandOver(f.base)
			return data, err
		}, func(data []byte) {
			e.release()
			e.handed, f.seen, f.taken = f, data, data
			e.runEditor(f)
		})
	})
}

func (e *editor) runEditor(f *handed) {
	f.watching.Cancel()
	started := time.Now()
	e.Do(e.Operator.Desktop.Edit(f.Path, func(editorErr error) tea.Msg {
		// Whatever the editor says, what it has saved is the author's.
		data, unread := os.ReadFile(f.Path)
		return screen.Reply(func() {
			if e.handed != f {
				return
			}
			switch {
			case unread != nil:
			case !bytes.Equal(data, f.taken):
				e.mendIfBroken(f, e.takeBack(f, data))
			case time.Since(started) < noWait:
				e.Notify("Saves there show up here; $EDITOR may need --wait")
			}
			if err := errors.Join(editorErr, unread); err != nil {
				e.Fail(err)
			}
			e.watch(f)
		})
	}))
}

// watch takes back what is saved after the editor's command has returned.
func (e *editor) watch(f *handed) {
	read := func(context.Context) ([]byte, error) { return os.ReadFile(f.Path) }
	e.After(&f.watching, watchEvery, func() {
		screen.Run(&e.Base, &f.watching, read, func(data []byte, unread error) {
			e.watch(f)
			if unread != nil || bytes.Equal(data, f.seen) { // an editor may remove a file in order to save it
				return
			}
			if err := e.takeBack(f, data); err != nil {
				e.Fail(fmt.Errorf("what your editor saved can't be read: %w. Mend it there, in %s", err, f.Path))
			}
		})
	})
}

// takeBack brings in the file's text, or returns why that can't be read.
func (e *editor) takeBack(f *handed, data []byte) error {
	f.seen = data
	file, err := postfile.Parse(data, postfile.Dialect{})
	if err != nil {
		return err
	}
	if file.Empty() {
		e.Notify("The file is empty, so the text stays as it was")
		return nil
	}
	edit, _ := e.current()
	theirs := file.Instead(edit.Post)
	if e.changes() == f.inStep || theirs.SameText(edit.Post) {
		e.takeFile(f, data, theirs)
	} else {
		e.choose(f, data, theirs)
	}
	return nil
}

func (e *editor) takeFile(f *handed, data []byte, post model.Post) {
	e.header.Focus = inBody
	e.take(post)
	f.inStep, f.base = e.changes(), *e.unsaved()
	e.Notify("Taken from your editor")
	e.settle(f, data)
}

// choose is for a text that has changed on both sides. Both versions go to the history first.
func (e *editor) choose(f *handed, data []byte, theirs model.Post) {
	h, mine, saved := e.History, *e.unsaved(), *e.unsaved()
	saved.Edit.Post = theirs
	keep := func(keepMine, keepTheirs bool) {
		switch {
		case !bytes.Equal(data, f.seen): // a later save has been chosen about, on a screen above this one
			return
		case !keepMine:
			e.takeFile(f, data, theirs)
			return
		case keepTheirs:
			e.body.SetText(e.body.String() + "\n\n" + theirs.Body)
			e.Layout()
			e.Notify("Your editor's text follows the one typed here")
		}
		e.settle(f, data)
	}
	screen.Load(&e.Base, new(screen.Task), func(context.Context) (bool, error) {
		return true, errors.Join(h.Discard(mine), h.Discard(saved))
	}, func(bool) {
		e.Go(screen.ToConflict{
			Mine: mine.Edit.Post, MineName: "Typed here", Theirs: &theirs, TheirsName: "Saved in your editor", Keep: keep,
		})
	})
}

// settle notes that the file's content has been dealt with, once the screen's text is safe.
func (e *editor) settle(f *handed, data []byte) {
	f.taken = data
	base := f.base
	e.keeper.Now(func() {
		e.Finally(func() { _ = f.Taken(data, base) }) // at worst it is offered again
	})
}

func (e *editor) mendIfBroken(f *handed, cause error) {
	if cause == nil {
		return
	}
	data := f.seen
	dialog.Ask(e.Env, "The file can't be read", fmt.Sprintf("%v\n\nIt is kept as %s.", cause, f.Path),
		dialog.Choice{Key: "e", Label: "edit it again", Do: func() { e.runEditor(f) }},
		dialog.Choice{Key: "t", Label: "take it all as the body", Do: func() {
			e.body.Act(keys.SelectAll)
			e.body.Input(tea.PasteMsg{Content: string(data)}, tea.Position{})
			e.Layout()
			e.settle(f, data)
		}},
	)
}

// release stops following the file. What is saved there later is offered as unsaved text.
func (e *editor) release() {
	f := e.handed
	if f == nil {
		return
	}
	e.handed = nil
	f.watching.Cancel()
	if f.inStep == e.changes() { // the text may have been saved since, under a new revision
		f.base = *e.unsaved()
	}
	e.Finally(func() {
		_ = f.Taken(f.taken, f.base) // at worst it is offered again
		f.Close()
	})
}
