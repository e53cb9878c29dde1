package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"billet/model"
	"billet/storage"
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
	// FROM's writes are paused all the same, and TO's state stays as it is.
	back     bool
	progress progress
	// state is FROM's, as this move last wrote it.
	state storage.Item[storage.State]

	// bin takes what TO had before, and files has the posts of its files.
	bin   change.Bin
	files fileOwners
	// postRevs and rowRevs are the revisions that TO is known to have.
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

func (m *move) run(ctx context.Context, sit situation) (result Moved, err error) {
	result.Already = sit.done
	if !sit.done {
		result.Paused, err = m.transfer(ctx, sit)
	}
	result.Posts = len(m.postRevs)
	if err != nil {
		return result, err
	}
	return result, m.openTarget(ctx)
}

// transfer takes the move as far as giving FROM up, and returns how long the last pause was.
func (m *move) transfer(ctx context.Context, sit situation) (paused time.Duration, _ error) {
	if err := m.begin(ctx, sit); err != nil {
		return 0, err
	}
	if err := m.copyAndVerify(ctx); err != nil {
		return 0, err
	}
	for {
		start := time.Now()
		done, err := m.switchOver(ctx)
		paused = time.Since(start)
		if done || err != nil {
			return paused, err
		}
		if err := m.catchUp(ctx); err != nil {
			return paused, err
		}
	}
}

// begin sets FROM to leaving and TO to receiving, and gives TO the blog's identity.
func (m *move) begin(ctx context.Context, sit situation) error {
	source := m.state.Value
	if !sit.resumed {
		source.Move = model.NewID()
	}
	source.Phase = storage.Leaving
	source.Peer = m.to.Address.PublicURL()
	source.OnlyCounters = m.onlyCounters
	if err := m.setState(ctx, source); err != nil {
		return err
	}
	if m.back {
		return nil
	}
	if !sit.resumed {
		if err := m.markTarget(ctx, sit); err != nil {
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

func (m *move) markTarget(ctx context.Context, sit situation) error {
	receiving := storage.State{
		Phase:        storage.Receiving,
		Move:         m.state.Value.Move,
		Peer:         m.from.Address.PublicURL(),
		OnlyCounters: m.onlyCounters,
		WasEmpty:     sit.empty,
	}
	if sit.target.Value.Phase != "" {
		receiving.Before = &sit.target.Value
	}
	_, applied, err := m.to.SetState(ctx, sit.target, receiving)
	if applied || err != nil {
		return err
	}
	// TO's state has just changed, most likely because TO and FROM are one store.
	undone := m.setState(ctx, storage.State{Counters: m.state.Value.Counters})
	refusal := refuse(m.to, "it is the store to move from, or part of another move", "choose another")
	return errors.Join(refusal, undone)
}

var errOvertaken = errors.New("overtaken")

// setState writes FROM's state, unless someone else has since this move did.
func (m *move) setState(ctx context.Context, next storage.State) error {
	state, applied, err := m.from.SetState(ctx, m.state, next)
	if applied {
		m.state = state
	}
	if applied || err != nil {
		return err
	}
	refusal := refuse(m.from, "the move was called off, or is being run elsewhere", "run it again to go on")
	return fmt.Errorf("%w: %w", errOvertaken, refusal)
}

// switchOver pauses writes, copies the rest and gives FROM up. It isn't done if
// a writer has ended the pause meanwhile.
func (m *move) switchOver(ctx context.Context) (done bool, err error) {
	paused := m.state.Value
	paused.Phase = storage.Paused
	if err := m.setState(ctx, paused); err != nil {
		return false, err
	}
	if err := m.whilePaused(ctx, paused); err != nil {
		return false, m.endFailedPause(ctx, paused, err)
	}
	if err := m.setState(ctx, m.finalState()); err != nil {
		return false, m.endFailedPause(ctx, paused, err)
	}
	return true, nil
}

// endFailedPause lets writers go on after a pause that has come to nothing. It returns
// failure, or nil if a writer had ended the pause, since the move can then try again.
func (m *move) endFailedPause(ctx context.Context, paused storage.State, failure error) error {
	ctx = context.WithoutCancel(ctx)
	now, err := m.from.State(ctx)
	if err != nil || now.Value.Move != paused.Move {
		return failure
	}
	m.state = now
	if now.Value.Phase == storage.Leaving && errors.Is(failure, errOvertaken) {
		return nil
	}
	if now.Value.Phase == storage.Paused {
		leaving := paused
		leaving.Phase = storage.Leaving
		_ = m.setState(ctx, leaving) // if this fails, a writer ends the pause
	}
	return failure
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

// whilePaused runs copyLast, and renews the pause meanwhile.
func (m *move) whilePaused(ctx context.Context, paused storage.State) error {
	work := make(chan error, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() { work <- m.copyLast(ctx) }()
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
