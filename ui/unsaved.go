package ui

import (
	"context"
	"fmt"
	"strings"

	"billet/internal/history"
	"billet/ui/dialog"
	"billet/ui/screen"
	"billet/ui/text"
)

// offerUnsaved offers back the text that earlier editors left.
func (m *Model) offerUnsaved(quietly bool) {
	h := m.env.History
	if h == nil {
		return
	}
	screen.Run(&m.own, new(screen.Task), func(context.Context) ([]history.Left, error) { return h.Left() }, func(left []history.Left, err error) {
		if len(left) == 0 && !quietly {
			m.Notify("No text was left unsaved")
		}
		if m.offer(left); err != nil {
			m.Fail(err)
		}
	})
}

func (m *Model) offer(left []history.Left) {
	if len(left) == 0 {
		return
	}
	h, first, post := m.env.History, left[0], left[0].Edit.Post
	release := func(left []history.Left) {
		for _, l := range left {
			m.Finally(l.Slot.Close)
		}
	}
	opening := text.Truncate(strings.Join(strings.Fields(post.Body[:min(len(post.Body), 600)]), " "), 130)
	words := fmt.Sprintf("“%s” was being written for %s on %s, and wasn't saved.\n\n%s", post.Name(), first.Store, text.Moment(first.At), opening)
	title := "Unsaved text"
	if len(left) > 1 {
		title += fmt.Sprintf(", and %d more", len(left)-1)
	}
	dialog.Ask(m.env, title, words,
		dialog.Choice{Key: "r", Label: "restore it", Do: func() {
			release(left[1:])
			if first.Thread != nil {
				m.Go(screen.ToThread{Thread: *first.Thread, Left: &first})
			} else {
				m.Go(screen.ToEditor{Left: &first})
			}
		}},
		dialog.Choice{Key: "x", Label: "discard", Do: func() {
			m.Finally(func() {
				if h.Discard(first.Unsaved) == nil {
					_ = first.Slot.Write(0, nil) // at worst it is offered again
				}
				first.Slot.Close()
			})
			m.offer(left[1:])
		}},
		dialog.Choice{Label: "later", Do: func() {
			release(left[:1])
			m.offer(left[1:])
		}},
	)
}

// warn shows an error from any goroutine.
func (m *Model) warn(err error) {
	select {
	case m.warnings <- err:
	default:
	}
}

func (m *Model) watchWarnings() {
	screen.Load(&m.own, new(screen.Task), func(ctx context.Context) (warning, _ error) {
		select {
		case warning = <-m.warnings:
		case <-ctx.Done():
		}
		return warning, nil
	}, func(warning error) {
		m.warning = warning
		m.watchWarnings()
	})
}
