package mongodb

import (
	"cmp"
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

// maxMerged is how many index ranges the server merges in order. Given more, it sorts all they hold.
const maxMerged = 200

func (d *driver) GetPosts(ctx context.Context, slugs []string) (map[string]model.Post, error) {
	found, err := find[document.Post](ctx, d.posts, bson.M{"_id": bson.M{"$in": slugs}}, options.Find())
	posts, damage := document.Posts(found)
	return posts, cmp.Or(err, damage)
}

// PutPosts makes no bulk write, which wouldn't tell which conditions held.
func (d *driver) PutPosts(ctx context.Context, writes []storage.PostWrite) ([]bool, error) {
	return storage.Each(ctx, writes, func(ctx context.Context, w storage.PostWrite) (bool, error) {
		var next *document.Post
		if w.New != nil {
			next = new(document.FromPost(*w.New))
		}
		return swap(ctx, d.posts, w.Slug(), w.OldRev(), next)
	})
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	beyond := "$gt"
	if r.Newer {
		beyond = "$lt"
	}
	groups := slices.Collect(slices.Chunk(r.Lists, maxMerged))
	pages, err := storage.Each(ctx, groups, func(ctx context.Context, lists []model.List) ([]document.Head, error) {
		filter := bson.M{"lists": bson.M{"$in": lists}, "place": bson.M{beyond: kit.StartSortKey(r)}}
		how := first(r.Limit, "place", r.Newer).SetHint(byList).SetProjection(bson.M{"body": 0, "extra": 0, "lists": 0})
		return find[document.Head](ctx, d.posts, filter, how)
	})
	heads, damage := document.Heads(slices.Concat(pages...))
	return kit.Merge(r, heads), cmp.Or(err, damage)
}

func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	prefixed := bson.M{"$gte": prefix, "$lt": kit.PrefixEnd(prefix)}
	cursor, err := d.posts.Aggregate(ctx, []bson.M{
		{"$match": bson.M{"lists": bson.M{"$elemMatch": prefixed}}},
		{"$unwind": "$lists"},
		{"$match": bson.M{"lists": prefixed}},
		{"$group": bson.M{"_id": "$lists", "size": bson.M{"$sum": 1}}},
	})
	if err != nil {
		return nil, explain(err)
	}
	var sizes []document.Size
	err = cursor.All(ctx, &sizes)
	return document.Sizes(sizes), explain(err)
}

func (d *driver) ScanPosts(ctx context.Context, token string) ([]storage.Version[string], string, error) {
	return scan(ctx, d.posts, token, document.Slug)
}
