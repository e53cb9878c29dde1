package dynamodb

import (
	"context"
	"math"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

func (d *driver) rowKey(key storage.RowKey) item {
	return d.key("rows", sortKey(kit.Partition(key), key.Key))
}

func (it item) row() storage.Row {
	key := kit.InPartition(it.text("shelf"), it.text("row_key"))
	return storage.Row{RowKey: key, Rev: it.rev(), Value: []byte(it.text("content"))}
}

func (it item) counter() storage.Counter {
	return storage.Counter{
		Owner: it.text("counter_owner"),
		Name:  it.text("counter_name"),
		Total: it.number("counter_total"),
	}
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	var wanted []item
	for _, key := range keys {
		if len(key.Key) <= storage.MaxRowKeyBytes { // no other can be stored, or even asked for
			wanted = append(wanted, d.rowKey(key))
		}
	}
	found, err := d.getWithContent(ctx, wanted)
	rows := make(map[storage.RowKey]storage.Row, len(found))
	for _, it := range found {
		row := it.row()
		rows[row.RowKey] = row
	}
	return rows, err
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	return storage.Each(ctx, writes, func(ctx context.Context, w storage.RowWrite) (bool, error) {
		next := d.rowKey(w.RowKey)
		unchanged := absent
		if w.Old != "" {
			unchanged = condition{"rev = :old", item{":old": text(string(w.Old))}}
		}
		if w.Rev == "" {
			old, applied, err := d.delete(ctx, next, unchanged)
			d.dropChunks(ctx, old)
			return applied, err
		}
		next["shelf"] = text(kit.Partition(w.RowKey))
		next["row_key"] = text(w.Key)
		next["rev"] = text(string(w.Rev))
		return d.swap(ctx, next, string(w.Value), unchanged)
	})
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) (rows []storage.Row, err error) {
	s := span{partition: "rows", prefix: sortKey(kit.Partition(r.At("")), ""), reverse: r.Reverse}
	if r.From != "" {
		s.after = s.prefix + r.From
	}
	found, err := d.withContent(ctx, func() ([]item, error) { return d.query(ctx, s, r.Limit) })
	for _, it := range found {
		rows = append(rows, it.row())
	}
	return rows, err
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	s := span{partition: "rows", after: token, only: "sk, shelf, row_key, rev"}
	return scan(ctx, d, s, func(it item) storage.Version[storage.RowKey] {
		return storage.Version[storage.RowKey]{Key: it.row().RowKey, Rev: it.rev()}
	})
}

func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	return storage.DoEach(ctx, owners, func(ctx context.Context, owner string) error {
		_, err := d.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
			TableName: &d.table, Key: d.key("counters", sortKey(owner, name)),
			UpdateExpression:          new("SET counter_owner = :owner, counter_name = :name ADD counter_total :n"),
			ExpressionAttributeValues: item{":owner": text(owner), ":name": text(name), ":n": number(n)},
		}, atMostOnce)
		return explain(err)
	})
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	found, err := d.query(ctx, span{partition: "counters", prefix: sortKey(owner, "")}, math.MaxInt)
	counters := make([]storage.Counter, len(found))
	for i, it := range found {
		counters[i] = it.counter()
	}
	return document.Totals(counters), err
}

func (d *driver) ScanCounters(ctx context.Context, token string) ([]storage.Counter, string, error) {
	return scan(ctx, d, span{partition: "counters", after: token}, item.counter)
}
