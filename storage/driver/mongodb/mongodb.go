// Package mongodb keeps a blog in MongoDB. Every write is to one document, so a
// standalone server, which has no transactions, serves as well as a replica set.
package mongodb

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"
	wire "go.mongodb.org/mongo-driver/v2/x/mongo/driver"
	"go.mongodb.org/mongo-driver/v2/x/mongo/driver/topology"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens mongodb:// stores.
var Engine = storage.Engine{
	Schemes:  []string{"mongodb"},
	Example:  "mongodb://localhost:27017/billet",
	Options:  append([]string{"authSource", "replicaSet", "directConnection"}, storage.TLSOptions...),
	Port:     "27017",
	Database: "billet",
	Validate: validate,
	Connect:  connect,
}

const format = 1

// selectionTime ends sooner than the callers' deadlines, so that they learn why no server would do.
const selectionTime = 2 * time.Second

// The server's error codes.
const (
	unauthorized         = 13
	authenticationFailed = 18
)

var (
	byList = bson.D{{Key: "lists", Value: 1}, {Key: "place", Value: 1}}
	// byRevision lets a scan read no document.
	byRevision = bson.D{{Key: "_id", Value: 1}, {Key: "rev", Value: 1}}
)

type driver struct {
	db                           *mongo.Database
	blog                         string
	blogs, posts, rows, counters *mongo.Collection
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	settings, err := clientOptions(a)
	if err != nil {
		return nil, err
	}
	client, err := mongo.Connect(settings)
	if err != nil {
		return nil, storage.Refusal(storage.ErrInvalid, err)
	}
	db := client.Database(a.Database())
	if err := client.Ping(ctx, nil); err != nil {
		_ = client.Disconnect(ctx)
		return nil, explain(err)
	}
	own := func(name string) *mongo.Collection { return db.Collection(a.Blog + "." + name) }
	return &driver{db, a.Blog, db.Collection("blogs"), own("posts"), own("rows"), own("counters")}, nil
}

func validate(a storage.Address) error {
	switch {
	case len(a.Path) > 63 || strings.ContainsAny(a.Path, `/\. "$`):
		return errors.New(`a database's name is up to 63 bytes, without a space or any of /\."$`)
	case a.Options.Has("authSource") && a.User == "":
		return errors.New("authSource= needs a user to sign in as")
	case a.Options.Get("directConnection") == "true" && len(a.Hosts) > 1:
		return errors.New("directConnection=true takes one host")
	}
	return a.CheckSwitch("directConnection")
}

func clientOptions(a storage.Address) (*options.ClientOptions, error) {
	tls, err := a.TLS(false)
	settings := options.Client().SetAppName("billet").SetHosts(a.Servers()).SetTLSConfig(tls).
		SetDirect(a.Options.Get("directConnection") == "true").
		SetWriteConcern(&writeconcern.WriteConcern{W: writeconcern.WCMajority, Journal: new(true)}).
		SetRetryWrites(false).
		SetMaxPoolSize(16).
		SetServerSelectionTimeout(selectionTime)
	if set := a.Options.Get("replicaSet"); set != "" {
		settings.SetReplicaSet(set)
	}
	if a.User != "" {
		source := cmp.Or(a.Options.Get("authSource"), a.Path, "admin")
		settings.SetAuth(options.Credential{Username: a.User, Password: a.Password, AuthSource: source})
	}
	return settings, err
}

func explain(err error) error {
	// A refusal while connecting comes as the lower layer's error.
	handshake, _ := errors.AsType[wire.Error](err)
	failure, fromServer := errors.AsType[mongo.ServerError](err)
	if handshake.Code == authenticationFailed || fromServer && failure.HasErrorCode(unauthorized) {
		return storage.Refusal(storage.ErrDenied, err)
	}
	// The messages of these two are dumps of the client's state.
	if _, ok := errors.AsType[topology.WaitQueueTimeoutError](err); ok {
		return errors.New("no answer within " + selectionTime.String())
	}
	if selection, ok := errors.AsType[topology.ServerSelectionError](err); ok {
		for _, server := range selection.Desc.Servers {
			if server.LastError != nil {
				return server.LastError
			}
		}
		return errors.New("no server answers as the primary")
	}
	return err
}

func (d *driver) BatchSize() int { return 100 }

func (d *driver) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return d.db.Client().Disconnect(ctx)
}

func (d *driver) Exists(ctx context.Context) (bool, error) {
	found, err := d.blogs.CountDocuments(ctx, bson.M{"_id": d.blog})
	return found > 0, explain(err)
}

func (d *driver) Prepare(ctx context.Context) error {
	var blog struct{ Format int }
	err := d.blogs.FindOne(ctx, bson.M{"_id": d.blog}).Decode(&blog)
	if !errors.Is(err, mongo.ErrNoDocuments) {
		return cmp.Or(explain(err), kit.CheckFormat(blog.Format, format))
	}
	postIndexes := []mongo.IndexModel{{Keys: byList}, {Keys: byRevision}}
	if _, err := d.posts.Indexes().CreateMany(ctx, postIndexes); err != nil {
		return explain(err)
	}
	if _, err := d.rows.Indexes().CreateOne(ctx, mongo.IndexModel{Keys: byRevision}); err != nil {
		return explain(err)
	}
	_, err = swap(ctx, d.blogs, d.blog, "", &bson.M{"_id": d.blog, "format": format})
	return err
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	var build struct{ Version string }
	var hello struct {
		SetName string `bson:"setName"`
	}
	err := d.db.RunCommand(ctx, bson.M{"buildInfo": 1}).Decode(&build)
	if err == nil {
		err = d.db.RunCommand(ctx, bson.M{"hello": 1}).Decode(&hello)
	}
	// A server that keeps nothing on disk has no journal, and refuses every write that asks for one.
	info := storage.Info{Engine: "MongoDB", Version: build.Version, Durability: "synced to the journal"}
	if hello.SetName != "" {
		info.Durability += " of a majority of the replica set " + hello.SetName
	}
	return info, explain(err)
}

func (d *driver) Drop(ctx context.Context) error {
	// The blog's own document goes first, so that after a drop that is cut off, Prepare makes the indexes again.
	if _, err := d.blogs.DeleteOne(ctx, bson.M{"_id": d.blog}); err != nil {
		return explain(err)
	}
	return explain(cmp.Or(d.posts.Drop(ctx), d.rows.Drop(ctx), d.counters.Drop(ctx)))
}
