package cassandra

import (
	"context"
	"errors"
	"strings"

	"github.com/gocql/gocql"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/kit"
)

// blog_entries is written by lightweight transactions only, and tagged_posts by
// plain writes only, which carry the record's timestamp.
var (
	headColumns = strings.Join(kit.HeadColumns, ", ")
	postColumns = strings.Join(kit.PostColumns, ", ")

	selectRecord = "SELECT " + postColumns + ", stamp FROM @blog_entries WHERE blog = ? AND slug = ?"
	swapRecord   = "UPDATE @blog_entries SET " + strings.Join(kit.PostColumns[1:], " = ?, ") +
		" = ?, stamp = ?, replaced = ? WHERE blog = ? AND slug = ? IF stamp = ?"
	insertEntry = "INSERT INTO @tagged_posts (" + headColumns + ", blog, list, place) VALUES (" +
		strings.Repeat("?, ", len(kit.HeadColumns)) + "?, ?, ?) USING TIMESTAMP ?"
	selectEntries = "SELECT " + headColumns + " FROM @tagged_posts WHERE blog = ? AND list = ? AND place "
)

func (d *driver) GetRecords(ctx context.Context, slugs []string) (map[string]kit.Record, error) {
	return kit.GetEach(ctx, slugs, d.getRecord)
}

func (d *driver) getRecord(ctx context.Context, slug string) (r kit.Record, found bool, err error) {
	fields := make(kit.Fields, len(kit.PostColumns))
	iter := d.query(ctx, selectRecord, d.blog, slug).Iter()
	err = read(iter, append(fields.Targets(), &r.Timestamp), func() error {
		found = true
		if id := fields[1]; id == "" { // the post was deleted
			return nil
		}
		post, err := fields.Post()
		r.Post = &post
		return err
	})
	return r, found, err
}

func (d *driver) SwapRecord(ctx context.Context, slug string, old int64, r kit.Record) (bool, error) {
	fields := make(kit.Fields, len(kit.PostColumns))
	var rev model.Revision
	if r.Post != nil {
		fields = kit.PostFields(*r.Post)
		rev = r.Post.Rev
	}
	expected := &old
	if old == 0 {
		expected = nil
	}
	args := append(fields[1:].Values(), r.Timestamp, old, d.blog, slug, expected)
	write := func() *gocql.Query { return d.query(ctx, swapRecord, args...) }
	return swap(write, func() (applied, again bool, err error) {
		const statement = "SELECT stamp, replaced, rev FROM @blog_entries WHERE blog = ? AND slug = ?"
		var timestamp, replaced int64
		var storedRev string
		err = readSerial(d.query(ctx, statement, d.blog, slug), &timestamp, &replaced, &storedRev)
		if err == nil && timestamp != old && replaced != old {
			err = errors.New("a write timed out, and later ones hide whether it applied")
		}
		return timestamp == r.Timestamp && storedRev == string(rev), timestamp == old, err
	})
}

func (d *driver) AddToLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	// A list is named before it has entries, so that none goes uncounted.
	names := d.session.NewBatch(gocql.UnloggedBatch).WithContext(ctx)
	for _, list := range lists {
		names.Query(d.qualify("INSERT INTO @lists (blog, list) VALUES (?, ?)"), d.blog, string(list))
	}
	if err := d.session.ExecuteBatch(names); err != nil {
		return explain(err)
	}
	// No batch here: one over several partitions fails at 50 KiB.
	fields := kit.HeadFields(head)
	sortKey := kit.SortKey(head.Cursor())
	return explain(storage.DoEach(ctx, lists, func(ctx context.Context, list model.List) error {
		return d.query(ctx, insertEntry, append(fields.Values(), d.blog, string(list), sortKey, timestamp)...).Exec()
	}))
}

func (d *driver) RemoveFromLists(ctx context.Context, head model.Head, lists []model.List, timestamp int64) error {
	const statement = "DELETE FROM @tagged_posts USING TIMESTAMP ? WHERE blog = ? AND list = ? AND place = ?"
	return explain(storage.DoEach(ctx, lists, func(ctx context.Context, list model.List) error {
		return d.query(ctx, statement, timestamp, d.blog, string(list), kit.SortKey(head.Cursor())).Exec()
	}))
}

func (d *driver) Page(ctx context.Context, r storage.Range) ([]model.Head, error) {
	statement := selectEntries + "> ? LIMIT ?"
	if r.Newer {
		statement = selectEntries + "< ? ORDER BY place DESC LIMIT ?"
	}
	return kit.PageEach(ctx, r, func(ctx context.Context, list model.List) (heads []model.Head, err error) {
		fields := make(kit.Fields, len(kit.HeadColumns))
		iter := d.query(ctx, statement, d.blog, string(list), kit.StartSortKey(r), r.Limit).Iter()
		err = read(iter, fields.Targets(), func() error {
			head, err := fields.Head()
			heads = append(heads, head)
			return err
		})
		return heads, err
	})
}

// Sizes counts the entries themselves: a counter column could lose or repeat an add.
func (d *driver) Sizes(ctx context.Context, prefix string) (map[model.List]int, error) {
	const selectLists = "SELECT list FROM @lists WHERE blog = ? AND list >= ? AND list < ?"
	const countEntries = "SELECT COUNT(*) FROM @tagged_posts WHERE blog = ? AND list = ?"
	var lists []model.List
	var list string
	iter := d.query(ctx, selectLists, d.blog, prefix, kit.PrefixEnd(prefix)).Iter()
	err := read(iter, []any{&list}, func() error {
		lists = append(lists, model.List(list))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return kit.GetEach(ctx, lists, func(ctx context.Context, list model.List) (size int, _ bool, err error) {
		err = d.query(ctx, countEntries, d.blog, string(list)).Scan(&size)
		return size, size > 0, explain(err)
	})
}

func (d *driver) ScanPosts(
	ctx context.Context, token string,
) (versions []storage.Version[string], next string, err error) {
	var slug, rev string
	next, err = d.scan(ctx, "blog_entries", "slug, rev", token, []any{&slug, &rev}, func() {
		if rev != "" {
			versions = append(versions, storage.Version[string]{Key: slug, Rev: model.Revision(rev)})
		}
	})
	return versions, next, err
}
