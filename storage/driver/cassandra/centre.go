package cassandra

import (
	"fmt"
	"sync/atomic"

	"github.com/gocql/gocql"

	"billet/storage"
)

// centreFilter keeps to the nodes of one data centre, or takes all if it has no name.
type centreFilter struct {
	name  string
	found atomic.Bool
	// other is a data centre that it has turned down.
	other atomic.Pointer[string]
}

func (f *centreFilter) Accept(node *gocql.HostInfo) bool {
	if centre := node.DataCenter(); f.name != "" && centre != f.name {
		f.other.Store(&centre)
		return false
	}
	f.found.Store(true)
	return true
}

// refusal explains a failure to connect, if the filter was its cause.
func (f *centreFilter) refusal() error {
	other := f.other.Load()
	if other == nil || f.found.Load() {
		return nil
	}
	reason := fmt.Errorf("none of the URL's hosts answers in the data centre %q, only in %q", f.name, *other)
	return storage.Refusal(storage.ErrInvalid, reason)
}
