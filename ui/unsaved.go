package ui

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"billet/internal/history"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/widgets/dialog"
)

// unsaved is text to offer back.
type unsaved struct {
	history.Left
	// elsewhere says that it is for another store than the one in use.
	elsewhere bool
}

// offerUnsaved offers back the text that earlier editors left.
func (m *Model) offerUnsaved(quietly bool) {
	h, operator := m.env.History, m.env.Operator
	if h == nil {
		return
	}
	if operator != nil {
		operator = new(*operator) // the loop may change it meanwhile
	}
	screen.Run(&m.own, new(screen.Task), func(ctx context.Context) (texts []unsaved, _ error) {
		left, err := h.Left()
		for _, l := range left {
			// A visitor's history is of one blog alone.
			texts = append(texts, unsaved{l, operator != nil && !isForStoreInUse(ctx, operator, l.Unsaved)})
		}
		return texts, err
	}, func(texts []unsaved, err error) {
		if operator != nil && (operator.Store != m.env.Operator.Store || h != m.env.History) {
			m.release(texts) // they were sorted for the store before
			return
		}
		if len(texts) == 0 && !quietly {
			m.Notify("No text was left unsaved")
		}
		m.offer(texts)
		if err != nil {
			m.Fail(err)
		}
	})
}

func (m *Model) offer(texts []unsaved) {
	if len(texts) == 0 {
		return
	}
	h, first, rest := m.env.History, texts[0], texts[1:]
	restore := func(key, label string, do func(history.Left)) dialog.Choice {
		return dialog.Choice{Key: key, Label: label, Do: func() {
			m.release(rest)
			do(first.Left)
		}}
	}
	store, choices := m.env.Blog.Name(), []dialog.Choice{restore("r", "restore it", m.restore)}
	if first.elsewhere {
		store = storeName(m.env.Operator, first.Unsaved)
		choices = []dialog.Choice{
			restore("r", "switch stores and restore it", m.restoreThere),
			restore("h", "bring it to this store", m.bringHere),
		}
	}
	discard := dialog.Choice{Key: "x", Label: "discard", Do: func() {
		blog := m.env.Blog
		m.Finally(func() {
			if h.Discard(first.Unsaved) == nil {
				_ = first.Slot.Write(0, nil) // at worst it is offered again
			}
			first.Slot.Close()
			if post := first.Edit.Post; post.Rev == "" && first.Thread == nil && !first.elsewhere {
				_ = blog.Images().Discard(context.Background(), post.Head) // or billet check finds its images
			}
		})
		m.offer(rest)
	}}
	later := dialog.Choice{Label: "later", Do: func() {
		m.Finally(first.Slot.Close)
		m.offer(rest)
	}}
	title := "Unsaved text"
	if len(rest) > 0 {
		title += fmt.Sprintf(", and %d more", len(rest))
	}
	choices = append(choices, discard, later)
	m.releaseUnlessChosen(texts, choices)
	dialog.Ask(m.env, title, m.describe(first, store), choices...)
}

// releaseUnlessChosen gives texts up if the interface ends before any choice is
// made. A visitor's would otherwise stay locked for as long as the server runs.
func (m *Model) releaseUnlessChosen(texts []unsaved, choices []dialog.Choice) {
	var chosen atomic.Bool
	waiting := new(screen.Task)
	for i, choice := range choices {
		choices[i].Do = func() {
			chosen.Store(true)
			waiting.Cancel()
			choice.Do()
		}
	}
	screen.Load(&m.own, waiting, func(ctx context.Context) (bool, error) {
		<-ctx.Done()
		if !chosen.Load() {
			for _, u := range texts {
				u.Slot.Close()
			}
		}
		return true, nil
	}, func(bool) {})
}

func (m *Model) describe(u unsaved, store string) string {
	post, when := u.Edit.Post, text.Moment(u.At)
	words := fmt.Sprintf("“%s” was being written for %s on %s, and wasn't saved.", post.Name(), store, when)
	if u.Store == "" {
		words = fmt.Sprintf("“%s” was left in your editor on %s, for a store that isn't known.", post.Name(), when)
	}
	if u.elsewhere || u.Store == "" {
		words += " You are on " + m.env.Blog.Name() + "."
	}
	opening := strings.Join(strings.Fields(post.Body[:min(len(post.Body), 600)]), " ")
	return strings.TrimSpace(words+" "+u.Note) + "\n\n" + text.Truncate(opening, 130)
}

// release lets texts be offered again.
func (m *Model) release(texts []unsaved) {
	for _, u := range texts {
		m.Finally(u.Slot.Close)
	}
}

func (m *Model) restore(left history.Left) {
	if left.Thread != nil {
		m.Go(screen.ToThread{Thread: *left.Thread, Left: &left})
	} else {
		m.Go(screen.ToEditor{Left: &left})
	}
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
