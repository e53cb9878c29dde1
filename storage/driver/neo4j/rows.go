package neo4j

import (
	"context"
	"math"
	"slices"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

var putRows = locked("Row") + `
UNWIND $writes AS write
CALL (write) {
  OPTIONAL MATCH (old:Row {key: write.key})
  WITH old WHERE coalesce(old.rev, '') = write.old
  DELETE old
  FOREACH (fields IN CASE WHEN write.next IS NULL THEN [] ELSE [write.next] END |
    CREATE (row:Row) SET row = fields, row.key = write.key)
  RETURN count(*) > 0 AS applied
}
RETURN applied`

// A SET that reads the property that it writes locks the node first.
const add = `
UNWIND $counters AS c
MERGE (counter:Counter {key: c.key}) ON CREATE SET counter.owner = c.owner, counter.name = $name, counter.total = 0
SET counter.total = counter.total + $n`

var readCounters = between("Counter", "ASC") + "RETURN n{.owner, .name, .total}"

type rowWrite struct {
	Key  string         `json:"key"`
	Old  model.Revision `json:"old"`
	Next *document.Row  `json:"next"`
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	found, err := get[document.Row](ctx, d, "Row", document.RowIDs(keys))
	return document.RowsByKey(found), err
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	batch := make([]rowWrite, len(writes))
	for i, w := range writes {
		batch[i] = rowWrite{Key: d.key(document.RowID(w.RowKey)), Old: w.Old}
		if w.Rev != "" {
			batch[i].Next = new(document.FromRow(w.Row))
		}
	}
	return run[bool](ctx, d, putRows, args{"writes": batch})
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	order := "ASC"
	if r.Reverse {
		order = "DESC"
	}
	low, high := document.RowBounds(r)
	statement := locked("Row") + "CALL () {" + between("Row", order) + "RETURN n} RETURN properties(n)"
	found, err := run[document.Row](ctx, d, statement, d.bounds(low, high, r.Limit))
	return document.Rows(found), err
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	return scan(ctx, d, "Row", token, document.RowKey)
}

func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	var counters []args
	// In one order, so that two transactions can't each wait for the other.
	for _, owner := range slices.Sorted(slices.Values(owners)) {
		counters = append(counters, args{"key": d.key(kit.JoinKey(owner, name)), "owner": owner})
	}
	return d.exec(ctx, add, args{"counters": counters, "name": name, "n": n})
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	prefix := kit.JoinKey(owner, "")
	found, err := run[storage.Counter](ctx, d, readCounters, d.bounds(prefix, kit.PrefixEnd(prefix), math.MaxInt32))
	return document.Totals(found), err
}

func (d *driver) ScanCounters(ctx context.Context, token string) ([]storage.Counter, string, error) {
	found, err := run[storage.Counter](ctx, d, readCounters, d.bounds(token, kit.PrefixEnd(""), storage.ScanSize))
	return found, document.AfterCounters(found), err
}
