package compare

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// leases name the scratch blogs on a server. They stand in the store's real
// blog, where a later run can find them. Owner: none. Key: the scratch blog's name.
const leases = storage.Table[lease](storage.Scratches)

type lease struct {
	Host    string    `json:"host"`
	Process int       `json:"process"`
	Renewed time.Time `json:"renewed"`
}

const (
	scratchPrefix = "scratch-"
	renewEvery    = 20 * time.Second
	// staleAfter leaves room for clocks that disagree.
	staleAfter = 10 * time.Minute
)

func newLease() lease {
	host, _ := os.Hostname()
	return lease{host, os.Getpid(), time.Now()}
}

func (l lease) abandoned() bool {
	if l.Host == newLease().Host {
		process, err := os.FindProcess(l.Process)
		if err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
			return true
		}
	}
	return time.Since(l.Renewed) > staleAfter
}

// scratch is a blog that exists for one run.
type scratch struct {
	*storage.Store
	engines storage.Engines
	parent  *storage.Store
	stop    context.CancelFunc
	stopped chan struct{}
}

// sibling dials another blog in the same database.
func sibling(engines storage.Engines, parent *storage.Store, name string) (*storage.Store, error) {
	address := parent.Address
	address.Blog = name
	return engines.Dial(parent.Name, address.URL(), blog.Recover)
}

// openScratch clears what dead runs have left beside a blog, and makes a scratch blog there.
func openScratch(ctx context.Context, engines storage.Engines, parent *storage.Store) (*scratch, error) {
	ctx = storage.IgnoreMove(ctx) // a lease is no part of the blog, and may be written while that moves
	left, err := leases.All(ctx, parent.Driver, "")
	if err != nil {
		return nil, err
	}
	for _, item := range left {
		if !item.Value.abandoned() {
			continue
		}
		if err := clearScratch(ctx, engines, parent, item.Key); err != nil {
			return nil, err
		}
	}
	name := scratchPrefix + model.NewID()
	store, err := sibling(engines, parent, name)
	if err != nil {
		return nil, err
	}
	held, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &scratch{store, engines, parent, stop, make(chan struct{})}
	err = s.renew(held)
	go func() {
		defer close(s.stopped)
		for {
			select {
			case <-held.Done():
				return
			case <-time.After(renewEvery):
				_ = s.renew(held) // there are many more tries before it is stale
			}
		}
	}()
	return s, err
}

func (s *scratch) renew(ctx context.Context) error {
	item, err := leases.Get(ctx, s.parent.Driver, "", s.Address.Blog)
	if err != nil {
		return err
	}
	_, err = storage.PutRow(ctx, s.parent.Driver, item.Put(newLease()))
	return err
}

// remove takes the scratch blog away, also after a cancel.
func (s *scratch) remove(ctx context.Context) error {
	s.stop()
	<-s.stopped
	_ = s.Close()
	return clearScratch(storage.IgnoreMove(context.WithoutCancel(ctx)), s.engines, s.parent, s.Address.Blog)
}

func clearScratch(ctx context.Context, engines storage.Engines, parent *storage.Store, name string) error {
	// Only a name of the kind that openScratch makes is ever dropped, whatever a lease says.
	id, ok := strings.CutPrefix(name, scratchPrefix)
	if ok && len(id) == len(model.NewID()) && name != parent.Address.Blog {
		store, err := sibling(engines, parent, name)
		if err != nil {
			return err
		}
		if err := errors.Join(store.Driver.Drop(ctx), store.Close()); err != nil {
			return err
		}
	}
	item, err := leases.Get(ctx, parent.Driver, "", name)
	if err != nil || !item.Exists() {
		return err
	}
	_, err = storage.PutRow(ctx, parent.Driver, item.Delete())
	return err
}
