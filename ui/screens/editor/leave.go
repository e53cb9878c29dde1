package editor

import (
	"billet/ui/screen"
	"billet/ui/widgets/dialog"
	"billet/ui/widgets/posts"
)

type (
	// keepWanted and discardWanted are answers about unsaved text.
	keepWanted    struct{ then exit }
	discardWanted struct{ then exit }
	// textKept says that the text is in its slot.
	textKept struct{ then exit }
)

func (x exit) cmd() screen.Cmd {
	switch x {
	case closeEditor:
		return screen.Close{}
	case quitBillet:
		return screen.Quit{}
	}
	return nil
}

// leave asks first about any text that isn't saved.
func (e *editor) leave(then exit) screen.Cmd {
	if !e.differs() {
		e.savedChanges = e.changes()
		return then.cmd()
	}
	const words = "Saving makes nothing public. " +
		"Text that you keep for later stays on this machine, and is offered at the next start."
	return dialog.Ask(e.Env, "Unsaved text", words,
		dialog.Choice{Key: "s", Label: "save", Answer: saveWanted{saveRequest{then: then}}},
		dialog.Choice{Key: "k", Label: "keep for later", Answer: keepWanted{then}},
		dialog.Choice{Key: "d", Label: "discard", Answer: discardWanted{then}},
		dialog.Choice{Label: "go on writing", Answer: dialog.Cancelled{}},
	)
}

// discard drops the text, but for a copy in the history.
func (e *editor) discard(then exit) screen.Cmd {
	h, text := e.History, e.autosave.Text()
	e.baseUnsaved = false
	e.savedChanges = e.changes()
	keep := screen.WriteLocal{What: "keep a copy of what you discarded", Run: func() screen.Outcome {
		return screen.Outcome{Err: h.Discard(text)}
	}}
	return screen.Batch(keep, then.cmd())
}

func (e *editor) confirmDelete() screen.Cmd {
	head := e.base.Post.Head
	if head.Rev == "" {
		return e.leave(closeEditor)
	}
	head.Slug = e.base.Slug
	return posts.ConfirmDelete(e.Env, head)
}

func (e *editor) leaveDeleted() screen.Cmd {
	if e.differs() {
		return e.discard(closeEditor)
	}
	return e.leave(closeEditor)
}
