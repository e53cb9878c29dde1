package couchdb

import (
	"context"
	"slices"

	"billet/storage"
	"billet/storage/driver/internal/document"
)

type row struct {
	envelope
	document.Row
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	found, err := documents[document.Row](ctx, d.rows, query{"keys": document.RowIDs(keys)})
	return document.RowsByKey(found), err
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	changes := make([]change, len(writes))
	for i, w := range writes {
		changes[i] = change{id: document.RowID(w.RowKey), old: w.Old}
		if w.Rev != "" {
			changes[i].next = func(e envelope) any { return row{e, document.FromRow(w.Row)} }
		}
	}
	return d.swap(ctx, d.rows, changes)
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	start, end := document.RowBounds(r)
	if r.Reverse {
		start, end = end, start
	}
	// The range includes its start, so one more is read.
	between := query{"startkey": start, "endkey": end, "descending": r.Reverse, "limit": r.Limit + 1}
	found, err := documents[document.Row](ctx, d.rows, between)
	found = slices.DeleteFunc(found, func(row document.Row) bool { return row.Name == r.From })
	return document.Rows(found[:min(len(found), r.Limit)]), err
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	return scan(ctx, d.rows, token, document.RowKey)
}
