package kit

import (
	"sync/atomic"
	"time"
)

// Recheck remembers for a while that a server has passed a check, so that not every write has to ask.
// A failure isn't remembered: a server that has been mended serves at once.
type Recheck struct{ last atomic.Pointer[pass] }

type pass struct {
	server string
	asked  time.Time
}

// Do runs check, unless this server has passed it within age.
func (r *Recheck) Do(server string, age time.Duration, check func() error) error {
	last := r.last.Load()
	if last != nil && last.server == server && time.Since(last.asked) < age {
		return nil
	}
	asked := time.Now()
	if err := check(); err != nil {
		return err
	}
	r.last.Store(&pass{server, asked})
	return nil
}
