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
		statement := "SELECT rev, value FROM " + table(key.Family) + whereRow
		iter := d.query(ctx, statement, d.blog, kit.Partition(key), key.Key).Iter()
		err := read(iter, []any{(*string)(&row.Rev), &row.Value}, func() error { return nil })
		return row, row.Rev != "", err
	})
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	// Transactions on one partition get in each other's way, so those take turns.
	byPartition := map[string][]int{}
	for i, w := range writes {
		partition := kit.Partition(w.RowKey)
		byPartition[partition] = append(byPartition[partition], i)
	}
	applied := make([]bool, len(writes))
	putInTurn := func(ctx context.Context, indexes []int) (err error) {
		for _, i := range indexes {
			applied[i], err = d.putRow(ctx, writes[i])
			if err != nil {
				return err
			}
		}
		return nil
	}
	return applied, storage.DoEach(ctx, slices.Collect(maps.Values(byPartition)), putInTurn)
}

func (d *driver) putRow(ctx context.Context, w storage.RowWrite) (bool, error) {
	key := []any{d.blog, kit.Partition(w.RowKey), w.Key}
	args := key
	statement := "DELETE FROM @records"
	// An intent is written once and deleted once: fixed timestamps keep that order on any clock.
	intentStatement := "DELETE FROM @intents USING TIMESTAMP 2"
	if w.Rev != "" {
		value := append([]byte{}, w.Value...) // never null
		args = append([]any{string(w.Rev), value}, key...)
		statement = "UPDATE @records SET rev = ?, value = ?"
		intentStatement = "UPDATE @intents USING TIMESTAMP 1 SET rev = ?, value = ?"
	}
	if w.Family == storage.Intents {
		return true, explain(d.query(ctx, intentStatement+whereRow, args...).Exec())
	}
	expected := (*string)(&w.Old)
	if w.Old == "" {
		expected = nil
	}
	write := func() *gocql.Query { return d.query(ctx, statement+whereRow+" IF rev = ?", append(args, expected)...) }
	return swap(write, func() (applied, again bool, err error) {
		var stored model.Revision
		err = readSerial(d.query(ctx, "SELECT rev FROM @records"+whereRow, key...), (*string)(&stored))
		return stored == w.Rev, stored == w.Old, err
	})
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) (rows []storage.Row, err error) {
	beyond := "> ? LIMIT ?"
	if r.Reverse {
		beyond = "< ? ORDER BY name DESC LIMIT ?"
	}
	row := storage.Row{RowKey: r.At("")}
	statement := "SELECT name, rev, value FROM " + table(r.Family) + " WHERE blog = ? AND shelf = ? AND name " + beyond
	iter := d.query(ctx, statement, d.blog, kit.Partition(row.RowKey), kit.StartRowKey(r), r.Limit).Iter()
	err = read(iter, []any{&row.Key, (*string)(&row.Rev), &row.Value}, func() error {
		rows = append(rows, row)
		row.Value = nil // or gocql would reuse it
		return nil
	})
	return rows, err
}

func (d *driver) ScanRows(
	ctx context.Context, token string,
) (versions []storage.Version[storage.RowKey], next string, err error) {
	var partition, name, rev string
	next, err = d.scan(ctx, "records", "shelf, name, rev", token, []any{&partition, &name, &rev}, func() {
		key := kit.InPartition(partition, name)
		versions = append(versions, storage.Version[storage.RowKey]{Key: key, Rev: model.Revision(rev)})
	})
	return versions, next, err
}

// Add is never repeated, since the session has no retry policy.
func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	const statement = "UPDATE @counters SET total = total + ? WHERE blog = ? AND owner = ? AND name = ?"
	return explain(storage.DoEach(ctx, owners, func(ctx context.Context, owner string) error {
		return d.query(ctx, statement, n, d.blog, owner, name).Exec()
	}))
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	totals := map[string]int64{}
	var c storage.Counter
	iter := d.query(ctx, "SELECT name, total FROM @counters WHERE blog = ? AND owner = ?", d.blog, owner).Iter()
	return totals, read(iter, []any{&c.Name, &c.Total}, func() error {
		totals[c.Name] = c.Total
		return nil
	})
}

func (d *driver) ScanCounters(ctx context.Context, token string) (counters []storage.Counter, next string, err error) {
	var c storage.Counter
	next, err = d.scan(ctx, "counters", "owner, name, total", token, []any{&c.Owner, &c.Name, &c.Total}, func() {
		counters = append(counters, c)
	})
	return counters, next, err
}
