package document

import (
	"unicode/utf8"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// Row keeps a value that is UTF-8 in Text, where a person can read it, and any other in Bytes.
type Row struct {
	Family storage.Family `json:"family"`
	Owner  string         `json:"owner"`
	Name   string         `json:"name"`
	Rev    model.Revision `json:"rev"`
	Text   string         `json:"text,omitempty"  bson:",omitempty"`
	Bytes  []byte         `json:"bytes,omitempty" bson:",omitempty"`
}

// FromRow returns a row's document.
func FromRow(r storage.Row) Row {
	row := Row{Family: r.Family, Owner: r.Owner, Name: r.Key, Rev: r.Rev}
	if utf8.Valid(r.Value) {
		row.Text = string(r.Value)
	} else {
		row.Bytes = r.Value
	}
	return row
}

func (r Row) read() storage.Row {
	key := storage.RowKey{Family: r.Family, Owner: r.Owner, Key: r.Name}
	return storage.Row{RowKey: key, Rev: r.Rev, Value: append(r.Bytes, r.Text...)}
}

// Rows reads documents, in their order.
func Rows(documents []Row) []storage.Row {
	rows := make([]storage.Row, len(documents))
	for i, document := range documents {
		rows[i] = document.read()
	}
	return rows
}

// RowsByKey reads documents, by key.
func RowsByKey(documents []Row) map[storage.RowKey]storage.Row {
	rows := make(map[storage.RowKey]storage.Row, len(documents))
	for _, row := range Rows(documents) {
		rows[row.RowKey] = row
	}
	return rows
}

// RowID is one name for a row. Those of a partition sort as their keys do.
func RowID(key storage.RowKey) string { return kit.JoinKey(kit.Partition(key), key.Key) }

// RowIDs returns the RowID of each key.
func RowIDs(keys []storage.RowKey) []string {
	ids := make([]string, len(keys))
	for i, key := range keys {
		ids[i] = RowID(key)
	}
	return ids
}

// RowKey undoes RowID.
func RowKey(id string) storage.RowKey { return kit.InPartition(kit.SplitKey(id)) }

// RowBounds returns the ids that a range lies between, the lower first.
func RowBounds(r storage.RowRange) (low, high string) {
	if r.Reverse {
		return RowID(r.At("")), RowID(r.At(kit.StartRowKey(r)))
	}
	return RowID(r.At(kit.StartRowKey(r))), kit.PrefixEnd(RowID(r.At("")))
}

// Totals returns one owner's counters by name.
func Totals(counters []storage.Counter) map[string]int64 {
	totals := make(map[string]int64, len(counters))
	for _, counter := range counters {
		totals[counter.Name] += counter.Total
	}
	return totals
}

// AfterCounters is the token that continues a scan in the order of kit.JoinKey(owner, name).
func AfterCounters(counters []storage.Counter) string {
	if len(counters) < storage.ScanSize {
		return ""
	}
	last := counters[len(counters)-1]
	return kit.JoinKey(last.Owner, last.Name)
}
