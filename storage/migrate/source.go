package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"billet/storage"
)

// What follows refuses a source that a store must not be made to agree with.

func refuse(store *storage.Store, reason, next string) error {
	return &storage.Error{Kind: storage.ErrInvalid, Store: store.Name, Reason: reason, Next: next}
}

const emptyCauses = "check its URL and the order of the two, and whether its server has restarted without its data"

// refuseSameStore is for a slip. Two URLs that sign in otherwise may lead to two accounts.
func refuseSameStore(from, to *storage.Store) error {
	a, b := from.Address, to.Address
	if a.Same(b) && (!a.OnServer() || a.PublicURL() == b.PublicURL()) {
		return refuse(to, "that is "+from.Name+" itself", "name two stores")
	}
	return nil
}

// refuseLeftBehind refuses a store that has an old or a partial blog because of a move.
func refuseLeftBehind(ctx context.Context, store *storage.Store) error {
	item, err := store.State(ctx)
	switch state := item.Value; {
	case err != nil || state.OnlyCounters:
		return err
	case state.Phase == storage.Moved:
		return refuse(store, "the blog has moved to "+state.Peer, "name that store instead")
	case state.Phase == storage.Receiving:
		return refuse(store, "a blog is being moved here from "+state.Peer, "finish that move, or call it off")
	}
	return nil
}

// sameBlog reports whether two stores hold versions of one blog.
func sameBlog(ctx context.Context, first, second *storage.Store, g *gaps) (bool, error) {
	a, err := first.Identity(ctx)
	if err != nil {
		return false, err
	}
	b, err := second.Identity(ctx)
	if err != nil {
		return false, err
	}
	shared := 0
	for id := range g.secondIDs {
		if g.firstIDs[id] {
			shared++
		}
	}
	switch {
	case a.ID != "" && a.ID == b.ID, len(g.secondIDs) == 0 && b.ID == "":
		return true, nil
	case slices.Contains(b.Joined, a.ID):
		return false, nil
	}
	// A blog gets its identity at its first copy, so two copies of an older one may have none, or one each.
	return shared > 0 && 2*shared >= min(len(g.firstIDs), len(g.secondIDs)), nil
}

// refuseUnfit is for work that replaces or removes what the target has.
func refuseUnfit(from, to *storage.Store, g *gaps, same bool) error {
	if len(g.firstIDs) == 0 && len(g.secondIDs) > 0 {
		return refuse(from, fmt.Sprintf("it has no posts, and %s has %d, which stay", to.Name, len(g.secondIDs)), emptyCauses)
	}
	if !same {
		reason := fmt.Sprintf("it holds another blog than %s, which stays as it is", to.Name)
		return refuse(from, reason, "check both URLs and their blog=; to start a new copy, name an empty store")
	}
	return nil
}

// refuseEvicting is for a mirror: what such a source lacks may not have been deleted by anyone.
func refuseEvicting(ctx context.Context, from *storage.Store) error {
	if _, err := from.Driver.Describe(ctx); errors.Is(err, storage.ErrEvicts) {
		const reason = "its server may evict posts (maxmemory-policy), so no mirror removes what it lacks"
		return refuse(from, reason, "copy with --overwrite instead, and set the policy to noeviction")
	}
	return nil
}
