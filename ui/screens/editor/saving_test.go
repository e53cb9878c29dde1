package editor

import (
	"testing"

	"pgregory.net/rapid"
)

func TestSaving(t *testing.T) {
	save, publish := saveRequest{}, saveRequest{publish: true, then: closeEditor}
	quit := saveRequest{then: quitBillet}
	ask := saveStep{ask: true}
	for name, c := range map[string]struct {
		requests []saveRequest
		results  []saveResult
		dirty    bool
		step     saveStep
		// retry is what an answer to the question asks for again.
		retry saveRequest
	}{
		"a save stays": {requests: []saveRequest{save}, results: []saveResult{stored}},
		"a publish leaves": {
			requests: []saveRequest{publish}, results: []saveResult{stored}, step: saveStep{then: closeEditor},
		},
		"new text stays":  {requests: []saveRequest{publish}, results: []saveResult{stored}, dirty: true},
		"a failure stays": {requests: []saveRequest{quit}, results: []saveResult{failed}},
		"a later save stays": {
			requests: []saveRequest{save, publish, save}, results: []saveResult{stored, stored, stored},
		},
		"quitting includes closing": {
			requests: []saveRequest{quit, publish}, results: []saveResult{stored, stored},
			step: saveStep{then: quitBillet},
		},
		"a failed publish stays, though the save after it works": {
			requests: []saveRequest{publish, save}, results: []saveResult{failed, stored},
		},
		"a refusal asks": {requests: []saveRequest{quit}, results: []saveResult{refused}, step: ask, retry: quit},
		"refusals ask once, and keep the publish": {
			requests: []saveRequest{publish, save}, results: []saveResult{refused, refused}, step: ask, retry: saveRequest{publish: true},
		},
		"a publish that has happened isn't repeated with later text": {
			requests: []saveRequest{publish, save}, results: []saveResult{stored, refused},
			step: ask,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var s saving
			for i, r := range c.requests {
				if follows := s.request(r); follows != (i > 0) {
					t.Errorf("request %d: follows is %v", i, follows)
				}
			}
			var step saveStep
			for _, r := range c.results {
				if step != (saveStep{}) {
					t.Errorf("got %+v before the last result", step)
				}
				step = s.result(r, c.dirty)
			}
			if step != c.step {
				t.Errorf("got %+v, want %+v", step, c.step)
			}
			if step.ask {
				if retry := s.answer(); retry != c.retry {
					t.Errorf("got the retry %+v, want %+v", retry, c.retry)
				}
			}
			if s.state != idle {
				t.Errorf("it ends in state %d", s.state)
			}
		})
	}
}

func TestSavingIsSendingExactlyWhileAResultIsDue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s saving
		due := 0
		t.Repeat(map[string]func(*rapid.T){
			"request": func(t *rapid.T) {
				s.request(saveRequest{publish: rapid.Bool().Draw(t, "publish")})
				due++
			},
			"result": func(t *rapid.T) {
				if due == 0 {
					t.Skip()
				}
				s.result(rapid.SampledFrom([]saveResult{stored, failed, refused}).Draw(t, "result"), false)
				due--
			},
			"answer": func(*rapid.T) { s.answer() },
			"": func(t *rapid.T) {
				if (s.state == sending) != (due > 0) {
					t.Fatalf("state %d with %d results due", s.state, due)
				}
			},
		})
	})
}
