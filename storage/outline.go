package storage

import (
	"context"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Outline tells of what is stored beside a post, without reading it.
type Outline struct {
	// Stamp changes with the post's comments, images and origin.
	Stamp     uint64
	Commented bool
}

// Outlines returns the outline of each post that has anything beside it, by id.
func (s *Store) Outlines(ctx context.Context) (map[string]Outline, error) {
	outlines := map[string]Outline{}
	err := Walk(ctx, s.Driver.ScanRows, func(rows []Version[RowKey]) error {
		for _, row := range rows {
			postID := row.Key.Owner
			switch row.Key.Family {
			case Family(comments), Family(attachments):
			case Family(origins):
				postID, _, _ = strings.Cut(row.Key.Key, " ")
			default:
				continue
			}
			outline := outlines[postID]
			outline.Stamp += xxhash.Sum64String(string(row.Rev)) // a sum, as rows come in any order
			outline.Commented = outline.Commented || row.Key.Family == Family(comments)
			outlines[postID] = outline
		}
		return nil
	})
	return outlines, err
}
