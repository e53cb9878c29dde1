package migrate

import (
	"context"
	"slices"

	"billet/storage"
	"billet/storage/change"
)

// outlook is how two stores stand before a move.
type outlook struct {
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
func PlanMove(ctx context.Context, from, to *storage.Store, onlyCounters bool, report storage.Report) (plan change.Plan[Moved], _ error) {
	if err := refuseSameStore(from, to); err != nil {
		return plan, err
	}
	report.At("Looking at both stores", 0, 0)
	m := &move{from: from, to: to, onlyCounters: onlyCounters}
	planned, err := m.look(ctx)
	if err != nil {
		return plan, err
	}
	plan.Changes = change.Changes{Store: to, Cause: "move from " + from.Name}
	switch {
	case planned.done:
	case onlyCounters:
		plan.Steps = []change.Step{{Action: change.Add, Kind: "set of counters", Key: "from " + from.Name}}
		err = m.vetCounters(planned)
	default:
		err = m.planBlog(ctx, planned, &plan.Changes, report)
	}
	plan.Work = func(ctx context.Context, bin change.Bin, report storage.Report) (Moved, error) {
		m.tally.report, m.bin = report, outdatedBin{bin}
		// The operator may have taken a while to agree.
		now, err := m.look(ctx)
		if err != nil {
			return Moved{}, err
		}
		if !now.done && (now.target.Rev != planned.target.Rev || planned.empty && !now.empty) {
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
	if exists, err = store.Driver.Exists(ctx); err != nil || !exists {
		return storage.NoState(), false, err
	}
	state, err = store.State(ctx)
	return state, true, err
}

// look reads both states, and refuses a move that they don't allow.
func (m *move) look(ctx context.Context) (o outlook, err error) {
	if m.state, err = m.from.State(ctx); err != nil {
		return o, err
	}
	if m.state.Value.Phase == storage.Holding {
		if err := m.turnBack(ctx); err != nil {
			return o, err
		}
	}
	var exists bool
	if o.info, exists, err = m.to.Inspect(ctx); err != nil {
		return o, err
	}
	o.target, o.empty = storage.NoState(), true
	if exists {
		if o.target, err = m.to.State(ctx); err != nil {
			return o, err
		}
		if o.empty, err = Empty(ctx, m.to); err != nil {
			return o, err
		}
	}
	source, target := m.state.Value, o.target.Value
	toPeer := m.to.Address.Is(source.Peer)
	o.resumed = target.Phase == storage.Receiving && target.Move == source.Move && target.OnlyCounters == m.onlyCounters
	switch {
	case source.Phase == storage.Moved && toPeer && exists && target.Phase != storage.Moved && !m.onlyCounters:
		o.done = true
	case source.Phase == storage.Moved:
		return o, refuse(m.from, "the blog has moved to "+source.Peer, "move it on from there")
	case source.Phase == storage.Receiving, source.Phase != "" && (!toPeer || source.OnlyCounters != m.onlyCounters):
		return o, refuse(m.from, "it is part of another move, with "+source.Peer, "finish that, or call it off with --cancel")
	case m.back && source.Counters != "" && !m.to.Address.Is(source.Counters):
		return o, refuse(m.to, "the counters have moved on to "+source.Counters, "move them back from there")
	case m.back:
		o.done = source.Counters == ""
	default:
		o.done = m.onlyCounters && m.to.Address.Is(source.Counters)
	}
	return o, nil
}

// turnBack deals with a FROM that only holds another store's counters.
func (m *move) turnBack(ctx context.Context) (err error) {
	holder := m.from
	if !m.onlyCounters || !m.to.Address.Is(m.state.Value.Peer) {
		reason := "it only holds counters for " + m.state.Value.Peer
		return refuse(holder, reason, "move them back there with --only counters, or name that store first to move them on")
	}
	m.from, m.to, m.back = m.to, holder, true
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

func (m *move) vetDisk(o outlook) error {
	if o.info.Volatile {
		return refuse(m.to, "it keeps nothing on disk", "turn its persistence on, or choose another store")
	}
	return nil
}

func (m *move) occupied() error {
	return refuse(m.to, "it holds another blog, or another version of this one", "add ?blog=NAME to its URL to move beside that")
}

func (m *move) vetCounters(o outlook) error {
	target := o.target.Value
	switch {
	case m.back || o.resumed:
		return nil
	case m.to.Address.Password != "":
		reason := "every client will reach the counters by its URL, which is stored without the password"
		return refuse(m.to, reason, "name the password with password_env=VAR instead")
	case !m.heldCounters(target) && (!o.empty || target.Phase != "" || target.Counters != ""):
		return m.occupied()
	}
	return m.vetDisk(o)
}

// planBlog refuses a move that would lose something, and lists what the rest changes in TO.
func (m *move) planBlog(ctx context.Context, o outlook, changes *change.Changes, report storage.Report) error {
	if err := m.vetDisk(o); err != nil {
		return err
	}
	empty, err := Empty(ctx, m.from)
	if err != nil {
		return err
	}
	if empty {
		return refuse(m.from, "it is empty", emptyCauses)
	}
	target := o.target.Value
	returning, err := m.returning(ctx, target)
	if err != nil {
		return err
	}
	if !o.resumed && !returning && !m.heldCounters(target) && (target.Phase != "" || target.Counters != "") {
		return m.occupied()
	}
	if o.empty || o.resumed && target.WasEmpty {
		changes.Steps, err = addEverything(ctx, m.from)
		return err
	}
	g, err := findGaps(ctx, m.from, m.to, report)
	if err != nil {
		return err
	}
	m.files = g.files
	changes.Steps, changes.Posts = choose(g, Mirror).steps, len(g.secondIDs)
	if returning || o.resumed {
		same, err := sameBlog(ctx, m.from, m.to, g)
		if err != nil {
			return err
		}
		return refuseUnfit(m.from, m.to, g, same)
	}
	// An earlier copy will do, if it has nothing of its own.
	destroys := func(step change.Step) bool { return step.Action != change.Add && step.Kind != "counter" }
	if slices.ContainsFunc(changes.Steps, destroys) {
		return m.occupied()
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

// outdatedBin takes what a store had from before the blog left it. Restoring that is
// no undoing: its posts may have been withdrawn since, and its keys taken away.
type outdatedBin struct{ change.Bin }

func (b outdatedBin) Keep(things []change.Trashed) error {
	for i, thing := range things {
		if thing.Post != nil || thing.By != "" {
			things[i].By = change.Outdated
		}
	}
	return b.Bin.Keep(things)
}
