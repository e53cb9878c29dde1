package couchdb

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

// CouchDB can't add in place. A counter is the sum of its shares: one, until
// writers get in each other's way and spread over more.
const maxShares = 64

type share struct {
	envelope
	Owner string `json:"owner"`
	Name  string `json:"name"`
	Total int64  `json:"total"`
	// Write keeps two adds of the same amount from making the same revision.
	Write string `json:"write"`
}

func counterID(owner, name string) string { return kit.JoinKey(owner, kit.JoinKey(name, "")) }

// Add repeats only the adds that the server has refused as conflicts.
func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	return kit.Repeat(ctx, func() (again bool, err error) {
		shares := min(1+int(d.conflicts.Load()), maxShares)
		owners, err = d.addToShare(ctx, name, owners, n, strconv.Itoa(rand.N(shares)))
		if len(owners) > 0 {
			d.conflicts.Add(1)
		}
		return len(owners) > 0, err
	})
}

// addToShare adds to one share of each owner's counter, and returns the owners whose add met a conflict.
func (d *driver) addToShare(
	ctx context.Context, name string, owners []string, n int64, number string,
) (refused []string, err error) {
	ids := make([]string, len(owners))
	for i, owner := range owners {
		ids[i] = counterID(owner, name) + number
	}
	stored, err := documents[share](ctx, d.counters, query{"keys": ids})
	if err != nil {
		return nil, err
	}
	docs := make([]any, len(owners))
	for i, owner := range owners {
		next := share{envelope{DocID: ids[i]}, owner, name, n, model.NewID()}
		if at := slices.IndexFunc(stored, func(s share) bool { return s.Owner == owner }); at >= 0 {
			next.DocRev = stored[at].DocRev
			next.Total += stored[at].Total
		}
		docs[i] = next
	}
	saved, err := d.save(ctx, d.counters, docs)
	for i, ok := range saved {
		if !ok {
			refused = append(refused, owners[i])
		}
	}
	return refused, err
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	prefix := kit.JoinKey(owner, "")
	ofOwner := query{"startkey": prefix, "endkey": kit.PrefixEnd(prefix)}
	shares, err := documents[storage.Counter](ctx, d.counters, ofOwner)
	return document.Totals(shares), err
}

func (d *driver) ScanCounters(ctx context.Context, token string) (counters []storage.Counter, next string, err error) {
	shares, err := documents[storage.Counter](ctx, d.counters, query{"startkey": token, "limit": storage.ScanSize})
	for _, share := range shares {
		last := len(counters) - 1
		if last >= 0 && counters[last].Owner == share.Owner && counters[last].Name == share.Name {
			counters[last].Total += share.Total
		} else {
			counters = append(counters, share)
		}
	}
	// The last counter may have more shares, so the next call begins with it.
	if len(shares) == storage.ScanSize {
		last := len(counters) - 1
		return counters[:last], counterID(counters[last].Owner, counters[last].Name), err
	}
	return counters, "", unlessDropped(ctx, d.counters, err)
}
