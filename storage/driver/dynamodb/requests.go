package dynamodb

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"billet/storage"
	"billet/storage/driver/kit"
)

// The most items in one request.
const (
	maxReads  = 100
	maxWrites = 25
)

// condition is what must hold of the item that a write replaces.
type condition struct {
	expression string
	values     item
}

var absent = condition{expression: "attribute_not_exists(pk)"}

// put returns the item that it replaced.
func (d *driver) put(ctx context.Context, next item, c condition) (old item, applied bool, err error) {
	out, err := d.client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: &d.table, Item: next, ReturnValues: types.ReturnValueAllOld,
		ConditionExpression: &c.expression, ExpressionAttributeValues: c.values,
	}, atMostOnce)
	if err != nil {
		return nil, false, unless(conditionFailed, err)
	}
	return out.Attributes, true, nil
}

func (d *driver) delete(ctx context.Context, key item, c condition) (old item, applied bool, err error) {
	out, err := d.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: &d.table, Key: key, ReturnValues: types.ReturnValueAllOld,
		ConditionExpression: &c.expression, ExpressionAttributeValues: c.values,
	}, atMostOnce)
	if err != nil {
		return nil, false, unless(conditionFailed, err)
	}
	return out.Attributes, true, nil
}

// getAll returns those of the items that exist, in any order.
func (d *driver) getAll(ctx context.Context, keys []item) ([]item, error) {
	// A request may not name a key twice.
	var distinct []map[string]types.AttributeValue
	seen := map[[2]string]bool{}
	for _, key := range keys {
		if name := key.name(); !seen[name] {
			seen[name] = true
			distinct = append(distinct, key)
		}
	}
	batches := slices.Collect(slices.Chunk(distinct, maxReads))
	found, err := storage.Each(ctx, batches, d.getBatch)
	return slices.Concat(found...), err
}

// getBatch asks again for the keys that a reply leaves unprocessed.
func (d *driver) getBatch(ctx context.Context, keys []map[string]types.AttributeValue) (found []item, err error) {
	err = kit.Repeat(ctx, func() (bool, error) {
		out, err := d.client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{d.table: {Keys: keys, ConsistentRead: new(true)}},
		})
		if err != nil {
			return false, explain(err)
		}
		found = append(found, items(out.Responses[d.table])...)
		keys = out.UnprocessedKeys[d.table].Keys
		return len(keys) > 0, nil
	})
	return found, err
}

func (d *driver) putAll(ctx context.Context, all []item) error {
	return d.writeAll(ctx, all, func(it item) types.WriteRequest {
		return types.WriteRequest{PutRequest: &types.PutRequest{Item: it}}
	})
}

func (d *driver) deleteAll(ctx context.Context, keys []item) error {
	return d.writeAll(ctx, keys, func(key item) types.WriteRequest {
		return types.WriteRequest{DeleteRequest: &types.DeleteRequest{Key: key}}
	})
}

func (d *driver) writeAll(ctx context.Context, all []item, request func(item) types.WriteRequest) error {
	batches := slices.Collect(slices.Chunk(all, maxWrites))
	return storage.DoEach(ctx, batches, func(ctx context.Context, batch []item) error {
		var left []types.WriteRequest
		for _, it := range batch {
			left = append(left, request(it))
		}
		return kit.Repeat(ctx, func() (bool, error) {
			out, err := d.client.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{
				RequestItems: map[string][]types.WriteRequest{d.table: left},
			})
			if err != nil {
				return false, explain(err)
			}
			left = out.UnprocessedItems[d.table]
			return len(left) > 0, nil
		})
	})
}

// span is the items of a partition whose sort keys begin with prefix.
type span struct {
	partition, prefix string
	// after is the sort key that the span starts after, if not "".
	after   string
	reverse bool
	// live leaves out the tombstones, which have no revision.
	live bool
	// only names the attributes to read, if not all.
	only string
}

func (d *driver) queryOf(s span) *dynamodb.QueryInput {
	query := &dynamodb.QueryInput{
		TableName:                 &d.table,
		ConsistentRead:            new(true),
		ScanIndexForward:          new(!s.reverse),
		KeyConditionExpression:    new("pk = :pk"),
		ExpressionAttributeValues: item{":pk": text(d.partition(s.partition))},
	}
	if s.prefix != "" {
		*query.KeyConditionExpression += " AND begins_with(sk, :prefix)"
		query.ExpressionAttributeValues[":prefix"] = text(s.prefix)
	}
	if s.after != "" {
		query.ExclusiveStartKey = d.key(s.partition, s.after)
	}
	if s.live {
		query.FilterExpression = new("attribute_exists(rev)")
	}
	if s.only != "" {
		query.ProjectionExpression = &s.only
	}
	return query
}

// query returns the first items of a span. A reply ends at 1 MB, and its limit
// counts tombstones too, so a short one proves nothing.
func (d *driver) query(ctx context.Context, s span, limit int) (found []item, err error) {
	query := d.queryOf(s)
	for step := min(limit, storage.ScanSize); ; step = min(2*step, storage.ScanSize) {
		query.Limit = new(int32(step))
		out, err := d.client.Query(ctx, query)
		if err != nil {
			return nil, explain(err)
		}
		found = append(found, items(out.Items)...)
		query.ExclusiveStartKey = out.LastEvaluatedKey
		if len(found) >= limit || len(out.LastEvaluatedKey) == 0 {
			return found[:min(len(found), limit)], nil
		}
	}
}

func (d *driver) count(ctx context.Context, s span) (n int, err error) {
	query := d.queryOf(s)
	query.Select = types.SelectCount
	for pages := dynamodb.NewQueryPaginator(d.client, query); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return 0, explain(err)
		}
		n += int(page.Count)
	}
	return n, nil
}

// scan reads a part of a span, for one of the port's scans.
func scan[T any](ctx context.Context, d *driver, s span, read func(item) T) (all []T, next string, err error) {
	found, err := d.query(ctx, s, storage.ScanSize)
	for _, it := range found {
		all = append(all, read(it))
		if len(all) == storage.ScanSize {
			next = it.text("sk")
		}
	}
	return all, next, err
}
