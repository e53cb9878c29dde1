package migrate

import (
	"context"
	"errors"
	"fmt"

	"billet/storage"
)

// CallOff ends a move that hasn't switched over. Both stores get their states
// back, and TO is cleared if it was empty before.
func CallOff(ctx context.Context, from, to *storage.Store) error {
	ctx = storage.IgnoreMove(ctx)
	source, err := from.State(ctx)
	if err != nil {
		return err
	}
	if source.Value.Phase == storage.Holding && to.Address.Is(source.Value.Peer) { // the counters were going back
		from, to = to, from
	}
	source, stopped, err := stopLeaving(ctx, from, to)
	if err != nil {
		return err
	}
	target, _, err := stateIfAny(ctx, to)
	if err != nil && stopped {
		return fmt.Errorf("%s takes writes again, but %w", from.Name, err)
	}
	if err != nil {
		return err
	}
	receiving := target.Value.Phase == storage.Receiving && from.Address.Is(target.Value.Peer)
	switchedOver := source.Value.Phase == storage.Moved || target.Value.Move == source.Value.Move
	switch {
	case receiving && switchedOver:
		return refuse(from, "the move has switched over already", "run it again to finish it")
	case receiving:
		return stopReceiving(ctx, to, target)
	case stopped:
		return nil
	}
	return nothingToCallOff(from, to, source.Value)
}

// stopLeaving lets FROM take writes again. It returns FROM's state, and whether it had a move to stop.
func stopLeaving(ctx context.Context, from, to *storage.Store) (_ storage.Item[storage.State], stopped bool, _ error) {
	for {
		item, err := from.State(ctx)
		state := item.Value
		if err != nil || (state.Phase != storage.Leaving && state.Phase != storage.Paused) {
			return item, stopped, err
		}
		if !to.Address.Is(state.Peer) {
			return item, false, refuse(from, "the move that is under way goes to "+state.Peer,
				"name that store to call it off")
		}
		_, stopped, err = from.SetState(ctx, item, storage.State{Counters: state.Counters})
		if err != nil {
			return item, false, err
		}
	}
}

func stopReceiving(ctx context.Context, to *storage.Store, target storage.Item[storage.State]) error {
	var before storage.State
	switch {
	case target.Value.Before != nil:
		before = *target.Value.Before
	case target.Value.WasEmpty:
		return errors.Join(to.Driver.Drop(ctx), to.Driver.Prepare(ctx))
	}
	_, _, err := to.SetState(ctx, target, before)
	return err
}

func nothingToCallOff(from, to *storage.Store, state storage.State) error {
	failure := &storage.Error{
		Kind:   storage.ErrNotFound,
		Store:  from.Name,
		Reason: "no move to " + to.Name + " is under way",
	}
	switch {
	case state.Phase == storage.Moved:
		failure.Next = "the blog has moved to " + state.Peer + ", and a move from there brings it back"
	case state.Phase == storage.Receiving:
		failure.Next = "one from " + state.Peer + " is, so name that store first"
	case to.Address.Is(state.Counters):
		failure.Next = "the counters have moved there, and a move from there brings them back"
	default:
		failure.Next = "nothing was changed"
	}
	return failure
}
