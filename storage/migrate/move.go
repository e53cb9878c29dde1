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
	tally        tally
	// state is FROM's, as this move last wrote it.
	state storage.Item[storage.State]

	postRevs map[string]model.Revision
	rowRevs  map[storage.RowKey]model.Revision
}

// Moved is how a move went.
type Moved struct {
	Posts int `json:"posts"`
	// Paused is how long writes had to wait.
	Paused time.Duration `json:"paused_ns"`
}

// Move moves a blog, or only its counters, while others go on using it. After
// an interruption, running it again goes on from where it was.
func Move(ctx context.Context, from, to *storage.Store, onlyCounters bool, report storage.Report) (Moved, error) {
	ctx = storage.Exempt(ctx)
	m := &move{from: from, to: to, onlyCounters: onlyCounters, tally: tally{report: report}}
	m.tally.start("Looking at both stores", 0)
	done, err := m.begin(ctx)
	var paused time.Duration
	for first := true; !done && err == nil; first = false {
		if err = m.catchUp(ctx, first); err == nil {
			start := time.Now()
			done, err = m.switchOver(ctx)
			paused = time.Since(start)
		}
	}
	if err == nil {
		err = m.openTarget(ctx)
	}
	return Moved{len(m.postRevs), paused}, err
}

func refuse(store *storage.Store, reason, next string) error {
	return &storage.Error{Kind: storage.ErrInvalid, Store: store.Name, Reason: reason, Next: next}
}

// begin marks both stores, and reports whether FROM has been given up already.
func (m *move) begin(ctx context.Context) (done bool, err error) {
	if m.state, err = m.from.State(ctx); err != nil {
		return false, err
	}
	target, err := m.to.State(ctx)
	if err != nil {
		return false, err
	}
	source, peer := m.state.Value, m.to.Address.String()
	resumed := target.Value.Phase == storage.Receiving && target.Value.Move == source.Move && target.Value.OnlyCounters == m.onlyCounters
	switch {
	case resumed && (source.Phase == storage.Moved || source.Phase == ""), source.Phase == storage.Moved && source.Peer == peer, m.onlyCounters && source.Counters == peer:
		return true, nil
	case source.Phase == storage.Moved:
		return false, refuse(m.from, "the blog has moved to "+source.Peer, "move it on from there")
	case source.Phase != "" && (source.Peer != peer || source.OnlyCounters != m.onlyCounters):
		return false, refuse(m.from, "it is part of another move, with "+source.Peer, "finish that, or call it off with --cancel")
	case !resumed:
		if target.Value, err = m.vet(ctx, target.Value); err != nil {
			return false, err
		}
		source.Move = model.NewID()
	}
	source.Phase, source.Peer, source.OnlyCounters = storage.Leaving, peer, m.onlyCounters
	if err := m.setState(ctx, source); err != nil || resumed {
		return false, err
	}
	target.Value.Move = source.Move
	if _, applied, err := m.to.SetState(ctx, target, target.Value); applied || err != nil {
		return false, err
	}
	// TO's state has just changed, and most likely because it is FROM's.
	undone := m.setState(ctx, storage.State{Counters: source.Counters})
	return false, errors.Join(refuse(m.to, "it is the store to move from, or part of another move", "choose another"), undone)
}

// vet refuses a target that would lose data, and returns the state that it is to get.
func (m *move) vet(ctx context.Context, state storage.State) (storage.State, error) {
	info, err := m.to.Driver.Describe(ctx)
	if err != nil {
		return state, err
	}
	if info.Volatile {
		return state, refuse(m.to, "it keeps nothing on disk", "turn its persistence on, or choose another store")
	}
	empty, err := Empty(ctx, m.to)
	foreign := state.Phase != "" || state.Counters != "" || !empty && m.onlyCounters
	if !empty && !foreign && err == nil { // an earlier copy of this blog will do
		err = Diff(ctx, m.from, m.to, m.tally.report, func(d Difference) { foreign = foreign || d.How != OnlyInFirst && d.Kind != "counter" })
	}
	if foreign && err == nil {
		err = refuse(m.to, "it holds another blog, or another version of this one", "add ?blog=NAME to its URL to move beside that")
	}
	return storage.State{Phase: storage.Receiving, Peer: m.from.Address.String(), OnlyCounters: m.onlyCounters, WasEmpty: empty}, err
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
	_, err = m.to.Check(ctx, true, func(p storage.Progress) { m.tally.report.At("Verifying", p.Done, p.Total) })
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
	}
	gaps, _, err := counterGaps(ctx, m.from, m.to)
	if err != nil {
		return n, err
	}
	return n, closeGaps(ctx, m.to, gaps)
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
		r, err := s.sync(ctx, b, m.to, Mirror, false)
		m.tally.add(len(b.keys), nil, func() {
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
		final := state
		if final.Phase = storage.Moved; m.onlyCounters {
			final = storage.State{Move: state.Move, Counters: state.Peer}
		}
		if err = m.setState(ctx, final); err == nil {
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
		case <-time.After(storage.ThawAfter / 4): // a new revision shows the writers that the move is alive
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

// CallOff ends a move that hasn't switched over. FROM is as it was, and TO is
// cleared if it was empty before.
func CallOff(ctx context.Context, from, to *storage.Store) error {
	ctx = storage.Exempt(ctx)
	source, err := from.State(ctx)
	for err == nil && (source.Value.Phase == storage.Leaving || source.Value.Phase == storage.Paused) {
		if _, _, err = from.SetState(ctx, source, storage.State{Counters: source.Value.Counters}); err == nil {
			source, err = from.State(ctx)
		}
	}
	if err != nil {
		return err
	}
	target, err := to.State(ctx)
	switch t := target.Value; {
	case err != nil:
		return fmt.Errorf("%s takes writes again, but %w", from.Name, err)
	case source.Value.Phase == storage.Moved || t.Move != "" && t.Move == source.Value.Move:
		return refuse(from, "the move has switched over already", "run it again to be sure that it is finished")
	case t.Phase != storage.Receiving || t.Peer != from.Address.String():
		return nil
	case t.WasEmpty:
		return errors.Join(to.Driver.Drop(ctx), to.Driver.Prepare(ctx))
	}
	_, _, err = to.SetState(ctx, target, storage.State{})
	return err
}
