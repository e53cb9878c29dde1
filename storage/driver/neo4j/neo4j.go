// Package neo4j keeps a blog in Neo4j, through its HTTP Query API. Posts and
// their lists, tags among them, are nodes joined by relationships.
package neo4j

import (
	"context"
	_ "embed"
	"net/http"
	"net/url"
	"strings"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens neo4j:// stores.
var Engine = storage.Engine{
	Schemes:          []string{"neo4j"},
	Example:          "neo4j://neo4j@localhost:7474",
	Options:          storage.TLSOptions,
	Port:             "7474",
	TLSPort:          "7473",
	Database:         "neo4j",
	CaselessDatabase: true,
	Validate:         kit.CheckOneHost,
	Connect:          connect,
}

//go:embed schema.cypher
var schema string

const format = 1

type driver struct {
	http                     *http.Client
	endpoint, user, password string
	// blog begins the key of everything that the blog stores.
	blog string
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	client, server, err := kit.HTTPServer(a)
	if err != nil {
		return nil, err
	}
	d := &driver{
		http:     client,
		endpoint: server + "/db/" + url.PathEscape(a.Database()) + "/query/v2",
		user:     a.User,
		password: a.Password,
		blog:     a.Blog + "/",
	}
	if _, err := run[int](ctx, d, "RETURN 1", args{}); err != nil {
		_ = d.Close()
		return nil, err
	}
	return d, nil
}

func (d *driver) BatchSize() int { return 100 }

func (d *driver) Close() error {
	d.http.CloseIdleConnections()
	return nil
}

func (d *driver) Exists(ctx context.Context) (bool, error) {
	found, err := run[int](ctx, d, "MATCH (blog:Blog {key: $blog}) RETURN blog.format", args{})
	return len(found) > 0, err
}

func (d *driver) Prepare(ctx context.Context) error {
	found, err := run[int](ctx, d, "MATCH (blog:Blog {key: $blog}) RETURN blog.format", args{})
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return kit.CheckFormat(found[0], format)
	}
	for statement := range strings.SplitSeq(schema, ";") {
		if err := d.exec(ctx, statement, args{}); err != nil {
			return err
		}
	}
	return d.exec(ctx, "MERGE (blog:Blog {key: $blog}) ON CREATE SET blog.format = $format", args{"format": format})
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	const statement = "CALL dbms.components() YIELD name, versions, edition WHERE name = 'Neo4j Kernel' " +
		"RETURN versions[0] + ' ' + edition"
	versions, err := run[string](ctx, d, statement, args{})
	version := strings.Join(versions, ", ")
	return storage.Info{Engine: "Neo4j", Version: version, Durability: "synced to the transaction log"}, err
}

// Drop works in parts, since a transaction has to fit in the server's memory.
func (d *driver) Drop(ctx context.Context) error {
	for _, label := range []string{"Post", "List", "Row", "Counter", "Lock", "Blog"} {
		statement := "MATCH (n:" + label + ") WHERE n.key STARTS WITH $blog " +
			"WITH n LIMIT 1000 DETACH DELETE n RETURN count(*)"
		for more := true; more; {
			deleted, err := run[int](ctx, d, statement, args{})
			if err != nil {
				return err
			}
			more = deleted[0] == 1000
		}
	}
	return nil
}
