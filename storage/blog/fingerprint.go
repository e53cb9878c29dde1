package blog

import (
	"context"
	"strings"

	"github.com/cespare/xxhash/v2"

	"billet/storage"
)

// Fingerprint shows whether a post's rows have changed, without reading their values.
type Fingerprint struct {
	// Hash changes with the post's comments, images and origin.
	Hash      uint64
	Commented bool
}

// Fingerprints returns one for each post that has comments, images or an origin, by id.
func (ad Admin) Fingerprints(ctx context.Context) (map[string]Fingerprint, error) {
	fingerprints := map[string]Fingerprint{}
	err := storage.Walk(ctx, ad.store.Driver.ScanRows, func(rows []storage.Version[storage.RowKey]) error {
		for _, row := range rows {
			postID := row.Key.Owner
			switch row.Key.Family {
			case storage.Family(comments), storage.Family(attachments):
			case storage.Family(origins):
				postID, _, _ = strings.Cut(row.Key.Key, " ")
			default:
				continue
			}
			fingerprint := fingerprints[postID]
			fingerprint.Hash += xxhash.Sum64String(string(row.Rev)) // a sum, as rows come in any order
			fingerprint.Commented = fingerprint.Commented || row.Key.Family == storage.Family(comments)
			fingerprints[postID] = fingerprint
		}
		return nil
	})
	return fingerprints, err
}
