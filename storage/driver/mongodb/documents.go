package mongodb

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
)

// find returns all that a query finds, however many replies that takes.
func find[T any](
	ctx context.Context, c *mongo.Collection, filter bson.M, how *options.FindOptionsBuilder,
) (found []T, err error) {
	cursor, err := c.Find(ctx, filter, how.SetBatchSize(storage.ScanSize))
	if err != nil {
		return nil, explain(err)
	}
	err = cursor.All(ctx, &found)
	return found, explain(err)
}

// first asks for the first few in the order of a field.
func first(limit int, field string, reverse bool) *options.FindOptionsBuilder {
	direction := 1
	if reverse {
		direction = -1
	}
	return options.Find().SetSort(bson.M{field: direction}).SetLimit(int64(limit))
}

// swap stores next, or with nil deletes, if old is the stored revision.
func swap[T any](ctx context.Context, c *mongo.Collection, id string, old model.Revision, next *T) (bool, error) {
	unchanged := bson.M{"_id": id, "rev": old}
	switch {
	case next == nil:
		result, err := c.DeleteOne(ctx, unchanged)
		return err == nil && result.DeletedCount == 1, explain(err)
	case old != "":
		result, err := c.ReplaceOne(ctx, unchanged, next)
		return err == nil && result.MatchedCount == 1, explain(err)
	}
	_, err := c.InsertOne(ctx, next)
	if mongo.IsDuplicateKeyError(err) {
		return false, nil
	}
	return err == nil, explain(err)
}

func scan[K comparable](
	ctx context.Context, c *mongo.Collection, token string, key func(string) K,
) ([]storage.Version[K], string, error) {
	how := first(storage.ScanSize, "_id", false).SetProjection(byRevision).SetHint(byRevision)
	found, err := find[document.Revision](ctx, c, bson.M{"_id": bson.M{"$gt": token}}, how)
	versions, next := document.Versions(found, key)
	return versions, next, err
}
