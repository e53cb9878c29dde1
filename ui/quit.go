package ui

import (
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"billet/internal/history"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
)

// askToQuit closes screens until one wants a word first.
func (m *Model) askToQuit() {
	for len(m.stack) > 0 {
		front := m.front()
		if front.screen.Keys().AsksBeforeQuit {
			m.deliver(front, keys.Quit)
			return
		}
		m.close(front)
	}
}

// leaveIfDone ends the program when no screen and no write is left.
func (m *Model) leaveIfDone() {
	m.leaving = m.first == nil && len(m.stack) == 0
	if m.leaving && !m.isWriting() {
		m.out = append(m.out, tea.Quit)
	}
}

func (m *Model) isWriting() bool { return len(m.writes.pending)+len(m.localWrites.pending) > 0 }

// pressWhileLeaving lets the person stop waiting, but only once the screen has said what for.
func (m *Model) pressWhileLeaving(action *keys.Action) {
	if action == keys.Quit && m.status.spinning {
		m.writes.giveUp()
	}
}

// Waiting says which writes have yet to end, as in: delete “Tea”, and 2 more. It is empty if there are none.
func (m *Model) Waiting() string { return m.writes.describe() }

// Shutdown is to be called when the program has ended, in whatever way. It
// returns once every write has ended and unsaved text is on disk. Its error has
// the failures that the author hasn't dismissed, or why the first screen couldn't open.
func (m *Model) Shutdown() error {
	// Unless the author has quit, the terminal may be gone, and nobody sees the error.
	unseen := !m.leaving && m.env.History != nil
	m.leaving = true
	m.closeAll()
	m.releaseUnsaved()
	m.own.end()
	for m.isWriting() {
		m.localWrites.last().wait()
		m.writes.last().wait()
		m.endWrites()
	}
	failures := []error{m.aborted}
	for _, failed := range m.alerts.failedWrites {
		failures = append(failures, failed.described())
		if unseen {
			failures = append(failures, m.env.History.KeepFailure(failed.described()))
		}
	}
	return errors.Join(failures...)
}

type earlierFailuresRead struct{ failures []history.Failure }

// readEarlierFailures fetches what Shutdown has kept the last time.
func (m *Model) readEarlierFailures() screen.Cmd {
	h := m.env.History
	if h == nil {
		return nil
	}
	return screen.WriteLocal{What: "look for earlier failures", Run: func() screen.Outcome {
		failures, err := h.TakeFailures()
		return screen.Outcome{Err: err, Reply: earlierFailuresRead{failures}}
	}}
}

func (m *Model) showEarlierFailures(read earlierFailuresRead) {
	var texts []string
	for _, failure := range read.failures {
		texts = append(texts, "on "+text.Moment(failure.At)+", billet "+failure.Text)
	}
	if texts != nil {
		m.alerts.warning = errors.New(strings.Join(texts, "; "))
	}
}
