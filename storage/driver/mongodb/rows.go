package mongodb

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

type row struct {
	ID           string `bson:"_id"`
	document.Row `bson:",inline"`
}

func (d *driver) GetRows(ctx context.Context, keys []storage.RowKey) (map[storage.RowKey]storage.Row, error) {
	filter := bson.M{"_id": bson.M{"$in": document.RowIDs(keys)}}
	found, err := find[document.Row](ctx, d.rows, filter, options.Find())
	return document.RowsByKey(found), err
}

func (d *driver) PutRows(ctx context.Context, writes []storage.RowWrite) ([]bool, error) {
	return storage.Each(ctx, writes, func(ctx context.Context, w storage.RowWrite) (bool, error) {
		id := document.RowID(w.RowKey)
		var next *row
		if w.Rev != "" {
			next = &row{id, document.FromRow(w.Row)}
		}
		return swap(ctx, d.rows, id, w.Old, next)
	})
}

func (d *driver) SliceRows(ctx context.Context, r storage.RowRange) ([]storage.Row, error) {
	low, high := document.RowBounds(r)
	// The other index would find a row twice if its revision changed meanwhile.
	how := first(r.Limit, "_id", r.Reverse).SetHint("_id_")
	found, err := find[document.Row](ctx, d.rows, bson.M{"_id": bson.M{"$gt": low, "$lt": high}}, how)
	return document.Rows(found), err
}

func (d *driver) ScanRows(ctx context.Context, token string) ([]storage.Version[storage.RowKey], string, error) {
	return scan(ctx, d.rows, token, document.RowKey)
}

// Add is never repeated, since the client has retryable writes turned off.
func (d *driver) Add(ctx context.Context, name string, owners []string, n int64) error {
	adds := make([]mongo.WriteModel, len(owners))
	for i, owner := range owners {
		adds[i] = mongo.NewUpdateOneModel().SetUpsert(true).SetFilter(bson.M{"_id": kit.JoinKey(owner, name)}).
			SetUpdate(bson.M{"$inc": bson.M{"total": n}, "$setOnInsert": bson.M{"owner": owner, "name": name}})
	}
	_, err := d.counters.BulkWrite(ctx, adds)
	return explain(err)
}

func (d *driver) Totals(ctx context.Context, owner string) (map[string]int64, error) {
	prefix := kit.JoinKey(owner, "")
	filter := bson.M{"_id": bson.M{"$gte": prefix, "$lt": kit.PrefixEnd(prefix)}}
	found, err := find[storage.Counter](ctx, d.counters, filter, options.Find())
	return document.Totals(found), err
}

func (d *driver) ScanCounters(ctx context.Context, token string) ([]storage.Counter, string, error) {
	filter := bson.M{"_id": bson.M{"$gt": token}}
	found, err := find[storage.Counter](ctx, d.counters, filter, first(storage.ScanSize, "_id", false))
	return found, document.AfterCounters(found), err
}
