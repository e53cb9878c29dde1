package blog

import (
	"context"
	"strings"

	"github.com/cespare/xxhash/v2"

	"billet/storage"
)

// Fingerprint tells of what is stored beside a post, without reading it.
type Fingerprint struct {
	// Hash changes with the post's comments, images and origin.
	Hash      uint64
	Commented bool
}

// Fingerprints returns the outline of each post that has anything beside it, by id.
func (ad Admin) Fingerprints(ctx context.Context) (map[string]Fingerprint, error) {
	outlines := map[string]Fingerprint{}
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
			outline := outlines[postID]
			outline.Hash += xxhash.Sum64String(string(row.Rev)) // a sum, as rows come in any order
			outline.Commented = outline.Commented || row.Key.Family == storage.Family(comments)
			outlines[postID] = outline
		}
		return nil
	})
	return outlines, err
}
