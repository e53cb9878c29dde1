package storage

import (
	"context"
	"errors"
	"time"

	"billet/model"
)

const (
	// pairs decides how two authors stand, so a friendship can't be one-sided.
	// Owner: the two handles in order. The row stays, so that no revision of it comes twice.
	pairs = Table[model.Relation]("pair")
	// relations repeats that for each side, to be listed. Owner: one handle. Key: the other.
	relations = Table[model.Relation]("relation")
)

// pairing is a change of how the first of two handles, in order, sees the second.
type pairing struct {
	Handles  [2]string      `json:"handles"`
	Relation model.Relation `json:"relation"`
	OldRev   model.Revision `json:"old_revision"`
	NewRev   model.Revision `json:"new_revision"`
}

func (p pairing) owner() string { return p.Handles[0] + " " + p.Handles[1] }

// seenBy turns the first handle's view into handle's, or back.
func (p pairing) seenBy(handle string, r model.Relation) model.Relation {
	if mirrored, lopsided := map[model.Relation]model.Relation{model.Asked: model.Asking, model.Asking: model.Asked}[r]; lopsided && handle != p.Handles[0] {
		return mirrored
	}
	return r
}

func pairOf(a, b string) pairing { return pairing{Handles: [2]string{min(a, b), max(a, b)}} }

func (b *Blog) relation(ctx context.Context, other string) (model.Relation, error) {
	if b.me == "" || other == b.me {
		return model.Stranger, nil
	}
	p := pairOf(b.me, other)
	item, err := pairs.Get(ctx, b.d, p.owner(), only)
	return p.seenBy(b.me, item.Value), err
}

// mayVisit lets an author and their friends at what is private. It costs at most one read.
func (b *Blog) mayVisit(ctx context.Context, owner, what string) error {
	relation, err := b.relation(ctx, owner)
	if err != nil || relation == model.Friend || owner == b.me && b.me != "" {
		return err
	}
	return b.store.fail(ErrDenied, "ask to be their friend", "only %s's friends can see their %s", owner, what)
}

// Relations returns how the author stands to everyone who is no stranger.
func (b *Blog) Relations(ctx context.Context) (map[string]model.Relation, error) {
	items, err := relations.All(ctx, b.d, b.me)
	all := make(map[string]model.Relation, len(items))
	for _, item := range items {
		all[item.Key] = item.Value
	}
	return all, err
}

// Friends returns the handles of an author's friends, if the one who asks is among them.
func (b *Blog) Friends(ctx context.Context, handle string) (friends []string, err error) {
	if err := b.mayVisit(ctx, handle, "friends"); err != nil {
		return nil, err
	}
	items, err := relations.All(ctx, b.d, handle)
	for _, item := range items {
		if item.Value == model.Friend {
			friends = append(friends, item.Key)
		}
	}
	return friends, err
}

// Request asks someone to be a friend. If they have asked too, they are.
func (b *Blog) Request(ctx context.Context, handle string) (model.Relation, error) {
	return b.relate(ctx, handle, map[model.Relation]model.Relation{
		model.Stranger: model.Asked, model.Asked: model.Asked, model.Asking: model.Friend, model.Friend: model.Friend,
	})
}

// Accept answers a request with yes.
func (b *Blog) Accept(ctx context.Context, handle string) (model.Relation, error) {
	return b.relate(ctx, handle, map[model.Relation]model.Relation{model.Asking: model.Friend, model.Friend: model.Friend})
}

// Decline answers a request with no.
func (b *Blog) Decline(ctx context.Context, handle string) (model.Relation, error) {
	return b.relate(ctx, handle, map[model.Relation]model.Relation{model.Asking: model.Stranger, model.Stranger: model.Stranger})
}

// Unfriend ends a friendship, or takes a request back.
func (b *Blog) Unfriend(ctx context.Context, handle string) (model.Relation, error) {
	return b.relate(ctx, handle, map[model.Relation]model.Relation{
		model.Stranger: model.Stranger, model.Asked: model.Stranger, model.Asking: model.Stranger, model.Friend: model.Stranger,
	})
}

// relate takes the step that leads on from how the two stand now.
func (b *Blog) relate(ctx context.Context, handle string, steps map[model.Relation]model.Relation) (model.Relation, error) {
	if _, err := b.store.author(ctx, handle); err != nil || b.me == "" {
		return "", errors.Join(b.signedIn(), err)
	}
	if handle == b.me {
		return "", b.store.invalid(errors.New("that is your own handle"))
	}
	for p := pairOf(b.me, handle); ; {
		item, err := pairs.Get(ctx, b.d, p.owner(), only)
		if err != nil {
			return "", err
		}
		now := p.seenBy(b.me, item.Value)
		next, possible := steps[now]
		if !possible {
			return now, b.store.fail(ErrNotFound, "see billet friend list", "no request from %s is waiting", handle)
		} else if next == now {
			return now, b.store.listPair(ctx, p)
		}
		p.Relation, p.OldRev, p.NewRev = p.seenBy(b.me, next), item.Rev, model.NewRevision()
		if err := intend(ctx, b.d, intent{Pair: &p}, func() error { return b.store.finishPairing(ctx, p) }); err != nil {
			return now, err
		}
		// Whoever made the write, it is this request if it has this revision.
		if item, err = pairs.Get(ctx, b.d, p.owner(), only); err != nil || item.Rev == p.NewRev {
			switch {
			case err != nil:
			case next == model.Asked:
				b.announce(ctx, model.NewRequests, p.owner(), handle)
			case now == model.Asked:
				b.endRequest(ctx, p, handle)
			case now == model.Asking:
				b.endRequest(ctx, p, b.me)
			}
			return next, err
		}
	}
}

// endRequest is for one that has been answered or taken back.
func (b *Blog) endRequest(ctx context.Context, p pairing, asked string) {
	if !b.retract(ctx, model.NewRequests, p.owner()) { // without a record, it is taken to be unseen
		b.untell(ctx, model.NewRequests, time.Now(), asked)
	}
}

func (s *Store) finishPairing(ctx context.Context, p pairing) error {
	write := Item[model.Relation]{RowKey: pairs.At(p.owner(), only).RowKey, Rev: p.OldRev}.Put(p.Relation)
	write.Rev = p.NewRev
	if _, err := putRow(ctx, s.Driver, write); err != nil {
		return err
	}
	return s.listPair(ctx, p)
}

// listPair makes both sides' rows agree with the pair. It goes on until a read
// shows that they do, so a write that was stale by the time it landed is undone.
func (s *Store) listPair(ctx context.Context, p pairing) error {
	for {
		writes, err := s.pairWrites(ctx, p)
		if err != nil || writes == nil {
			return err
		}
		if _, err := s.Driver.PutRows(ctx, writes); err != nil {
			return err
		}
	}
}

func (s *Store) pairWrites(ctx context.Context, p pairing) (writes []RowWrite, _ error) {
	sides := []Item[model.Relation]{relations.At(p.Handles[0], p.Handles[1]), relations.At(p.Handles[1], p.Handles[0])}
	if err := relations.Load(ctx, s.Driver, sides); err != nil {
		return nil, err
	}
	pair, err := pairs.Get(ctx, s.Driver, p.owner(), only)
	for _, side := range sides {
		switch due := p.seenBy(side.Owner, pair.Value); due {
		case side.Value:
		case model.Stranger:
			writes = append(writes, side.Delete())
		default:
			writes = append(writes, side.Put(due))
		}
	}
	return writes, err
}
