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
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
)

const (
	watchEvery = 500 * time.Millisecond
	// An editor that returns within noWait, having saved nothing, has probably gone to a window of its own.
	noWait      = 2 * time.Second
	notingTaken = "note what was taken from your editor"
)

// externalFile is what the author's own editor works on. That editor may go on
// after its command has returned, so the file is watched for as long as the screen is open.
type externalFile struct {
	*history.Handover
	// seen is the file's content when it was last read, and taken the last that the screen's text took account of.
	seen, taken []byte
	// sameAt is what changes() was when the file and the screen last had the same text.
	sameAt int
	// base is the text as it was then. What is saved in the file later is a change to that.
	base     history.Unsaved
	started  time.Time
	watching screen.Task
}

// The messages of the file's life, in their order.
type (
	// handOverReady says that the text is in its slot, and the file can be written.
	handOverReady struct{}
	fileWritten   struct{ file *externalFile }
	fileDue       struct{}
	fileRead      struct {
		data []byte
		err  error
		// returned is set for the reading that follows the editor's command.
		returned *screen.FileEdited
	}
	// bothVersionsKept says that a text which changed here and there is in the history, both ways.
	bothVersionsKept struct {
		data         []byte
		mine, theirs model.Post
	}
	fileConflictSettled struct {
		bothVersionsKept
		choice choice
	}
	editAgainWanted  struct{}
	fileAsBodyWanted struct{ data []byte }
	// fileTaken says that the text which took account of the file's data is in its slot.
	fileTaken struct {
		file *externalFile
		data []byte
		base history.Unsaved
	}
)

// Release implements screen.Releaser.
func (msg fileWritten) Release() { msg.file.Close() }

// handOver lets the author's own editor work on the post, as a file with front matter.
func (e *editor) handOver() screen.Cmd {
	if _, err := e.current(); err != nil {
		return e.refuseDate(err)
	}
	// A file that stays as it is won't be offered, so the text must be in its slot first.
	return e.autosave.Now(handOverReady{})
}

func (e *editor) updateExternal(msg tea.Msg) screen.Cmd {
	switch msg := msg.(type) {
	case handOverReady:
		return e.writeFile()
	case fileWritten:
		release := e.releaseFile()
		e.file = msg.file
		return screen.Batch(release, e.runEditor())
	case editAgainWanted:
		return e.runEditor()
	case screen.FileEdited:
		if msg.Path == e.file.Path {
			return e.readFile(&msg)
		}
	case fileDue:
		return e.readFile(nil)
	case fileRead:
		watch := e.file.watching.After(watchEvery, fileDue{})
		if msg.returned != nil {
			return screen.Batch(watch, e.editorReturned(msg))
		}
		return screen.Batch(watch, e.fileWatched(msg))
	case bothVersionsKept:
		return askWhichText(msg)
	case fileConflictSettled:
		return e.settleFileConflict(msg)
	case fileAsBodyWanted:
		e.body.SelectAll()
		e.body.Update(tea.PasteMsg{Content: string(msg.data)})
		return e.noteTaken(msg.data)
	case fileTaken:
		return screen.WriteLocal{What: notingTaken, Run: func() screen.Outcome {
			_ = msg.file.Taken(msg.data, msg.base) // at worst it is offered again
			return screen.Outcome{}
		}}
	}
	return nil
}

func (e *editor) writeFile() screen.Cmd {
	h := e.History
	file := &externalFile{sameAt: e.changes(), base: e.autosave.Text()}
	return screen.WriteLocal{What: "write the file for your editor", Run: func() screen.Outcome {
		handover, data, err := h.HandOver(file.base)
		if err != nil {
			return screen.Outcome{Err: err}
		}
		file.Handover = handover
		file.seen = data
		file.taken = data
		return screen.Outcome{Reply: fileWritten{file}}
	}}
}

func (e *editor) runEditor() screen.Cmd {
	e.file.watching.Cancel()
	e.file.started = time.Now()
	return screen.EditFile{Path: e.file.Path}
}

func (e *editor) readFile(returned *screen.FileEdited) screen.Cmd {
	path := e.file.Path
	return e.file.watching.ReadInBackground(func(context.Context) tea.Msg {
		data, err := os.ReadFile(path)
		return fileRead{data, err, returned}
	})
}

// editorReturned takes what was saved, whatever the editor's command says of itself.
func (e *editor) editorReturned(read fileRead) screen.Cmd {
	var cmd screen.Cmd
	switch {
	case read.err != nil:
	case !bytes.Equal(read.data, e.file.taken):
		var unreadable error
		cmd, unreadable = e.takeBack(read.data)
		if unreadable != nil {
			cmd = e.askAboutBrokenFile(read.data, unreadable)
		}
	case time.Since(e.file.started) < noWait:
		cmd = screen.Notify("Saves there show up here; $EDITOR may need --wait")
	}
	if err := errors.Join(read.returned.Err, read.err); err != nil {
		return screen.Batch(cmd, screen.Fail{Err: err})
	}
	return cmd
}

// fileWatched takes what is saved after the editor's command has returned.
func (e *editor) fileWatched(read fileRead) screen.Cmd {
	if read.err != nil || bytes.Equal(read.data, e.file.seen) { // an editor may remove a file in order to save it
		return nil
	}
	cmd, err := e.takeBack(read.data)
	if err != nil {
		const words = "what your editor saved can't be read: %w. Mend it there, in %s"
		return screen.Fail{Err: fmt.Errorf(words, err, e.file.Path)}
	}
	return cmd
}

// takeBack brings in the file's text, or returns why that can't be read.
func (e *editor) takeBack(data []byte) (screen.Cmd, error) {
	e.file.seen = data
	file, err := postfile.Parse(data, postfile.Dialect{})
	if err != nil {
		return nil, err
	}
	if file.Empty() {
		return screen.Notify("The file is empty, so the text stays as it was"), nil
	}
	edit, _ := e.current()
	theirs := file.Instead(edit.Post)
	if e.changes() == e.file.sameAt || theirs.SameText(edit.Post) {
		return e.takeFile(data, theirs), nil
	}
	return e.keepBothVersions(data, theirs), nil
}

func (e *editor) takeFile(data []byte, post model.Post) screen.Cmd {
	e.header.Focus = inBody
	e.replaceText(post)
	e.file.sameAt = e.changes()
	e.file.base = e.autosave.Text()
	return screen.Batch(screen.Notify("Taken from your editor"), e.noteTaken(data))
}

// keepBothVersions puts a text that has changed on both sides in the history, before the author chooses.
func (e *editor) keepBothVersions(data []byte, theirs model.Post) screen.Cmd {
	h, mine := e.History, e.autosave.Text()
	saved := mine
	saved.Edit.Post = theirs
	return screen.WriteLocal{What: "keep both versions", Run: func() screen.Outcome {
		if err := errors.Join(h.Discard(mine), h.Discard(saved)); err != nil {
			return screen.Outcome{Err: err}
		}
		return screen.Outcome{Reply: bothVersionsKept{data, mine.Edit.Post, theirs}}
	}}
}

func askWhichText(both bothVersionsKept) screen.Cmd {
	return screen.Open{To: screen.ToConflict{
		Mine: both.mine, MineName: "Typed here",
		Theirs: &both.theirs, TheirsName: "Saved in your editor",
		Answers: &screen.ConflictAnswers{
			Mine:   fileConflictSettled{both, keepMine},
			Theirs: fileConflictSettled{both, keepTheirs},
			Both:   fileConflictSettled{both, keepBoth},
		},
	}}
}

func (e *editor) settleFileConflict(msg fileConflictSettled) screen.Cmd {
	if !bytes.Equal(msg.data, e.file.seen) { // a later save has been settled, on a screen above this one
		return nil
	}
	switch msg.choice {
	case keepTheirs:
		return e.takeFile(msg.data, msg.theirs)
	case keepBoth:
		e.body.SetText(e.body.String() + "\n\n" + msg.theirs.Body)
		return screen.Batch(screen.Notify("Your editor's text follows the one typed here"), e.noteTaken(msg.data))
	}
	return e.noteTaken(msg.data)
}

// noteTaken records that the file's content has been dealt with, once the screen's text is safe.
func (e *editor) noteTaken(data []byte) screen.Cmd {
	e.file.taken = data
	return e.autosave.Now(fileTaken{e.file, data, e.file.base})
}

func (e *editor) askAboutBrokenFile(data []byte, cause error) screen.Cmd {
	return dialog.Ask(e.Env, "The file can't be read", fmt.Sprintf("%v\n\nIt is kept as %s.", cause, e.file.Path),
		dialog.Choice{Key: "e", Label: "edit it again", Answer: editAgainWanted{}},
		dialog.Choice{Key: "t", Label: "take it all as the body", Answer: fileAsBodyWanted{data}},
	)
}

// releaseFile stops following the file. What is saved there later is offered as unsaved text.
func (e *editor) releaseFile() screen.Cmd {
	file := e.file
	if file == nil {
		return nil
	}
	e.file = nil
	file.watching.Cancel()
	if file.sameAt == e.changes() { // the text may have been saved since, under a new revision
		file.base = e.autosave.Text()
	}
	return screen.WriteLocal{What: notingTaken, Run: func() screen.Outcome {
		_ = file.Taken(file.taken, file.base) // at worst it is offered again
		file.Close()
		return screen.Outcome{}
	}}
}
