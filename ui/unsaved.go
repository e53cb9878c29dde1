package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/ui/screen"
	"billet/ui/screens/unsaved"
	"billet/ui/widgets/posts"
)

// unsavedSearch looks for text that earlier editors left. It needs no screen
// until some is found, so at the start it takes no key from the first one.
type unsavedSearch struct {
	// claimed are locked by this program, and wait to be offered.
	claimed []history.Left
	sorting screen.Task
}

type (
	unsavedClaimed struct {
		history *history.History
		left    []history.Left
		err     error
		// asked says that the author wants an answer even if there is nothing.
		asked bool
	}
	unsavedSorted struct{ texts []unsaved.Text }
)

// claimUnsaved goes through the local queue, after whatever an editor that has just closed is leaving.
func (m *Model) claimUnsaved(asked bool) screen.Cmd {
	h := m.env.History
	if h == nil {
		return nil
	}
	return screen.WriteLocal{What: "look for unsaved text", Run: func() screen.Outcome {
		left, err := h.Left()
		return screen.Outcome{Reply: unsavedClaimed{h, left, err, asked}}
	}}
}

func (m *Model) sortUnsaved(found unsavedClaimed) screen.Cmd {
	if m.leaving || found.history != m.env.History {
		return releaseAll(found.left)
	}
	var failure screen.Cmd
	if found.err != nil {
		failure = screen.Fail{Err: found.err}
	}
	m.unsaved.claimed = append(m.unsaved.claimed, found.left...)
	if len(m.unsaved.claimed) == 0 {
		if found.asked {
			return screen.Batch(screen.Notify("No text was left unsaved"), failure)
		}
		return failure
	}
	left, operator := m.unsaved.claimed, m.env.Operator
	if operator != nil {
		operator = new(*operator) // the loop may change it meanwhile
	}
	sort := m.unsaved.sorting.Read(func(ctx context.Context) tea.Msg {
		return unsavedSorted{unsaved.Sort(ctx, operator, left)}
	})
	return screen.Batch(sort, failure)
}

func (m *Model) offerUnsaved(sorted unsavedSorted) screen.Cmd {
	if m.leaving {
		return nil
	}
	m.unsaved.claimed = nil
	return screen.Push{Screen: unsaved.New(m.env, sorted.texts)}
}

// releaseUnsaved gives up the texts that haven't been offered yet.
func (m *Model) releaseUnsaved() {
	m.unsaved.sorting.Cancel()
	m.carryOut(m.own, releaseAll(m.unsaved.claimed))
	m.unsaved.claimed = nil
}

func releaseAll(texts []history.Left) screen.Cmd {
	var cmds screen.Cmds
	for _, left := range texts {
		cmds = append(cmds, posts.ReleaseSlot(left.Slot))
	}
	return cmds
}
