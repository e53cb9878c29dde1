package sqlstore

import (
	"context"

	"billet/model"
	"billet/storage/driver/kit"
)

// RepairList implements storage.ListRepairer.
func (s *Store) RepairList(ctx context.Context, list model.List, strays []model.Head) error {
	return s.Write(ctx, func(tx *Tx) (err error) {
		exec := func(query string, args ...any) {
			if err == nil {
				_, err = tx.Exec(query, append([]any{s.Blog, string(list)}, args...)...)
			}
		}
		for _, stray := range strays {
			exec("DELETE FROM listings WHERE blog = ? AND list = ? AND place = ?", kit.SortKey(stray.Cursor()))
		}
		// A listing whose post has gone shows on no page, so nobody else can name it.
		exec("DELETE FROM listings WHERE blog = ? AND list = ? AND NOT EXISTS (SELECT 1 FROM posts WHERE n = post)")
		exec("REPLACE INTO lists (blog, list, size) SELECT ?, ?, COUNT(*) FROM listings WHERE blog = ? AND list = ?", s.Blog, string(list))
		return err
	})
}
