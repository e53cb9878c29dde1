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

// seenBy turns a relation as the first handle sees it into how handle sees it, or back.
func (p pairing) seenBy(handle string, r model.Relation) model.Relation {
	if handle == p.Handles[0] {
		return r
	}
	switch r {
	case model.Asked:
		return model.Asking
	case model.Asking:
		return model.Asked
	}
	return r
}

func pairOf(a, b string) pairing { return pairing{Handles: [2]string{min(a, b), max(a, b)}} }

func (pe People) relation(ctx context.Context, other string) (model.Relation, error) {
	if pe.blog.me == "" || other == pe.blog.me {
		return model.Stranger, nil
	}
	p := pairOf(pe.blog.me, other)
	item, err := pairs.Get(ctx, pe.blog.driver, p.owner(), storage.OnlyKey)
	return p.seenBy(pe.blog.me, item.Value), err
}

// requireFriend refuses all but owner and their friends. It costs at most one read.
func (pe People) requireFriend(ctx context.Context, owner, what string) error {
	relation, err := pe.relation(ctx, owner)
	if err != nil {
		return err
	}
	isOwner := pe.blog.me != "" && owner == pe.blog.me
	if isOwner || relation == model.Friend {
		return nil
	}
	return pe.blog.store.Fail(storage.ErrDenied, "ask to be their friend",
		"only %s's friends can see their %s", owner, what)
}

// transitions gives the relation that an action leads to, from each one that allows the action.
type transitions map[model.Relation]model.Relation

// Relations returns how the author stands to everyone who is no stranger.
func (pe People) Relations(ctx context.Context) (map[string]model.Relation, error) {
	items, err := relations.All(ctx, pe.blog.driver, pe.blog.me)
	all := make(map[string]model.Relation, len(items))
	for _, item := range items {
		all[item.Key] = item.Value
	}
	return all, err
}

// Friends returns the handles of an author's friends, if the one who asks is among them.
func (pe People) Friends(ctx context.Context, handle string) (friends []string, err error) {
	if err := pe.requireFriend(ctx, handle, "friends"); err != nil {
		return nil, err
	}
	items, err := relations.All(ctx, pe.blog.driver, handle)
	for _, item := range items {
		if item.Value == model.Friend {
			friends = append(friends, item.Key)
		}
	}
	return friends, err
}

// Request asks someone to be a friend. If they have asked too, they are.
func (pe People) Request(ctx context.Context, handle string) (model.Relation, error) {
	return pe.changeRelation(ctx, handle, transitions{
		model.Stranger: model.Asked,
		model.Asked:    model.Asked,
		model.Asking:   model.Friend,
		model.Friend:   model.Friend,
	})
}

// Accept answers a request with yes.
func (pe People) Accept(ctx context.Context, handle string) (model.Relation, error) {
	return pe.changeRelation(ctx, handle, transitions{
		model.Asking: model.Friend,
		model.Friend: model.Friend,
	})
}

// Decline answers a request with no.
func (pe People) Decline(ctx context.Context, handle string) (model.Relation, error) {
	return pe.changeRelation(ctx, handle, transitions{
		model.Asking:   model.Stranger,
		model.Stranger: model.Stranger,
	})
}

// Unfriend ends a friendship, or takes a request back.
func (pe People) Unfriend(ctx context.Context, handle string) (model.Relation, error) {
	return pe.changeRelation(ctx, handle, transitions{
		model.Stranger: model.Stranger,
		model.Asked:    model.Stranger,
		model.Asking:   model.Stranger,
		model.Friend:   model.Stranger,
	})
}

// changeRelation makes the transition from how the author and handle stand now.
func (pe People) changeRelation(ctx context.Context, handle string, steps transitions) (model.Relation, error) {
	b := pe.blog
	_, err := b.store.author(ctx, handle)
	if err != nil || b.me == "" {
		return "", errors.Join(b.requireSignIn(), err)
	}
	if handle == b.me {
		return "", b.store.Invalid(errors.New("that is your own handle"))
	}
	p := pairOf(b.me, handle)
	for {
		item, err := pairs.Get(ctx, b.driver, p.owner(), storage.OnlyKey)
		if err != nil {
			return "", err
		}
		now := p.seenBy(b.me, item.Value)
		next, possible := steps[now]
		if !possible {
			return now, b.store.Fail(storage.ErrNotFound, "see billet friend list",
				"no request from %s is waiting", handle)
		}
		if next == now {
			return now, b.store.updateRelations(ctx, p)
		}

		p.Relation = p.seenBy(b.me, next)
		p.OldRev = item.Rev
		p.NewRev = model.NewRevision()
		err = withIntent(ctx, b.driver, intent{Pair: &p}, func() error { return b.store.finishPairing(ctx, p) })
		if err != nil {
			return now, err
		}
		// Another client may have finished the intent, so only the revision tells whether it applied.
		item, err = pairs.Get(ctx, b.driver, p.owner(), storage.OnlyKey)
		if err != nil {
			return next, err
		}
		if item.Rev == p.NewRev {
			pe.countRequest(ctx, p, handle, now, next)
			return next, nil
		}
	}
}

// countRequest updates the unread requests after the author's relation to handle has changed.
func (pe People) countRequest(ctx context.Context, p pairing, handle string, before, after model.Relation) {
	switch {
	case after == model.Asked:
		pe.blog.Inbox().announce(ctx, model.NewRequests, p.owner(), handle)
	case before == model.Asked:
		pe.endRequest(ctx, p, handle)
	case before == model.Asking:
		pe.endRequest(ctx, p, pe.blog.me)
	}
}

// endRequest stops counting a request that has been answered or taken back.
func (pe People) endRequest(ctx context.Context, p pairing, asked string) {
	announced := pe.blog.Inbox().retract(ctx, model.NewRequests, p.owner())
	if !announced { // without a record, it is taken to be unseen
		pe.blog.Inbox().decrement(ctx, model.NewRequests, time.Now(), asked)
	}
}

func (s *blogStore) finishPairing(ctx context.Context, p pairing) error {
	item := pairs.At(p.owner(), storage.OnlyKey)
	item.Rev = p.OldRev
	write := item.Put(p.Relation)
	write.Rev = p.NewRev
	if _, err := storage.PutRow(ctx, s.Driver, write); err != nil {
		return err
	}
	return s.updateRelations(ctx, p)
}

// updateRelations makes both sides' rows agree with the pair. It goes on until a read
// shows that they do, so a write that was stale by the time it landed is undone.
func (s *blogStore) updateRelations(ctx context.Context, p pairing) error {
	for {
		writes, err := s.relationWrites(ctx, p)
		if err != nil || writes == nil {
			return err
		}
		if _, err := s.Driver.PutRows(ctx, writes); err != nil {
			return err
		}
	}
}

// relationWrites returns the writes that make both sides' rows agree with the pair.
func (s *blogStore) relationWrites(ctx context.Context, p pairing) (writes []storage.RowWrite, _ error) {
	sides := []storage.Item[model.Relation]{
		relations.At(p.Handles[0], p.Handles[1]),
		relations.At(p.Handles[1], p.Handles[0]),
	}
	if err := relations.Load(ctx, s.Driver, sides); err != nil {
		return nil, err
	}
	pair, err := pairs.Get(ctx, s.Driver, p.owner(), storage.OnlyKey)
	for _, side := range sides {
		due := p.seenBy(side.Owner, pair.Value)
		switch due {
		case side.Value: // it agrees already
		case model.Stranger:
			writes = append(writes, side.Delete())
		default:
			writes = append(writes, side.Put(due))
		}
	}
	return writes, err
}
