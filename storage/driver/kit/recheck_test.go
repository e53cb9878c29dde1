package kit

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAPassIsRememberedAndOnlyForItsServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r Recheck
		failure := errors.New("failure")
		for i, step := range []struct {
			wait         time.Duration
			server       string
			answer, want error
		}{
			{0, "a", failure, failure},
			{0, "a", nil, nil},
			{time.Second - 1, "a", failure, nil},
			{0, "b", failure, failure},
			{1, "a", failure, failure},
			{0, "a", nil, nil},
		} {
			time.Sleep(step.wait)
			if err := r.Do(step.server, time.Second, func() error { return step.answer }); !errors.Is(err, step.want) {
				t.Errorf("step %d: got %v, want %v", i, err, step.want)
			}
		}
	})
}
