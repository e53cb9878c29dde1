package sqlite

import (
	"context"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/sqlstore"
	"billet/storage/driver/kit"
)

func index(post *model.Post) func(*sqlstore.Tx, int64) error {
	if !slices.Contains(post.Lists(), model.All) {
		return func(*sqlstore.Tx, int64) error { return nil }
	}
	tokens := strings.Join(post.Tokens(), " ")
	return func(tx *sqlstore.Tx, row int64) error {
		_, err := tx.Exec("INSERT INTO search (rowid, tokens) VALUES (?, ?)", row, tokens)
		return err
	}
}

// Candidates implements storage.Indexer.
func (d *driver) Candidates(
	ctx context.Context, prefixes []string, after model.Cursor, limit int,
) (slugs []string, err error) {
	// Quoted, a token is never syntax; and it can hold no quote itself.
	match := `"` + strings.Join(prefixes, `"* "`) + `"*`
	// The + makes SQLite walk the list in order and stop at the limit, rather than sort every match.
	const query = `SELECT (SELECT slug FROM posts WHERE n = post) FROM listings
		WHERE blog = ? AND list = ? AND place > ? AND +post IN (SELECT rowid FROM search WHERE search MATCH ?)
		ORDER BY place LIMIT ?`
	var slug string
	args := []any{d.Blog, string(model.All), kit.StartSortKey(storage.Range{From: after}), match, limit}
	err = d.Read(ctx, query, args, []any{&slug}, func() error {
		slugs = append(slugs, slug)
		return nil
	})
	return slugs, err
}
