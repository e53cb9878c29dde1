package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"billet/storage"
)

func refuse(store *storage.Store, reason, next string) error {
	return &storage.Error{Kind: storage.ErrInvalid, Store: store.Name, Reason: reason, Next: next}
}

const emptyCauses = "check its URL and the order of the two, and whether its server has restarted without its data"

// refuseSameStore refuses one store that was named twice by mistake. On a server, two URLs
// that differ in how they sign in may lead to two accounts, and so pass.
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
	state := item.Value
	switch {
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
func sameBlog(ctx context.Context, first, second *storage.Store, found *diffs) (bool, error) {
	a, err := first.Identity(ctx)
	if err != nil {
		return false, err
	}
	b, err := second.Identity(ctx)
	if err != nil {
		return false, err
	}
	shared := 0
	for id := range found.secondIDs {
		if found.firstIDs[id] {
			shared++
		}
	}
	switch {
	case a.ID != "" && a.ID == b.ID, len(found.secondIDs) == 0 && b.ID == "":
		return true, nil
	case slices.Contains(b.Joined, a.ID):
		return false, nil
	}
	// A blog gets its identity at its first copy, so two copies of an older one may have none, or one each.
	return shared > 0 && 2*shared >= min(len(found.firstIDs), len(found.secondIDs)), nil
}

// refuseWrongSource refuses to overwrite or mirror from a source that has no posts, or holds another blog.
func refuseWrongSource(from, to *storage.Store, found *diffs, same bool) error {
	if len(found.firstIDs) == 0 && len(found.secondIDs) > 0 {
		reason := fmt.Sprintf("it has no posts, and %s has %d, which stay", to.Name, len(found.secondIDs))
		return refuse(from, reason, emptyCauses)
	}
	if !same {
		reason := fmt.Sprintf("it holds another blog than %s, which stays as it is", to.Name)
		return refuse(from, reason, "check both URLs and their blog=; to start a new copy, name an empty store")
	}
	return nil
}

// refuseEvicting refuses to mirror a server that may evict posts: nobody may have deleted what it lacks.
func refuseEvicting(ctx context.Context, from *storage.Store) error {
	_, err := from.Driver.Describe(ctx)
	if errors.Is(err, storage.ErrEvicts) {
		const reason = "its server may evict posts (maxmemory-policy), so no mirror removes what it lacks"
		return refuse(from, reason, "copy with --overwrite instead, and set the policy to noeviction")
	}
	return nil
}
