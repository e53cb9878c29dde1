package blog

import (
	"context"
	"errors"
	"time"

	"billet/model"
	"billet/storage"
)

const (
	// pairs decides how two authors stand, so a friendship can't be one-sided.
	// Owner: the two handles in order. The row stays, so that no revision of it comes twice.
	pairs = storage.Table[model.Relation]("pair")
	// relations repeats that for each side, to be listed. Owner: one handle. Key: the other.
	relations = storage.Table[model.Relation]("relation")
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

func (pe People) relation(ctx context.Context, other string) (model.Relation, error) {
	if pe.blog.me == "" || other == pe.blog.me {
		return model.Stranger, nil
	}
	p := pairOf(pe.blog.me, other)
	item, err := pairs.Get(ctx, pe.blog.d, p.owner(), storage.OnlyKey)
	return p.seenBy(pe.blog.me, item.Value), err
}

// mayVisit lets an author and their friends at what is private. It costs at most one read.
func (pe People) mayVisit(ctx context.Context, owner, what string) error {
	relation, err := pe.relation(ctx, owner)
	if err != nil || relation == model.Friend || owner == pe.blog.me && pe.blog.me != "" {
		return err
	}
	return pe.blog.store.Fail(storage.ErrDenied, "ask to be their friend", "only %s's friends can see their %s", owner, what)
}

// Relations returns how the author stands to everyone who is no stranger.
func (pe People) Relations(ctx context.Context) (map[string]model.Relation, error) {
	items, err := relations.All(ctx, pe.blog.d, pe.blog.me)
	all := make(map[string]model.Relation, len(items))
	for _, item := range items {
		all[item.Key] = item.Value
	}
	return all, err
}

// Friends returns the handles of an author's friends, if the one who asks is among them.
func (pe People) Friends(ctx context.Context, handle string) (friends []string, err error) {
	if err := pe.mayVisit(ctx, handle, "friends"); err != nil {
		return nil, err
	}
	items, err := relations.All(ctx, pe.blog.d, handle)
	for _, item := range items {
		if item.Value == model.Friend {
			friends = append(friends, item.Key)
		}
	}
	return friends, err
}

// Request asks someone to be a friend. If they have asked too, they are.
func (pe People) Request(ctx context.Context, handle string) (model.Relation, error) {
	return pe.relate(ctx, handle, map[model.Relation]model.Relation{
		model.Stranger: model.Asked, model.Asked: model.Asked, model.Asking: model.Friend, model.Friend: model.Friend,
	})
}

// Accept answers a request with yes.
func (pe People) Accept(ctx context.Context, handle string) (model.Relation, error) {
	return pe.relate(ctx, handle, map[model.Relation]model.Relation{model.Asking: model.Friend, model.Friend: model.Friend})
}

// Decline answers a request with no.
func (pe People) Decline(ctx context.Context, handle string) (model.Relation, error) {
	return pe.relate(ctx, handle, map[model.Relation]model.Relation{model.Asking: model.Stranger, model.Stranger: model.Stranger})
}

// Unfriend ends a friendship, or takes a request back.
func (pe People) Unfriend(ctx context.Context, handle string) (model.Relation, error) {
	return pe.relate(ctx, handle, map[model.Relation]model.Relation{
		model.Stranger: model.Stranger, model.Asked: model.Stranger, model.Asking: model.Stranger, model.Friend: model.Stranger,
	})
}

// relate takes the step that leads on from how the two stand now.
func (pe People) relate(ctx context.Context, handle string, steps map[model.Relation]model.Relation) (model.Relation, error) {
	if _, err := pe.blog.store.author(ctx, handle); err != nil || pe.blog.me == "" {
		return "", errors.Join(pe.blog.signedIn(), err)
	}
	if handle == pe.blog.me {
		return "", pe.blog.store.Invalid(errors.New("that is your own handle"))
	}
	for p := pairOf(pe.blog.me, handle); ; {
		item, err := pairs.Get(ctx, pe.blog.d, p.owner(), storage.OnlyKey)
		if err != nil {
			return "", err
		}
		now := p.seenBy(pe.blog.me, item.Value)
		next, possible := steps[now]
		if !possible {
			return now, pe.blog.store.Fail(storage.ErrNotFound, "see billet friend list", "no request from %s is waiting", handle)
		} else if next == now {
			return now, pe.blog.store.listPair(ctx, p)
		}
		p.Relation, p.OldRev, p.NewRev = p.seenBy(pe.blog.me, next), item.Rev, model.NewRevision()
		if err := intend(ctx, pe.blog.d, intent{Pair: &p}, func() error { return pe.blog.store.finishPairing(ctx, p) }); err != nil {
			return now, err
		}
		// Whoever made the write, it is this request if it has this revision.
		if item, err = pairs.Get(ctx, pe.blog.d, p.owner(), storage.OnlyKey); err != nil || item.Rev == p.NewRev {
			switch {
			case err != nil:
			case next == model.Asked:
				pe.blog.Inbox().announce(ctx, model.NewRequests, p.owner(), handle)
			case now == model.Asked:
				pe.endRequest(ctx, p, handle)
			case now == model.Asking:
				pe.endRequest(ctx, p, pe.blog.me)
			}
			return next, err
		}
	}
}

// endRequest is for one that has been answered or taken back.
func (pe People) endRequest(ctx context.Context, p pairing, asked string) {
	if !pe.blog.Inbox().retract(ctx, model.NewRequests, p.owner()) { // without a record, it is taken to be unseen
		pe.blog.Inbox().untell(ctx, model.NewRequests, time.Now(), asked)
	}
}

func (s *core) finishPairing(ctx context.Context, p pairing) error {
	write := storage.Item[model.Relation]{RowKey: pairs.At(p.owner(), storage.OnlyKey).RowKey, Rev: p.OldRev}.Put(p.Relation)
	write.Rev = p.NewRev
	if _, err := storage.PutRow(ctx, s.Driver, write); err != nil {
		return err
	}
	return s.listPair(ctx, p)
}

// listPair makes both sides' rows agree with the pair. It goes on until a read
// shows that they do, so a write that was stale by the time it landed is undone.
func (s *core) listPair(ctx context.Context, p pairing) error {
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

func (s *core) pairWrites(ctx context.Context, p pairing) (writes []storage.RowWrite, _ error) {
	sides := []storage.Item[model.Relation]{relations.At(p.Handles[0], p.Handles[1]), relations.At(p.Handles[1], p.Handles[0])}
	if err := relations.Load(ctx, s.Driver, sides); err != nil {
		return nil, err
	}
	pair, err := pairs.Get(ctx, s.Driver, p.owner(), storage.OnlyKey)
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
