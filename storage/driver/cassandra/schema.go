package cassandra

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gocql/gocql"

	"billet/storage"
	"billet/storage/driver/kit"
)

//go:embed schema.cql
var schema string

const format = 1

func (d *driver) Exists(ctx context.Context) (bool, error) {
	var found int
	err := d.query(ctx, "SELECT format FROM @blogs WHERE blog = ?", d.blog).Scan(&found)
	if code(err) == gocql.ErrCodeInvalid || errors.Is(err, gocql.ErrNotFound) {
		return false, nil
	}
	return err == nil, explain(err)
}

func (d *driver) Prepare(ctx context.Context) error {
	var found int
	err := d.query(ctx, "SELECT format FROM @blogs WHERE blog = ?", d.blog).Scan(&found)
	switch {
	case err == nil:
		return kit.CheckFormat(found, format)
	case code(err) == gocql.ErrCodeInvalid: // there is no such table
		if err := d.createSchema(ctx); err != nil {
			return explain(err)
		}
	case !errors.Is(err, gocql.ErrNotFound):
		return explain(err)
	}
	return explain(d.query(ctx, "INSERT INTO @blogs (blog, format) VALUES (?, ?)", d.blog, format).Exec())
}

// nodes counts the nodes of each data centre.
func (d *driver) nodes(ctx context.Context) (map[string]int, error) {
	// Queries go to the nodes in turn, and no node is among its own peers: two
	// lists of peers name them all, unless there is only the local one.
	centres := map[gocql.UUID]string{}
	var id gocql.UUID
	var centre string
	for _, table := range []string{"peers", "peers", "local"} {
		iter := d.query(ctx, "SELECT host_id, data_center FROM system."+table).Iter()
		err := read(iter, []any{&id, &centre}, func() error {
			centres[id] = centre
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	nodes := map[string]int{}
	for _, centre := range centres {
		nodes[centre]++
	}
	return nodes, nil
}

func (d *driver) replication(ctx context.Context) (replication map[string]string, err error) {
	const statement = "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?"
	err = d.query(ctx, statement, d.keyspace).Scan(&replication)
	return replication, err
}

func (d *driver) createSchema(ctx context.Context) error {
	statements := strings.Split(strings.ReplaceAll(schema, "{keyspace}.", "@"), ";")
	// Asking first spares a role that may only create tables from being refused.
	if _, err := d.replication(ctx); errors.Is(err, gocql.ErrNotFound) {
		nodes, err := d.nodes(ctx)
		if err != nil {
			return err
		}
		replication := "'class': 'NetworkTopologyStrategy'"
		for centre, n := range nodes {
			replication += fmt.Sprintf(", '%s': %d", strings.ReplaceAll(centre, "'", "''"), min(3, n))
		}
		create := fmt.Sprintf(`CREATE KEYSPACE IF NOT EXISTS "%s" WITH replication = {%s}`, d.keyspace, replication)
		if err := d.session.Query(create).WithContext(ctx).Exec(); err != nil {
			return err
		}
	}
	for _, statement := range statements {
		if err := d.query(ctx, statement).Exec(); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	info := storage.Info{Engine: "Cassandra", Durability: "in the commit log of a quorum"}
	var sync string
	if err := d.query(ctx, "SELECT release_version FROM system.local").Scan(&info.Version); err != nil {
		return info, explain(err)
	}
	// Not every role may read these, and servers before 4.0 lack the second.
	if replication, err := d.replication(ctx); err == nil {
		info.Durability += " of " + describeCopies(replication)
	}
	err := d.query(ctx, "SELECT value FROM system_views.settings WHERE name = 'commitlog_sync'").Scan(&sync)
	if err == nil {
		if sync == "periodic" {
			info.Durability += ", synced later"
		} else {
			info.Durability += ", synced to disk"
		}
	}
	return info, nil
}

// describeCopies counts the copies that a keyspace keeps in all data centres.
func describeCopies(replication map[string]string) string {
	copies, centres := 0, 0
	for _, factor := range replication {
		if n, _ := strconv.Atoi(factor); n > 0 { // the class is no number
			copies += n
			centres++
		}
	}
	if centres > 1 {
		return fmt.Sprintf("%d in %d data centres", copies, centres)
	}
	return strconv.Itoa(copies)
}

func (d *driver) Drop(ctx context.Context) error {
	for _, table := range []struct{ name, keyColumn string }{
		{"tagged_posts", "list"},
		{"blog_entries", "slug"},
		{"records", "shelf"},
		{"intents", "shelf"},
		{"counters", "owner"},
	} {
		if err := d.dropPartitions(ctx, table.name, table.keyColumn); err != nil {
			return explain(err)
		}
	}
	return explain(errors.Join(
		d.query(ctx, "DELETE FROM @lists WHERE blog = ?", d.blog).Exec(),
		d.query(ctx, "DELETE FROM @blogs WHERE blog = ?", d.blog).Exec(),
	))
}

// dropPartitions deletes the blog from a table whose partition key is the blog and one more column.
func (d *driver) dropPartitions(ctx context.Context, table, keyColumn string) error {
	var blog, key string
	var keys []string
	iter := d.query(ctx, "SELECT DISTINCT blog, "+keyColumn+" FROM @"+table).Iter()
	err := read(iter, []any{&blog, &key}, func() error {
		if blog == d.blog {
			keys = append(keys, key)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return storage.DoEach(ctx, keys, func(ctx context.Context, key string) error {
		return d.query(ctx, "DELETE FROM @"+table+" WHERE blog = ? AND "+keyColumn+" = ?", d.blog, key).Exec()
	})
}
