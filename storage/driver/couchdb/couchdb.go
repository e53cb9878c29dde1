// Package couchdb keeps a blog in Apache CouchDB. A post is one document, and
// its lists are a view.
package couchdb

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"net/http"
	"regexp"
	"sync/atomic"

	"github.com/go-kivik/kivik/v4"
	"github.com/go-kivik/kivik/v4/couchdb"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens couchdb:// stores.
var Engine = storage.Engine{
	Schemes:  []string{"couchdb"},
	Example:  "couchdb://admin@localhost:5984/billet",
	Options:  storage.TLSOptions,
	Port:     "5984",
	TLSPort:  "6984",
	Database: "billet",
	Validate: validate,
	Connect:  connect,
}

const (
	format   = 1
	designID = "_design/billet"
)

var (
	//go:embed posts.json
	postsDesign []byte
	//go:embed rows.json
	rowsDesign []byte
)

// driver keeps posts, rows and counters in a database each, since a view reads every document of its database.
type driver struct {
	http                  *http.Client
	client                *kivik.Client
	posts, rows, counters *kivik.DB
	// conflicts counts the adds that met another.
	conflicts atomic.Int64
	safe      kit.Recheck
}

var prefixPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,99}$`)

func validate(a storage.Address) error {
	if !prefixPattern.MatchString(a.Database()) {
		return errors.New("what follows the host is a letter and up to 99 of a-z, 0-9 and _")
	}
	return kit.CheckOneHost(a)
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	web, url, err := kit.HTTPServer(a)
	if err != nil {
		return nil, err
	}
	// kivik wraps the transport of the client that it is given, and hides its idle connections.
	options := []kivik.Option{couchdb.OptionHTTPClient(new(*web)), couchdb.OptionNoRequestCompression()}
	if a.User != "" {
		options = append(options, couchdb.BasicAuth(a.User, a.Password))
	}
	client, err := kivik.New("couch", url, options...)
	if err != nil {
		return nil, storage.Refusal(storage.ErrInvalid, err)
	}
	own := func(name string) *kivik.DB { return client.DB(a.Database() + "-" + a.Blog + "-" + name) }
	d := &driver{http: web, client: client, posts: own("posts"), rows: own("rows"), counters: own("counters")}
	if _, err := client.Version(ctx); err != nil {
		_ = d.Close()
		return nil, explain(err)
	}
	return d, nil
}

func explain(err error) error {
	if status := kivik.HTTPStatus(err); status == http.StatusUnauthorized || status == http.StatusForbidden {
		return storage.Refusal(storage.ErrDenied, err)
	}
	return err
}

// unless drops the error that has the status.
func unless(status int, err error) error {
	if kivik.HTTPStatus(err) == status {
		return nil
	}
	return explain(err)
}

func (d *driver) BatchSize() int { return 100 }

// Close leaves the kivik client alone, which would wait for the calls under way.
func (d *driver) Close() error {
	d.http.CloseIdleConnections()
	return nil
}

func (d *driver) Exists(ctx context.Context) (bool, error) {
	_, err := d.posts.GetRev(ctx, designID)
	return err == nil, unless(http.StatusNotFound, err)
}

func (d *driver) Prepare(ctx context.Context) error {
	var design struct{ Format int }
	err := d.posts.Get(ctx, designID).ScanDoc(&design)
	if kivik.HTTPStatus(err) != http.StatusNotFound {
		return cmp.Or(explain(err), kit.CheckFormat(design.Format, format))
	}
	if err := d.create(ctx, d.counters, nil); err != nil {
		return err
	}
	if err := d.checkSafe(ctx); err != nil {
		return err
	}
	if err := d.create(ctx, d.rows, rowsDesign); err != nil {
		return err
	}
	// The posts come last, so that finding their design shows the rest to be there.
	return d.create(ctx, d.posts, postsDesign)
}

func (d *driver) create(ctx context.Context, db *kivik.DB, design []byte) error {
	oneCopy := kivik.Params(map[string]any{"n": 1, "q": 1})
	err := unless(http.StatusPreconditionFailed, d.client.CreateDB(ctx, db.Name(), oneCopy))
	if err != nil || design == nil {
		return err
	}
	_, err = db.Put(ctx, designID, design)
	return unless(http.StatusConflict, err)
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	server, err := d.client.Version(ctx)
	if err != nil {
		return storage.Info{}, explain(err)
	}
	info := storage.Info{Engine: "CouchDB", Version: server.Version, Durability: "synced to disk"}
	return info, d.checkCopies(ctx)
}

func (d *driver) Drop(ctx context.Context) error {
	for _, db := range []*kivik.DB{d.posts, d.rows, d.counters} {
		if err := unless(http.StatusNotFound, d.client.DestroyDB(ctx, db.Name())); err != nil {
			return err
		}
	}
	return nil
}
