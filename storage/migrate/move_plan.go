package migrate

import (
	"context"
	"slices"

	"billet/storage"
	"billet/storage/change"
)

// situation is how two stores stand before a move.
type situation struct {
	// target is TO's state.
	target storage.Item[storage.State]
	info   storage.Info
	// empty says that TO holds nothing, if it exists at all.
	empty bool
	// resumed says that an earlier run has marked both, and done that it has given FROM up.
	resumed, done bool
}

// PlanMove plans to move a blog, or only its counters, while others go on using
// it. After an interruption, a new plan goes on from where the last one was.
func PlanMove(
	ctx context.Context, from, to *storage.Store, onlyCounters bool, report storage.Report,
) (plan change.Plan[Moved], _ error) {
	if err := refuseSameStore(from, to); err != nil {
		return plan, err
	}
	report.At("Looking at both stores", 0, 0)
	m := &move{from: from, to: to, onlyCounters: onlyCounters}
	planned, err := m.readSituation(ctx)
	if err != nil {
		return plan, err
	}
	plan.Changes = change.Changes{Store: to, Cause: "move from " + from.Name}
	switch {
	case planned.done: // only opening TO may be left
	case onlyCounters:
		plan.Steps = []change.Step{{Action: change.Add, Kind: "set of counters", Key: "from " + from.Name}}
		err = m.checkCounters(planned)
	default:
		err = m.planBlog(ctx, planned, &plan.Changes, report)
	}
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) (Moved, error) {
		m.progress.report = report
		m.bin = outdatedBin{bin}
		// The operator may have taken a while to agree.
		now, err := m.readSituation(ctx)
		if err != nil {
			return Moved{}, err
		}
		targetChanged := now.target.Rev != planned.target.Rev || (planned.empty && !now.empty)
		if targetChanged && !now.done {
			return Moved{}, refuse(to, "it has changed meanwhile", "run the move again")
		}
		if now.resumed && now.target.Value.WasEmpty {
			m.bin = change.NoTrash.NewBin(to, "")
		}
		return m.run(storage.IgnoreMove(ctx), now)
	}
	return plan, err
}

// stateIfAny reads a store's state without creating a blog there.
func stateIfAny(ctx context.Context, store *storage.Store) (state storage.Item[storage.State], exists bool, err error) {
	exists, err = store.Driver.Exists(ctx)
	if err != nil || !exists {
		return storage.NoState(), false, err
	}
	state, err = store.State(ctx)
	return state, true, err
}

// readSituation reads both states, and refuses a move that they don't allow.
func (m *move) readSituation(ctx context.Context) (sit situation, err error) {
	m.state, err = m.from.State(ctx)
	if err != nil {
		return sit, err
	}
	if m.state.Value.Phase == storage.Holding {
		if err := m.reverseForCounters(ctx); err != nil {
			return sit, err
		}
	}
	info, exists, err := m.to.Inspect(ctx)
	if err != nil {
		return sit, err
	}
	sit = situation{info: info, target: storage.NoState(), empty: true}
	if exists {
		sit.target, err = m.to.State(ctx)
		if err != nil {
			return sit, err
		}
		sit.empty, err = Empty(ctx, m.to)
		if err != nil {
			return sit, err
		}
	}
	target := sit.target.Value
	sameMove := target.Move == m.state.Value.Move && target.OnlyCounters == m.onlyCounters
	sit.resumed = target.Phase == storage.Receiving && sameMove
	sit.done, err = m.alreadyDone(target, exists)
	return sit, err
}

// alreadyDone reports whether an earlier run has switched over. It refuses a FROM that can't make this move.
func (m *move) alreadyDone(target storage.State, targetExists bool) (bool, error) {
	source := m.state.Value
	toPeer := m.to.Address.Is(source.Peer)
	arrived := toPeer && targetExists && target.Phase != storage.Moved
	inOtherMove := source.Phase != "" && (!toPeer || source.OnlyCounters != m.onlyCounters)
	switch {
	case source.Phase == storage.Moved && arrived && !m.onlyCounters:
		return true, nil
	case source.Phase == storage.Moved:
		return false, refuse(m.from, "the blog has moved to "+source.Peer, "move it on from there")
	case source.Phase == storage.Receiving || inOtherMove:
		return false, refuse(m.from, "it is part of another move, with "+source.Peer,
			"finish that, or call it off with --cancel")
	case m.back && source.Counters != "" && !m.to.Address.Is(source.Counters):
		return false, refuse(m.to, "the counters have moved on to "+source.Counters, "move them back from there")
	case m.back:
		return source.Counters == "", nil
	}
	return m.onlyCounters && m.to.Address.Is(source.Counters), nil
}

// involvedInMove reports whether a store's state shows a move, under way or over.
func involvedInMove(state storage.State) bool { return state.Phase != "" || state.Counters != "" }

// reverseForCounters handles a FROM that only holds another store's counters. They can
// only go back, and the blog's own store keeps that move's state, so the two swap roles.
func (m *move) reverseForCounters(ctx context.Context) (err error) {

	if !m.onlyCounters || !m.to.Address.Is(m.state.Value.Peer) {
		reason := "it only holds counters for " + m.state.Value.Peer
		return refuse(m.from, reason,
			"move them back there with --only counters, or name that store first to move them on")
	}
	m.from, m.to = m.to, m.from
	m.back = true
	m.state, _, err = stateIfAny(ctx, m.from)
	if err == nil && !m.state.Exists() {
		return refuse(m.from, "it isn't the blog whose counters those are", emptyCauses)
	}
	return err
}

// heldCounters reports whether TO has, or once had, FROM's counters.
func (m *move) heldCounters(target storage.State) bool {
	return target.Phase == storage.Holding && m.from.Address.Is(target.Peer)
}

func (m *move) checkDisk(sit situation) error {
	if sit.info.Volatile {
		return refuse(m.to, "it keeps nothing on disk", "turn its persistence on, or choose another store")
	}
	return nil
}

func (m *move) occupiedError() error {
	return refuse(m.to, "it holds another blog, or another version of this one",
		"add ?blog=NAME to its URL to move beside that")
}

func (m *move) checkCounters(sit situation) error {
	target := sit.target.Value
	switch {
	case m.back || sit.resumed:
		return nil
	case m.to.Address.Password != "":
		reason := "every client will reach the counters by its URL, which is stored without the password"
		return refuse(m.to, reason, "name the password with password_env=VAR instead")
	case !m.heldCounters(target) && (!sit.empty || involvedInMove(target)):
		return m.occupiedError()
	}
	return m.checkDisk(sit)
}

// planBlog refuses a move that would lose something, and lists what the rest changes in TO.
func (m *move) planBlog(ctx context.Context, sit situation, changes *change.Changes, report storage.Report) error {
	if err := m.checkDisk(sit); err != nil {
		return err
	}
	empty, err := Empty(ctx, m.from)
	if err != nil {
		return err
	}
	if empty {
		return refuse(m.from, "it is empty", emptyCauses)
	}
	target := sit.target.Value
	returning, err := m.returning(ctx, target)
	if err != nil {
		return err
	}
	if !sit.resumed && !returning && !m.heldCounters(target) && involvedInMove(target) {
		return m.occupiedError()
	}
	if sit.empty || (sit.resumed && target.WasEmpty) {
		changes.Steps, err = addEverything(ctx, m.from)
		return err
	}
	found, err := findDiffs(ctx, m.from, m.to, report)
	if err != nil {
		return err
	}
	m.files = found.files
	changes.Steps = choose(found, Mirror).steps
	changes.Posts = len(found.secondIDs)
	if returning || sit.resumed {
		same, err := sameBlog(ctx, m.from, m.to, found)
		if err != nil {
			return err
		}
		return refuseWrongSource(m.from, m.to, found, same)
	}
	// An earlier copy will do, if it has nothing of its own.
	destroys := func(step change.Step) bool { return step.Action != change.Add && step.Kind != "counter" }
	if slices.ContainsFunc(changes.Steps, destroys) {
		return m.occupiedError()
	}
	return nil
}

// returning reports whether TO is a store that the blog has left on its way to FROM.
func (m *move) returning(ctx context.Context, target storage.State) (bool, error) {
	if target.Phase != storage.Moved {
		return false, nil
	}
	identity, err := m.from.Identity(ctx)
	return m.from.Address.Is(target.Peer) || slices.ContainsFunc(identity.Former, m.to.Address.Is), err
}

// outdatedBin takes what a store had from before the blog left it, and marks that as outdated.
// Restoring it isn't a plain undo: its posts may have been withdrawn since, and its keys taken away.
type outdatedBin struct{ change.Bin }

func (b outdatedBin) Keep(things []change.Trashed) error {
	for i, thing := range things {
		if thing.Post != nil || thing.By != "" {
			things[i].By = change.Outdated
		}
	}
	return b.Bin.Keep(things)
}
