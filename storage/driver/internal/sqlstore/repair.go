package sqlstore

import (
	"context"

	"billet/model"
	"billet/storage/driver/kit"
)

// RepairList implements storage.ListRepairer.
func (s *Store) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	// A listing whose post has gone shows on no page, so it can't be among the strays.
	const deleteOrphans = "DELETE FROM listings WHERE blog = ? AND list = ? " +
		"AND NOT EXISTS (SELECT 1 FROM posts WHERE n = post)"
	const recount = "REPLACE INTO lists (blog, list, size) " +
		"SELECT ?, ?, COUNT(*) FROM listings WHERE blog = ? AND list = ?"
	name := string(list)
	return s.Write(ctx, func(tx *Tx) error {
		for _, stray := range strays {
			if _, err := tx.Exec(deleteListing, s.Blog, name, kit.SortKey(stray.Cursor())); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(deleteOrphans, s.Blog, name); err != nil {
			return err
		}
		_, err := tx.Exec(recount, s.Blog, name, s.Blog, name)
		return err
	})
}
