package editor

// saving is the state machine of an editor's saves. It does no I/O: save.go
// feeds it events, and does the steps that it returns.
//
//	idle ──request──▶ sending ──last result: stored or failed──▶ idle
//	                  │ ▲  ╰──request, or an earlier result──▶ sending
//	   last result:   ▼ │ answer, and then request
//	   refused       asking
//
// Each request joins the root's queue at once, even while another is on its
// way. Their results come in the same order.
type saving struct {
	state saveState
	// pending are the requests that have no result yet, oldest first.
	pending []saveRequest
	// then is the furthest that any request has asked to go, since the last that asked to stay.
	then exit
	// retry is what the refused requests have asked for, taken together.
	retry saveRequest
}

type saveState int

const (
	idle saveState = iota
	sending
	// asking waits for the author to settle why the store has refused.
	asking
)

// saveRequest is what the author has asked for.
type saveRequest struct {
	publish bool
	// overwrite replaces what is stored, whichever version that is.
	overwrite bool
	// freeSlug has the store find a slug like the one typed, if that is taken.
	freeSlug bool
	then     exit
}

// exit is where the author goes once the text is safe. A greater one includes the lesser.
type exit int

const (
	stay exit = iota
	closeEditor
	quitBillet
)

// saveResult is how one save has ended.
type saveResult int

const (
	stored saveResult = iota
	// failed is an error that is only to be shown.
	failed
	// refused is a conflict or a taken slug, which the author can settle.
	refused
)

// saveStep is what the editor does after a result.
type saveStep struct {
	ask  bool
	then exit
}

// request notes a save, and reports whether it follows one that has no result yet.
func (s *saving) request(r saveRequest) (follows bool) {
	follows = s.state == sending
	if !follows {
		*s = saving{state: sending}
	}
	s.pending = append(s.pending, r)
	if r.then == stay { // whoever saves again is still writing
		s.then = stay
	}
	s.then = max(s.then, r.then)
	return follows
}

// result notes how the oldest pending save has ended. dirty says that the editor has text which no save has stored.
func (s *saving) result(r saveResult, dirty bool) saveStep {
	request := s.pending[0]
	s.pending = s.pending[1:]
	switch r {
	case failed:
		s.then = stay // the author stays, to try again
	case refused:
		s.retry.publish = s.retry.publish || request.publish
		s.retry.overwrite = s.retry.overwrite || request.overwrite
	}
	if len(s.pending) > 0 {
		return saveStep{}
	}
	if r == refused {
		s.state = asking
		return saveStep{ask: true}
	}
	s.state = idle
	if dirty {
		return saveStep{}
	}
	return saveStep{then: s.then}
}

// answer ends the question, and returns what the refused requests had asked for.
func (s *saving) answer() saveRequest {
	if s.state == asking {
		s.state = idle
	}
	s.retry.then = s.then
	return s.retry
}
