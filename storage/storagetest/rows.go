package storagetest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"billet/model"
	"billet/storage"
)

func newRow(owner, key, value string) storage.RowWrite {
	return storage.RowWrite{Row: storage.Row{
		RowKey: storage.RowKey{Family: "test", Owner: owner, Key: key}, Rev: model.NewRevision(), Value: []byte(value),
	}}
}

func (f *fixture) putRows(writes ...storage.RowWrite) string {
	f.Helper()
	applied, err := f.store.Driver.PutRows(f.ctx, writes)
	f.must(err)
	return fmt.Sprint(applied)
}

var rowPromises = []promise{
	{"rows are written on a condition", func(f *fixture) {
		first, second := newRow("o", "k", "1"), newRow("o", "k", "")
		equal(f, f.putRows(first, newRow("o:k", "k", "x")), "[true true]")
		equal(f, f.putRows(second, newRow("", "k", "x")), "[false true]")
		second.Old = first.Rev
		equal(f, f.putRows(second), "[true]")
		remove := storage.RowWrite{Row: storage.Row{RowKey: first.RowKey}, Old: first.Rev}
		equal(f, f.putRows(remove), "[false]")
		rows, err := f.store.Driver.GetRows(f.ctx, []storage.RowKey{first.RowKey, newRow("o", "none", "").RowKey})
		f.must(err)
		equal(f, len(rows), 1)
		equal(f, rows[first.RowKey].Rev, second.Rev)
		equal(f, len(rows[first.RowKey].Value), 0)
		remove.Old = second.Rev
		equal(f, f.putRows(remove), "[true]")
		equal(f, f.putRows(second), "[false]")
		equal(f, f.putRows(newRow("o", "k", "again")), "[true]")
	}},
	{"rows are sliced in the order of their bytes", func(f *fixture) {
		keys := []string{"0", "A", "_", "a", "a ", "a/b", "b", "é", "ｚ", "🍵"}
		writes := []storage.RowWrite{newRow("n", "m", ""), newRow("o ", "m", ""), newRow("O", "m", "")}
		for _, key := range keys {
			writes = append(writes, newRow("o", key, key))
		}
		f.putRows(writes...)
		for _, reverse := range []bool{false, true} {
			var got []string
			for r, more := (storage.RowRange{Family: "test", Owner: "o", Reverse: reverse, Limit: 3}), true; more; {
				rows, err := f.store.Driver.SliceRows(f.ctx, r)
				f.must(err)
				for _, row := range rows {
					got, r.From = append(got, string(row.Value)), row.Key
				}
				more = len(rows) == r.Limit
			}
			equal(f, strings.Join(got, "|"), strings.Join(keys, "|"))
			slices.Reverse(keys)
		}
	}},
	{"many rows on mingled shelves are each answered for", func(f *fixture) {
		random := rand.New(rand.NewPCG(1, 0))
		var early, writes []storage.RowWrite
		var keys []storage.RowKey
		var want []bool
		stored, onLong := map[storage.RowKey]model.Revision{}, 0
		for i := range storage.ScanSize + 100 {
			owner := "long"
			if i%20 == 0 {
				owner = []string{"a", "z"}[random.IntN(2)]
			} else {
				onLong++
			}
			w, taken := newRow(owner, fmt.Sprint(random.Int()), "x"), random.IntN(10) == 0
			writes = append(writes, w)
			keys = append(keys, w.RowKey)
			want = append(want, !taken)
			stored[w.RowKey] = w.Rev
			if taken {
				w.Rev = model.NewRevision()
				early, stored[w.RowKey] = append(early, w), w.Rev
			}
		}
		f.putRows(early...)
		equal(f, f.putRows(writes...), fmt.Sprint(want))

		rows, err := f.store.Driver.GetRows(f.ctx, keys)
		f.must(err)
		hasRev := func(row storage.Row, rev model.Revision) bool { return row.Rev == rev }
		equal(f, maps.EqualFunc(rows, stored, hasRev), true)
		scanned := map[storage.RowKey]model.Revision{}
		for _, v := range scan(f, f.store.Driver.ScanRows) {
			scanned[v.Key] = v.Rev
		}
		equal(f, maps.Equal(scanned, stored), true)
		slice, err := f.store.Driver.SliceRows(f.ctx, storage.RowRange{Family: "test", Owner: "long", Limit: len(keys)})
		f.must(err)
		equal(f, len(slice), onLong)
	}},
	{"rows at and past their limits", func(f *fixture) {
		long := strings.Repeat("k", storage.MaxRowKeyBytes)
		value := strings.Repeat("\xff\x00\x80a", storage.MaxRowValueBytes/4)
		var writes []storage.RowWrite
		for i := range 6 {
			writes = append(writes, newRow(long, fmt.Sprint(i)+long[1:], value))
		}
		f.putRows(writes...)
		rows, err := f.store.Driver.SliceRows(f.ctx, storage.RowRange{Family: "test", Owner: long, Limit: 10})
		f.must(err)
		equal(f, len(rows), len(writes))
		equal(f, bytes.Equal(rows[5].Value, []byte(value)), true)
		for _, w := range []storage.RowWrite{
			newRow("o", long+"k", ""), newRow("o", "k", value+"x"), newRow("o", "", ""), newRow("o", "a\x00b", ""),
		} {
			_, err := f.store.Driver.PutRows(f.ctx, []storage.RowWrite{w})
			f.fails(err, storage.ErrInvalid)
		}
	}},
	{"of racing row writes one wins", func(f *fixture) {
		lost := errors.New("lost")
		errs := race(func(int) error {
			applied, err := f.store.Driver.PutRows(f.ctx, []storage.RowWrite{newRow("o", "k", "")})
			if err == nil && !applied[0] {
				return lost
			}
			return err
		})
		equal(f, fmt.Sprint(slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, lost) })), "[<nil>]")
	}},
	{"scans find every row and counter", func(f *fixture) {
		want := map[storage.Version[storage.RowKey]]bool{}
		var writes []storage.RowWrite
		var owners []string
		for i := range storage.ScanSize + 50 {
			w := newRow(fmt.Sprint("o", i%300), fmt.Sprint("k", i), "")
			want[storage.Version[storage.RowKey]{Key: w.RowKey, Rev: w.Rev}] = true
			writes, owners = append(writes, w), append(owners, fmt.Sprint("o", i))
		}
		f.putRows(writes...)
		for _, v := range scan(f, f.store.Driver.ScanRows) {
			equal(f, want[v], true)
			delete(want, v)
		}
		equal(f, len(want), 0)
		f.must(f.store.Driver.Add(f.ctx, "n", owners, 2))
		counters := scan(f, f.store.Driver.ScanCounters)
		equal(f, len(counters), len(owners))
		equal(f, slices.Contains(counters, storage.Counter{Owner: "o7", Name: "n", Total: 2}), true)
	}},
}
