package sqlstore

import (
	"context"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// Rows are in the table "records", since ROWS and KEY are reserved words.
const whereRow = " WHERE blog = ? AND shelf = ? AND name = ?"

// GetRows implements storage.Driver.
func (s *Store) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	rows := make(map[storage.RowKey]storage.Row, len(keys))
	shelves := map[storage.RowKey][]string{}
	for _, key := range keys {
		shelf := storage.RowKey{Family: key.Family, Owner: key.Owner}
		shelves[shelf] = append(shelves[shelf], key.Key)
	}
	for shelf, names := range shelves {
		row, args := storage.Row{RowKey: shelf}, padded(names)
		query := "SELECT name, rev, value FROM records WHERE name IN (" + marks(len(args)) + ") AND blog = ? AND shelf = ?"
		err := s.Read(ctx, query, append(args, s.Blog, kit.Partition(shelf)), []any{&row.Key, &row.Rev, &row.Value}, func() error {
			rows[row.RowKey] = row
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// PutRows implements storage.Driver.
func (s *Store) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	applied := make([]bool, len(writes))
	return applied, s.Write(ctx, func(tx *Tx) (err error) {
		for i := 0; i < len(writes) && err == nil; i++ {
			applied[i], err = s.putRow(tx, writes[i])
		}
		return err
	})
}

func (s *Store) putRow(tx *Tx, w storage.RowWrite) (bool, error) {
	value := append([]byte{}, w.Value...) // never NULL
	switch {
	case w.Rev == "":
		return tx.Changes("DELETE FROM records"+whereRow+" AND rev = ?", s.Blog, kit.Partition(w.RowKey), w.Key, string(w.Old))
	case w.Old != "":
		return tx.Changes("UPDATE records SET rev = ?, value = ?"+whereRow+" AND rev = ?", string(w.Rev), value, s.Blog, kit.Partition(w.RowKey), w.Key, string(w.Old))
	}
	_, err := tx.Exec("INSERT INTO records (blog, shelf, name, rev, value) VALUES (?, ?, ?, ?, ?)", s.Blog, kit.Partition(w.RowKey), w.Key, string(w.Rev), value)
	if s.IsDuplicate(err) {
		return false, nil
	}
	return true, err
}

// SliceRows implements storage.Driver.
func (s *Store) SliceRows(ctx context.Context, r storage.RowRange) (rows []storage.Row, err error) {
	row := storage.Row{RowKey: r.At("")}
	query := "SELECT name, rev, value FROM records WHERE blog = ? AND shelf = ? AND name > ? ORDER BY name LIMIT ?"
	if r.Reverse {
		query = "SELECT name, rev, value FROM records WHERE blog = ? AND shelf = ? AND name < ? ORDER BY name DESC LIMIT ?"
	}
	err = s.Read(ctx, query, []any{s.Blog, kit.Partition(row.RowKey), kit.StartRowKey(r), r.Limit}, []any{&row.Key, &row.Rev, &row.Value}, func() error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

// ScanRows implements storage.Driver.
func (s *Store) ScanRows(ctx context.Context, token string) (versions []storage.Version[storage.RowKey], next string, err error) {
	var shelf, name string
	var rev model.Revision
	read := func(where string, args ...any) error {
		query := "SELECT shelf, name, rev FROM records WHERE " + where + " AND blog = ? ORDER BY shelf, name LIMIT ?"
		return s.Read(ctx, query, append(args, s.Blog, storage.ScanSize-len(versions)), []any{&shelf, &name, &rev}, func() error {
			if versions = append(versions, storage.Version[storage.RowKey]{Key: kit.InPartition(shelf, name), Rev: rev}); len(versions) == storage.ScanSize {
				next = kit.JoinKey(shelf, name)
			}
			return nil
		})
	}
	// In two steps: no one condition has both databases seek to the middle of a shelf.
	lastShelf, lastName := kit.SplitKey(token)
	if err = read("shelf = ? AND name > ?", lastShelf, lastName); err == nil && next == "" {
		err = read("shelf > ?", lastShelf)
	}
	return versions, next, err
}

// Add implements storage.Counters.
func (s *Store) Add(ctx context.Context, name string, owners []string, n int64) error {
	return s.Write(ctx, func(tx *Tx) error {
		for _, owner := range slices.Sorted(slices.Values(owners)) {
			if _, err := tx.Exec("INSERT INTO counters (blog, owner, name, total) VALUES (?, ?, ?, ?) "+s.AddOnConflict("total"), s.Blog, owner, name, n); err != nil {
				return err
			}
		}
		return nil
	})
}

// Totals implements storage.Counters.
func (s *Store) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	totals := map[string]int64{}
	var c storage.Counter
	return totals, s.Read(ctx, "SELECT name, total FROM counters WHERE blog = ? AND owner = ?", []any{s.Blog, owner}, []any{&c.Name, &c.Total}, func() error {
		totals[c.Name] = c.Total
		return nil
	})
}

// ScanCounters implements storage.Counters.
func (s *Store) ScanCounters(ctx context.Context, token string) (counters []storage.Counter, next string, err error) {
	owner, name := kit.SplitKey(token)
	var c storage.Counter
	const query = "SELECT owner, name, total FROM counters WHERE blog = ? AND owner >= ? AND (owner, name) > (?, ?) ORDER BY owner, name LIMIT ?"
	err = s.Read(ctx, query, []any{s.Blog, owner, owner, name, storage.ScanSize}, []any{&c.Owner, &c.Name, &c.Total}, func() error {
		if counters = append(counters, c); len(counters) == storage.ScanSize {
			next = kit.JoinKey(c.Owner, c.Name)
		}
		return nil
	})
	return counters, next, err
}
