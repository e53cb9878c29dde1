package dynamodb

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"billet/storage/driver/kit"
)

const format = 1

// expires holds an item's time to live, under a name that no other program's items have.
const expires = "billet_expires"

func (d *driver) Exists(ctx context.Context) (bool, error) {
	found, err := d.getFormat(ctx)
	if err != nil {
		return false, unless(noSuchTable, err)
	}
	return found.Item != nil, nil
}

// getFormat reads the item that says that the blog exists, and in which format.
func (d *driver) getFormat(ctx context.Context) (*dynamodb.GetItemOutput, error) {
	return d.client.GetItem(ctx, &dynamodb.GetItemInput{
		TableName:      &d.table,
		Key:            d.key("blog", "format"),
		ConsistentRead: new(true),
	})
}

func (d *driver) Prepare(ctx context.Context) error {
	found, err := d.getFormat(ctx)
	switch {
	case code(err) == noSuchTable:
		if err := d.createTable(ctx); err != nil {
			return explain(err)
		}
	case err != nil:
		return explain(err)
	case found.Item != nil:
		return kit.CheckFormat(int(item(found.Item).number("format")), format)
	}
	if err := d.expireTombstones(ctx); err != nil {
		return explain(err)
	}
	formatItem := d.key("blog", "format")
	formatItem["format"] = number(format)
	_, _, err = d.put(ctx, formatItem, absent)
	return err
}

func (d *driver) createTable(ctx context.Context) error {
	_, err := d.client.CreateTable(ctx, &dynamodb.CreateTableInput{
		TableName:   &d.table,
		BillingMode: types.BillingModePayPerRequest,
		KeySchema: []types.KeySchemaElement{
			{AttributeName: new("pk"), KeyType: types.KeyTypeHash},
			{AttributeName: new("sk"), KeyType: types.KeyTypeRange},
		},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new("sk"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	if err := unless(tableExists, err); err != nil {
		return err
	}
	often := func(o *dynamodb.TableExistsWaiterOptions) {
		o.MinDelay, o.MaxDelay = 100*time.Millisecond, 2*time.Second
	}
	waiter := dynamodb.NewTableExistsWaiter(d.client, often)
	return waiter.Wait(ctx, &dynamodb.DescribeTableInput{TableName: &d.table}, time.Minute)
}

func (d *driver) expireTombstones(ctx context.Context) error {
	ttl, err := d.client.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: &d.table})
	if err != nil {
		return unless(notImplemented, err)
	}
	description := ttl.TimeToLiveDescription
	if description == nil || description.TimeToLiveStatus != types.TimeToLiveStatusDisabled {
		return nil
	}
	_, err = d.client.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
		TableName:               &d.table,
		TimeToLiveSpecification: &types.TimeToLiveSpecification{AttributeName: new(expires), Enabled: new(true)},
	})
	if code(err) == notValid { // another client has just done it
		return nil
	}
	return unless(notImplemented, err)
}

// Drop alone scans the table: nothing else finds the chunks of a write that was cut off.
func (d *driver) Drop(ctx context.Context) error {
	pages := dynamodb.NewScanPaginator(d.client, &dynamodb.ScanInput{
		TableName:                 &d.table,
		ConsistentRead:            new(true),
		ProjectionExpression:      new("pk, sk"),
		FilterExpression:          new("begins_with(pk, :blog)"),
		ExpressionAttributeValues: item{":blog": text(d.partition(""))},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return explain(err)
		}
		if err := d.deleteAll(ctx, items(page.Items)); err != nil {
			return explain(err)
		}
	}
	return nil
}
