package migrate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/change"
)

// A move writes these states, in this order, each on the condition of the one before:
//
//	FROM leaving, TO receiving, FROM paused, FROM moved, TO open
//
// TO takes no writes until FROM takes none, so the two are never both writable.
// A pause whose mover has died is ended by the first writer that waits too long.
type move struct {
	from, to     *storage.Store
	onlyCounters bool
	// back says that the counters return from TO to FROM, the blog's own store.
	// FROM's gate shuts all the same, and TO's state stays as it is.
	back  bool
	tally tally
	// state is FROM's, as this move last wrote it.
	state storage.Item[storage.State]

	// bin takes what TO had before, and files has the posts of its files.
	bin      change.Bin
	files    fileOwners
	postRevs map[string]model.Revision
	rowRevs  map[storage.RowKey]model.Revision
}

// Moved is how a move went.
type Moved struct {
	Posts int `json:"posts"`
	// Paused is how long writes had to wait.
	Paused time.Duration `json:"paused_ns"`
	// Already says that an earlier run had switched over.
	Already bool `json:"already,omitempty"`
}

func (m *move) run(ctx context.Context, o outlook) (result Moved, err error) {
	done := o.done
	if !done {
		err = m.begin(ctx, o)
	}
	for first := true; !done && err == nil; first = false {
		if err = m.catchUp(ctx, first); err == nil {
			start := time.Now()
			done, err = m.switchOver(ctx)
			result.Paused = time.Since(start)
		}
	}
	if err == nil {
		err = m.openTarget(ctx)
	}
	result.Posts, result.Already = len(m.postRevs), o.done
	return result, err
}

// begin marks both stores.
func (m *move) begin(ctx context.Context, o outlook) error {
	source := m.state.Value
	if !o.resumed {
		source.Move = model.NewID()
	}
	source.Phase, source.Peer, source.OnlyCounters = storage.Leaving, m.to.Address.PublicURL(), m.onlyCounters
	if err := m.setState(ctx, source); err != nil || m.back {
		return err
	}
	if !o.resumed {
		if err := m.markTarget(ctx, o); err != nil {
			return err
		}
	}
	if m.onlyCounters {
		return nil
	}
	identity, err := m.from.EnsureIdentity(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(identity.Former, m.from.Address.Is) {
		identity.Former = append(identity.Former, m.from.Address.PublicURL())
	}
	return m.to.SetIdentity(ctx, identity)
}

func (m *move) markTarget(ctx context.Context, o outlook) error {
	receiving := storage.State{
		Phase: storage.Receiving, Move: m.state.Value.Move, Peer: m.from.Address.PublicURL(),
		OnlyCounters: m.onlyCounters, WasEmpty: o.empty,
	}
	if o.target.Value.Phase != "" {
		receiving.Before = &o.target.Value
	}
	_, applied, err := m.to.SetState(ctx, o.target, receiving)
	if applied || err != nil {
		return err
	}
	// TO's state has just changed, and most likely because it is FROM's.
	undone := m.setState(ctx, storage.State{Counters: m.state.Value.Counters})
	return errors.Join(refuse(m.to, "it is the store to move from, or part of another move", "choose another"), undone)
}

var errOvertaken = errors.New("overtaken")

// setState writes FROM's state, unless someone else has since this move did.
func (m *move) setState(ctx context.Context, next storage.State) error {
	state, applied, err := m.from.SetState(ctx, m.state, next)
	if applied {
		m.state = state
	} else if err == nil {
		err = fmt.Errorf("%w: %w", errOvertaken, refuse(m.from, "the move was called off, or is being run elsewhere", "run it again to go on"))
	}
	return err
}

// catchUp copies until little is left, and the first time also verifies.
func (m *move) catchUp(ctx context.Context, first bool) (err error) {
	if first && !m.onlyCounters {
		_ = m.to.Recover(ctx) // an earlier run may have died halfway through a write
		if m.postRevs, err = posts.revisions(ctx, m.to); err == nil {
			m.rowRevs, err = rows.revisions(ctx, m.to)
		}
	}
	phase := "Copying"
	for round, before := 0, math.MaxInt; err == nil && round < 10; round++ {
		var n int
		// Once a round is no smaller than the last, more of them won't help.
		if n, err = m.round(ctx, phase); n < 50 || n >= before {
			break
		}
		phase, before = "Catching up", n
	}
	if !first || m.onlyCounters || err != nil {
		return err
	}
	// Every post and row was read back as it was written. That leaves the lists.
	err = blog.NewAdmin(m.to).RepairLists(ctx, func(p storage.Progress) { m.tally.report.At("Verifying", p.Done, p.Total) })
	for round := 0; round < 2 && err == nil; round++ {
		_, err = m.round(ctx, "Catching up")
	}
	return err
}

// round copies what has changed, and returns how much that was.
func (m *move) round(ctx context.Context, phase string) (n int, err error) {
	if !m.onlyCounters {
		var more int
		if n, err = posts.follow(ctx, m, phase, m.postRevs); err == nil {
			more, err = rows.follow(ctx, m, phase, m.rowRevs)
		}
		if n += more; err != nil {
			return n, err
		}
		// From here on TO has only what came from FROM.
		m.bin = change.NoTrash.NewBin(m.to, "")
	}
	var source, target storage.Counters = m.from.Driver, m.to.OwnCounters()
	if m.back {
		source, target = m.to.OwnCounters(), m.from.OwnCounters()
	}
	gaps, _, err := counterGaps(ctx, source, target)
	if err != nil {
		return n, err
	}
	return n, closeGaps(ctx, target, gaps)
}

func (s shape[K, V]) revisions(ctx context.Context, store *storage.Store) (map[K]model.Revision, error) {
	revs := map[K]model.Revision{}
	return revs, s.walk(ctx, store, func(versions []storage.Version[K]) error {
		for _, v := range versions {
			revs[v.Key] = v.Rev
		}
		return nil
	})
}

// follow copies the keys whose revisions in FROM aren't those that TO is known to have.
func (s shape[K, V]) follow(ctx context.Context, m *move, phase string, known map[K]model.Revision) (int, error) {
	now, err := s.revisions(ctx, m.from)
	if err != nil {
		return 0, err
	}
	for key := range known {
		if _, ok := now[key]; !ok {
			now[key] = ""
		}
	}
	maps.DeleteFunc(now, func(key K, rev model.Revision) bool { return known[key] == rev })
	m.tally.start(phase+" "+s.name+"s", len(now))
	return len(now), s.inBatches(ctx, m.from, feedOf(slices.Collect(maps.Keys(now))), func(ctx context.Context, b batch[K, V]) error {
		r, err := s.sync(ctx, b, target[K]{Store: m.to, bin: m.bin, files: m.files})
		m.tally.add(len(b.keys), func() {
			for _, key := range b.keys {
				delete(known, key)
			}
			for _, v := range r.held {
				known[v.Key] = v.Rev
			}
		})
		return err
	})
}

// switchOver pauses writes, copies the rest and gives FROM up. It isn't done if
// a writer has ended the pause meanwhile.
func (m *move) switchOver(ctx context.Context) (done bool, err error) {
	state := m.state.Value
	state.Phase = storage.Paused
	if err := m.setState(ctx, state); err != nil {
		return false, err
	}
	if err = m.whilePaused(ctx, state); err == nil {
		if err = m.setState(ctx, m.finalState()); err == nil {
			return true, nil
		}
	}
	// Nobody need wait for a pause that has come to nothing.
	lasting := context.WithoutCancel(ctx)
	now, readErr := m.from.State(lasting)
	if readErr != nil || now.Value.Move != state.Move {
		return false, err
	}
	if m.state, state.Phase = now, storage.Leaving; now.Value.Phase == storage.Paused {
		_ = m.setState(lasting, state)
	} else if now.Value.Phase == storage.Leaving && errors.Is(err, errOvertaken) {
		return false, nil
	}
	return false, err
}

// finalState is FROM's once it is switched over.
func (m *move) finalState() storage.State {
	state := m.state.Value
	switch {
	case m.back:
		return storage.State{}
	case m.onlyCounters:
		return storage.State{Move: state.Move, Counters: state.Peer}
	}
	state.Phase = storage.Moved
	return state
}

func (m *move) whilePaused(ctx context.Context, paused storage.State) error {
	work := make(chan error, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		m.tally.start("Pausing writes", 0)
		select {
		case <-time.After(storage.StateAge + storage.WriteTime + 200*time.Millisecond):
		case <-ctx.Done():
		}
		err := m.from.Recover(ctx)
		// A server may apply a write that its client has given up on, so only a
		// round that finds nothing is the last.
		for n := 1; n > 0 && err == nil; {
			n, err = m.round(ctx, "Copying the last")
		}
		work <- err
	}()
	for {
		select {
		case err := <-work:
			return err
		case <-time.After(storage.PauseTimeout / 4): // a new revision shows the writers that the move is alive
			if err := m.setState(ctx, paused); err != nil {
				cancel()
				<-work
				return err
			}
		}
	}
}

func (m *move) openTarget(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // stopping here would leave both stores locked
	target, err := m.to.State(ctx)
	if err != nil || target.Value.Phase != storage.Receiving || target.Value.Move != m.state.Value.Move {
		return err
	}
	var open storage.State
	if m.onlyCounters {
		open = storage.State{Phase: storage.Holding, Peer: target.Value.Peer}
	}
	_, _, err = m.to.SetState(ctx, target, open)
	return err
}
