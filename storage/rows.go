package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"billet/model"
)

// Scan is one of a driver's scans.
type Scan[T any] func(ctx context.Context, token string) ([]T, string, error)

// Walk runs a scan to its end.
func Walk[T any](ctx context.Context, scan Scan[T], visit func([]T) error) error {
	token := ""
	for {
		items, next, err := scan(ctx, token)
		if err != nil {
			return err
		}
		if len(items) > 0 {
			if err := visit(items); err != nil {
				return err
			}
		}
		if next == "" {
			return nil
		}
		token = next
	}
}

// OnlyKey is the key of a row whose owner has no other in its family.
const OnlyKey = "-"

// Table is a family whose rows hold a T, as JSON.
type Table[T any] Family

// Item is a row of a Table. One that isn't stored has no revision.
type Item[T any] struct {
	RowKey
	Rev   model.Revision
	Value T
}

// Exists reports whether the item was found.
func (it Item[T]) Exists() bool { return it.Rev != "" }

// Put is the write that replaces the item, as it was read, with value.
func (it Item[T]) Put(value T) RowWrite {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a %s row can't be JSON: %v", it.Family, err))
	}
	return RowWrite{Row: Row{it.RowKey, model.NewRevision(), encoded}, Old: it.Rev}
}

// Delete is the write that removes the item, as it was read.
func (it Item[T]) Delete() RowWrite { return RowWrite{Row: Row{RowKey: it.RowKey}, Old: it.Rev} }

// At returns the item for a key that is taken to be free.
func (t Table[T]) At(owner, key string) Item[T] {
	return Item[T]{RowKey: RowKey{Family(t), owner, key}}
}

// Get reads one item, which may not exist.
func (t Table[T]) Get(ctx context.Context, d Base, owner, key string) (Item[T], error) {
	items := []Item[T]{t.At(owner, key)}
	err := t.Load(ctx, d, items)
	return items[0], err
}

// Load reads the items that At has named.
func (t Table[T]) Load(ctx context.Context, d Base, items []Item[T]) error {
	keys := make([]RowKey, len(items))
	for i, item := range items {
		keys[i] = item.RowKey
	}
	rows, err := d.GetRows(ctx, keys)
	if err != nil {
		return err
	}
	for i, key := range keys {
		row, found := rows[key]
		if !found {
			continue
		}
		items[i], err = t.Decode(row)
		if err != nil {
			return err
		}
	}
	return nil
}

// Slice reads a range of items. It fills in the range's family.
func (t Table[T]) Slice(ctx context.Context, d Base, r RowRange) ([]Item[T], error) {
	r.Family = Family(t)
	rows, err := d.SliceRows(ctx, r)
	if err != nil {
		return nil, err
	}
	items := make([]Item[T], len(rows))
	for i, row := range rows {
		items[i], err = t.Decode(row)
		if err != nil {
			return items[:i], err
		}
	}
	return items, nil
}

// All reads all of an owner's items.
func (t Table[T]) All(ctx context.Context, d Base, owner string) ([]Item[T], error) {
	var all []Item[T]
	r := RowRange{Owner: owner, Limit: ScanSize}
	for {
		items, err := t.Slice(ctx, d, r)
		all = append(all, items...)
		if err != nil || len(items) < r.Limit {
			return all, err
		}
		r.From = items[len(items)-1].Key
	}
}

// Decode reads a row of the table.
func (t Table[T]) Decode(row Row) (Item[T], error) {
	item := Item[T]{RowKey: row.RowKey, Rev: row.Rev}
	if err := json.Unmarshal(row.Value, &item.Value); err != nil {
		return item, fmt.Errorf("the %s row %q is damaged: %w", t, row.Key, err)
	}
	return item, nil
}

// PutRow makes one write, and reports whether it applied.
func PutRow(ctx context.Context, d Base, w RowWrite) (bool, error) {
	applied, err := d.PutRows(ctx, []RowWrite{w})
	return err == nil && applied[0], err
}

// PutPost makes one write, and reports whether it applied.
func PutPost(ctx context.Context, d Driver, w PostWrite) (bool, error) {
	applied, err := d.PutPosts(ctx, []PostWrite{w})
	return err == nil && applied[0], err
}

// Update reads a row, changes it and writes it, and starts again if someone else
// wrote it in between. change returns ErrUnchanged to leave the row as it is.
func (t Table[T]) Update(ctx context.Context, d Base, owner, key string, change func(*Item[T]) error) error {
	for {
		item, err := t.Get(ctx, d, owner, key)
		if err != nil {
			return err
		}
		err = change(&item)
		if errors.Is(err, ErrUnchanged) {
			return nil
		}
		if err != nil {
			return err
		}
		applied, err := PutRow(ctx, d, item.Put(item.Value))
		if applied || err != nil {
			return err
		}
	}
}

// ErrUnchanged tells Update that there is nothing to write.
var ErrUnchanged = errors.New("unchanged")

// Keys returns the key of each version.
func Keys[K comparable](versions []Version[K]) []K {
	keys := make([]K, len(versions))
	for i, v := range versions {
		keys[i] = v.Key
	}
	return keys
}
