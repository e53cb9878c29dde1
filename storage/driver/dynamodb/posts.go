package dynamodb

import (
	"context"
	"maps"
	"math"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// tombstoneLife is far longer than any write that a tombstone has to beat can be under way.
const tombstoneLife = 24 * time.Hour

func listPartition(list model.List) string { return "list#" + string(list) }

func (it item) withHead(head model.Head) item {
	for i, field := range kit.HeadFields(head) {
		if field != "" {
			it[kit.HeadColumns[i]] = text(field)
		}
	}
	return it
}

func (it item) head() (model.Head, error) {
	fields := make(kit.Fields, len(kit.HeadColumns))
	for i, column := range kit.HeadColumns {
		fields[i] = it.text(column)
	}
	return fields.Head()
}

func (it item) rev() model.Revision { return model.Revision(it.text("rev")) }

func (d *driver) GetRecords(ctx context.Context, slugs []string) (map[string]kit.Record, error) {
	var keys []item
	for _, slug := range slugs {
		if slug != "" && len(slug) <= maxKeyBytes { // no other can be stored, or even asked for
			keys = append(keys, d.key("posts", slug))
		}
	}
	found, err := d.getWithContent(ctx, keys)
	if err != nil {
		return nil, err
	}
	records := make(map[string]kit.Record, len(found))
	for _, it := range found {
		record := kit.Record{Timestamp: it.number("stamp")}
		if it.rev() != "" {
			head, err := it.head()
			if err != nil {
				return nil, err
			}
			record.Post = &model.Post{Head: head, Extra: it.text("extra"), Body: it.text("content")}
		}
		records[it.text("sk")] = record
	}
	return records, nil
}

func (d *driver) SwapRecord(ctx context.Context, slug string, old int64, r kit.Record) (bool, error) {
	unchanged := absent
	if old != 0 {
		unchanged = condition{"stamp = :old", item{":old": number(old)}}
	}
	next := d.key("posts", slug)
	next["stamp"] = number(r.Timestamp)
	if r.Post == nil {
		return d.swap(ctx, next, "", unchanged)
	}
	if r.Post.Extra != "" {
		next["extra"] = text(r.Post.Extra)
	}
	return d.swap(ctx, next.withHead(r.Post.Head), r.Post.Body, unchanged)
}

func (d *driver) AddToLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	// A list is named before it has entries, so that none goes uncounted.
	names := make([]item, len(lists))
	for i, list := range lists {
		names[i] = d.key("lists", string(list))
	}
	if err := d.putAll(ctx, names); err != nil {
		return err
	}
	return d.putEntries(ctx, head, lists, timestamp, item{}.withHead(head))
}

// RemoveFromLists leaves tombstones, whose timestamps keep a late AddToLists from coming through.
func (d *driver) RemoveFromLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	return d.putEntries(ctx, head, lists, timestamp, item{expires: number(time.Now().Add(tombstoneLife).Unix())})
}

// putEntries lets the SDK repeat: an entry that is there already is as good as one written.
func (d *driver) putEntries(
	ctx context.Context, head model.Head, lists []model.List, timestamp int64, attributes item,
) error {
	attributes["stamp"] = number(timestamp)
	return storage.DoEach(ctx, lists, func(ctx context.Context, list model.List) error {
		entry := d.key(listPartition(list), kit.SortKey(head.Cursor()))
		maps.Copy(entry, attributes)
		_, err := d.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName:                 &d.table,
			Item:                      entry,
			ConditionExpression:       new("attribute_not_exists(pk) OR stamp < :stamp"),
			ExpressionAttributeValues: item{":stamp": number(timestamp)},
		})
		return unless(conditionFailed, err)
	})
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	return kit.PageEach(ctx, r, func(ctx context.Context, list model.List) ([]model.Head, error) {
		if len(list) > maxKeyBytes { // no post can be on it
			return nil, nil
		}
		s := span{partition: listPartition(list), after: kit.StartSortKey(r), reverse: r.Newer, live: true}
		entries, err := d.query(ctx, s, r.Limit)
		if err != nil {
			return nil, err
		}
		heads := make([]model.Head, len(entries))
		for i, entry := range entries {
			heads[i], err = entry.head()
			if err != nil {
				return nil, err
			}
		}
		return heads, nil
	})
}

// Sizes counts the entries themselves: a stored count could lose or repeat an add.
func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	names, err := d.query(ctx, span{partition: "lists", prefix: prefix}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	lists := make([]model.List, len(names))
	for i, name := range names {
		lists[i] = model.List(name.text("sk"))
	}
	return kit.GetEach(ctx, lists, func(ctx context.Context, list model.List) (int, bool, error) {
		size, err := d.count(ctx, span{partition: listPartition(list), live: true})
		return size, size > 0, err
	})
}

func (d *driver) ScanPosts(ctx context.Context, token string) ([]storage.Version[string], string, error) {
	s := span{partition: "posts", after: token, live: true, only: "sk, rev"}
	return scan(ctx, d, s, func(it item) storage.Version[string] {
		return storage.Version[string]{Key: it.text("sk"), Rev: it.rev()}
	})
}
