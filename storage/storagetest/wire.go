package storagetest

import (
	"context"
	"errors"
	"sync"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// wire stands between a client and its real server, and can be cut at any
// write: before the server gets it, or before the reply comes back.
type wire struct {
	mu sync.Mutex
	// left counts down two for each write. At 0 the wire is cut.
	left  int
	armed bool
}

var errCut = errors.New("the wire is cut")

func (w *wire) cutAt(step int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.left, w.armed = step, true
}

// reconnect lets writes through again, and reports whether the wire was cut.
func (w *wire) reconnect() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.armed = false
	return w.left < 0
}

func (w *wire) step() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.left--
	if w.armed && w.left < 0 {
		return errCut
	}
	return nil
}

func over[R any](w *wire, write func() (R, error)) (result R, err error) {
	if err := w.step(); err != nil {
		return result, err
	}
	written, err := write()
	if err := w.step(); err != nil {
		return result, err
	}
	return written, err
}

func (w *wire) carry(write func() error) error {
	_, err := over(w, func() (bool, error) { return true, write() })
	return err
}

// tap returns the engine with the wire in each of its connections.
func (w *wire) tap(engine storage.Engine) storage.Engine {
	connect := engine.Connect
	engine.Connect = func(ctx context.Context, a storage.Address) (storage.Driver, error) {
		driver, err := connect(ctx, a)
		if stepwise, ok := driver.(*kit.Stepwise); ok {
			return &kit.Stepwise{Steps: wiredSteps{stepwise.Steps, w}}, err
		}
		if index, ok := driver.(storage.Indexer); ok {
			return struct {
				wiredDriver
				storage.Indexer
			}{wiredDriver{driver, w}, index}, err
		}
		return wiredDriver{driver, w}, err
	}
	return engine
}

type wiredDriver struct {
	storage.Driver
	w *wire
}

func (d wiredDriver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	return over(d.w, func() ([]bool, error) { return d.Driver.PutPosts(ctx, writes) })
}

func (d wiredDriver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	return over(d.w, func() ([]bool, error) { return d.Driver.PutRows(ctx, writes) })
}

type wiredSteps struct {
	kit.Steps
	w *wire
}

func (d wiredSteps) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	return over(d.w, func() ([]bool, error) { return d.Steps.PutRows(ctx, writes) })
}

func (d wiredSteps) SwapRecord(ctx context.Context, slug string, old int64, r kit.Record) (bool, error) {
	return over(d.w, func() (bool, error) { return d.Steps.SwapRecord(ctx, slug, old, r) })
}

func (d wiredSteps) AddToLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	return d.inHalves(lists, func(half []model.List) error { return d.Steps.AddToLists(ctx, head, half, timestamp) })
}

func (d wiredSteps) RemoveFromLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	return d.inHalves(lists, func(half []model.List) error {
		return d.Steps.RemoveFromLists(ctx, head, half, timestamp)
	})
}

// inHalves lets the wire be cut between one list and another.
func (d wiredSteps) inHalves(lists []model.List, write func([]model.List) error) error {
	for _, half := range [][]model.List{lists[:len(lists)/2], lists[len(lists)/2:]} {
		if len(half) > 0 {
			if err := d.w.carry(func() error { return write(half) }); err != nil {
				return err
			}
		}
	}
	return nil
}
