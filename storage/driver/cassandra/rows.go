package cassandra

import (
	"context"
	"maps"
	"slices"

	"github.com/gocql/gocql"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

func table(family storage.Family) string {
	if family == storage.Intents {
		return "@intents"
	}
	return "@records"
}

const whereRow = " WHERE blog = ? AND shelf = ? AND name = ?"

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	return kit.GetEach(ctx, keys, func(ctx context.Context, key storage.RowKey) (storage.Row, bool, error) {
		row := storage.Row{RowKey: key}
		iter := d.query(ctx, "SELECT rev, value FROM "+table(key.Family)+whereRow, d.blog, kit.Partition(key), key.Key).Iter()
		err := read(iter, []any{(*string)(&row.Rev), &row.Value}, func() error { return nil })
		return row, row.Rev != "", err
	})
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	// Transactions on one partition get in each other's way, so those take turns.
	shelves := map[string][]int{}
	for i, w := range writes {
		shelves[kit.Partition(w.RowKey)] = append(shelves[kit.Partition(w.RowKey)], i)
	}
	applied := make([]bool, len(writes))
	return applied, storage.DoEach(ctx, slices.Collect(maps.Values(shelves)), func(ctx context.Context, turns []int) (err error) {
		for _, i := range turns {
			if applied[i], err = d.putRow(ctx, writes[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *driver) putRow(ctx context.Context, w storage.RowWrite) (bool, error) {
	// An intent is written once and deleted once: fixed timestamps keep that order on any clock.
	statement, plain := "DELETE FROM @records", "DELETE FROM @intents USING TIMESTAMP 2"
	args := []any{d.blog, kit.Partition(w.RowKey), w.Key}
	if w.Rev != "" {
		statement, plain = "UPDATE @records SET rev = ?, value = ?", "UPDATE @intents USING TIMESTAMP 1 SET rev = ?, value = ?"
		args = append([]any{string(w.Rev), append([]byte{}, w.Value...)}, args...)
	}
	if w.Family == storage.Intents {
		return true, explain(d.query(ctx, plain+whereRow, args...).Exec())
	}
	expected := (*string)(&w.Old)
	if w.Old == "" {
		expected = nil
	}
	write := func() *gocql.Query { return d.query(ctx, statement+whereRow+" IF rev = ?", append(args, expected)...) }
	return swap(write, func() (applied, again bool, err error) {
		var stored model.Revision
		err = settled(d.query(ctx, "SELECT rev FROM @records"+whereRow, d.blog, kit.Partition(w.RowKey), w.Key), (*string)(&stored))
		return stored == w.Rev, stored == w.Old, err
	})
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) (rows []storage.Row, err error) {
	beyond := "> ? LIMIT ?"
	if r.Reverse {
		beyond = "< ? ORDER BY name DESC LIMIT ?"
	}
	row := storage.Row{RowKey: r.At("")}
	iter := d.query(ctx, "SELECT name, rev, value FROM "+table(r.Family)+" WHERE blog = ? AND shelf = ? AND name "+beyond, d.blog, kit.Partition(row.RowKey), kit.StartRowKey(r), r.Limit).Iter()
	err = read(iter, []any{&row.Key, (*string)(&row.Rev), &row.Value}, func() error {
		rows, row.Value = append(rows, row), nil // or gocql would reuse it
		return nil
	})
	return rows, err
}

func (d *driver) ScanRows(ctx context.Context, token string) (versions []storage.Version[storage.RowKey], next string, err error) {
	var shelf, name, rev string
	next, err = d.scan(ctx, "records", "shelf, name, rev", token, []any{&shelf, &name, &rev}, func() {
		versions = append(versions, storage.Version[storage.RowKey]{Key: kit.InPartition(shelf, name), Rev: model.Revision(rev)})
	})
	return versions, next, err
}

// Add is never repeated, since the session has no retry policy.
func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	return explain(storage.DoEach(ctx, owners, func(ctx context.Context, owner string) error {
		return d.query(ctx, "UPDATE @counters SET total = total + ? WHERE blog = ? AND owner = ? AND name = ?", n, d.blog, owner, name).Exec()
	}))
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	totals := map[string]int64{}
	var c storage.Counter
	iter := d.query(ctx, "SELECT name, total FROM @counters WHERE blog = ? AND owner = ?", d.blog, owner).Iter()
	return totals, read(iter, []any{&c.Name, &c.Total}, func() error { totals[c.Name] = c.Total; return nil })
}

func (d *driver) ScanCounters(ctx context.Context, token string) (counters []storage.Counter, next string, err error) {
	var c storage.Counter
	next, err = d.scan(ctx, "counters", "owner, name, total", token, []any{&c.Owner, &c.Name, &c.Total}, func() { counters = append(counters, c) })
	return counters, next, err
}
