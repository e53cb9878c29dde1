package ui

import (
	"cmp"
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"billet/ui/screen"
)

// alerts is what the root has to tell the person.
type alerts struct {
	// notice lasts until the next key.
	notice string
	// failure lasts until it is dismissed, or there is a notice.
	failure error
	// failedWrites are shown one at a time. Each lasts until it is dismissed, or a retry succeeds.
	failedWrites []failedWrite
	// warning lasts until it is dismissed.
	warning error

	warnings chan error
	awaiting screen.Task
}

func (a *alerts) notify(notice string) {
	a.notice = notice
	a.failure = nil
}

func (a *alerts) fail(err error) {
	a.notice = ""
	a.failure = err
}

// failWrite adds a failure, in place of that of an earlier attempt which this one has repeated.
func (a *alerts) failWrite(number int, failed failedWrite) {
	a.notice = ""
	a.retried(failed.subject, number)
	a.failedWrites = append(a.failedWrites, failed)
}

// retried drops the failures that the write with a number was made in answer to.
func (a *alerts) retried(subject string, number int) {
	a.failedWrites = slices.DeleteFunc(a.failedWrites, func(failed failedWrite) bool {
		return failed.subject == subject && failed.lastAdded < number
	})
}

// shown returns the error that the banner has, or nil.
func (a *alerts) shown() error {
	if len(a.failedWrites) == 0 {
		return cmp.Or(a.failure, a.warning)
	}
	first := a.failedWrites[0]
	if first.elsewhere || len(a.failedWrites) > 1 {
		return first.described()
	}
	return first.err
}

func (a *alerts) dismiss() {
	a.failure = nil
	if len(a.failedWrites) > 0 {
		a.failedWrites = a.failedWrites[1:]
	} else {
		a.warning = nil
	}
}

type warned struct{ err error }

// warn can be called from any goroutine.
func (a *alerts) warn(err error) {
	select {
	case a.warnings <- err:
	default:
	}
}

func (a *alerts) awaitWarning() screen.Cmd {
	warnings := a.warnings
	return a.awaiting.ReadInBackground(func(ctx context.Context) tea.Msg {
		select {
		case err := <-warnings:
			return warned{err}
		case <-ctx.Done():
			return nil
		}
	})
}
