package storage

import (
	"errors"
	"fmt"

	"billet/model"
)

// The kinds of failure. Test for them with errors.Is.
var (
	ErrNotFound    = errors.New("not found")
	ErrExists      = errors.New("exists")
	ErrConflict    = errors.New("conflict")
	ErrUnavailable = errors.New("unavailable")
	ErrDenied      = errors.New("denied")
	ErrInvalid     = errors.New("invalid")
	// ErrNoBlog is a store that answers, but doesn't hold the blog.
	ErrNoBlog = errors.New("no blog")
	// ErrEvicts is a server that may drop what it holds.
	ErrEvicts = fmt.Errorf("%w: evicts", ErrDenied)
	// ErrLeftBehind is a store whose blog has moved to one that can't be reached.
	ErrLeftBehind = fmt.Errorf("%w: left behind", ErrUnavailable)
)

// Error says which store failed, why, and what to do next.
type Error struct {
	Kind                error
	Store, Reason, Next string

	// FreeSlug is on offer when a slug is taken.
	FreeSlug string
	// Theirs is the version that won a conflict; nil if the post was deleted.
	Theirs *model.Post
}

func (e *Error) Error() string { return e.Store + ": " + e.Reason + "; " + e.Next }

func (e *Error) Unwrap() error { return e.Kind }

// Fail returns an error of some kind that names the store, with the next step to take.
func (s *Store) Fail(kind error, next, format string, args ...any) *Error {
	return &Error{Kind: kind, Store: s.Current().Name, Reason: fmt.Sprintf(format, args...), Next: next}
}

// Invalid returns the error for input that the store refuses.
func (s *Store) Invalid(reason error) *Error {
	return s.Fail(ErrInvalid, "change that and try again", "%v", reason)
}

// Refusal is how a driver reports an error of the kind ErrDenied or ErrInvalid.
func Refusal(kind, cause error) error {
	next := "check the store's address"
	if errors.Is(kind, ErrDenied) {
		next = "check the store's credentials and their rights"
	}
	return &Error{Kind: kind, Reason: cause.Error(), Next: next}
}
