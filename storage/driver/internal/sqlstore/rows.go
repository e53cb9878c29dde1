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
	// One query for each partition, named here by a RowKey without a Key.
	namesIn := map[storage.RowKey][]string{}
	for _, key := range keys {
		partition := storage.RowKey{Family: key.Family, Owner: key.Owner}
		namesIn[partition] = append(namesIn[partition], key.Key)
	}
	rows := make(map[storage.RowKey]storage.Row, len(keys))
	for partition, names := range namesIn {
		args := padded(names)
		query := "SELECT name, rev, value FROM records WHERE name IN (" + placeholders(len(args)) +
			") AND blog = ? AND shelf = ?"
		args = append(args, s.Blog, kit.Partition(partition))
		row := storage.Row{RowKey: partition}
		err := s.Read(ctx, query, args, []any{&row.Key, &row.Rev, &row.Value}, func() error {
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
		for i, w := range writes {
			applied[i], err = s.putRow(tx, w)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) putRow(tx *Tx, w storage.RowWrite) (bool, error) {
	const (
		deleteRow = "DELETE FROM records" + whereRow + " AND rev = ?"
		updateRow = "UPDATE records SET rev = ?, value = ?" + whereRow + " AND rev = ?"
		insertRow = "INSERT INTO records (blog, shelf, name, rev, value) VALUES (?, ?, ?, ?, ?)"
	)
	partition := kit.Partition(w.RowKey)
	value := append([]byte{}, w.Value...) // never NULL
	switch {
	case w.Rev == "":
		return tx.Changes(deleteRow, s.Blog, partition, w.Key, string(w.Old))
	case w.Old != "":
		return tx.Changes(updateRow, string(w.Rev), value, s.Blog, partition, w.Key, string(w.Old))
	}
	_, err := tx.Exec(insertRow, s.Blog, partition, w.Key, string(w.Rev), value)
	if s.IsDuplicate(err) {
		return false, nil
	}
	return true, err
}

// SliceRows implements storage.Driver.
func (s *Store) SliceRows(ctx context.Context, r storage.RowRange) (rows []storage.Row, err error) {
	row := storage.Row{RowKey: r.At("")}
	beyond := "name > ? ORDER BY name"
	if r.Reverse {
		beyond = "name < ? ORDER BY name DESC"
	}
	query := "SELECT name, rev, value FROM records WHERE blog = ? AND shelf = ? AND " + beyond + " LIMIT ?"
	args := []any{s.Blog, kit.Partition(row.RowKey), kit.StartRowKey(r), r.Limit}
	err = s.Read(ctx, query, args, []any{&row.Key, &row.Rev, &row.Value}, func() error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

// ScanRows implements storage.Driver.
func (s *Store) ScanRows(
	ctx context.Context, token string,
) (versions []storage.Version[storage.RowKey], next string, err error) {
	var partition, name string
	var rev model.Revision
	read := func(where string, args ...any) error {
		query := "SELECT shelf, name, rev FROM records WHERE " + where + " AND blog = ? ORDER BY shelf, name LIMIT ?"
		args = append(args, s.Blog, storage.ScanSize-len(versions))
		return s.Read(ctx, query, args, []any{&partition, &name, &rev}, func() error {
			key := kit.InPartition(partition, name)
			versions = append(versions, storage.Version[storage.RowKey]{Key: key, Rev: rev})
			if len(versions) == storage.ScanSize {
				next = kit.JoinKey(partition, name)
			}
			return nil
		})
	}
	// First the rest of the last partition, then the later ones: there is no single
	// condition with which both databases seek to the middle of a partition.
	lastPartition, lastName := kit.SplitKey(token)
	err = read("shelf = ? AND name > ?", lastPartition, lastName)
	if err == nil && next == "" {
		err = read("shelf > ?", lastPartition)
	}
	return versions, next, err
}

// Add implements storage.Counters.
func (s *Store) Add(ctx context.Context, name string, owners []string, n int64) error {
	query := "INSERT INTO counters (blog, owner, name, total) VALUES (?, ?, ?, ?) " + s.AddOnConflict("total")
	return s.Write(ctx, func(tx *Tx) error {
		for _, owner := range slices.Sorted(slices.Values(owners)) {
			if _, err := tx.Exec(query, s.Blog, owner, name, n); err != nil {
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
	const query = "SELECT name, total FROM counters WHERE blog = ? AND owner = ?"
	return totals, s.Read(ctx, query, []any{s.Blog, owner}, []any{&c.Name, &c.Total}, func() error {
		totals[c.Name] = c.Total
		return nil
	})
}

// ScanCounters implements storage.Counters.
func (s *Store) ScanCounters(ctx context.Context, token string) (counters []storage.Counter, next string, err error) {
	owner, name := kit.SplitKey(token)
	var c storage.Counter
	const query = "SELECT owner, name, total FROM counters " +
		"WHERE blog = ? AND owner >= ? AND (owner, name) > (?, ?) ORDER BY owner, name LIMIT ?"
	args := []any{s.Blog, owner, owner, name, storage.ScanSize}
	err = s.Read(ctx, query, args, []any{&c.Owner, &c.Name, &c.Total}, func() error {
		counters = append(counters, c)
		if len(counters) == storage.ScanSize {
			next = kit.JoinKey(c.Owner, c.Name)
		}
		return nil
	})
	return counters, next, err
}
