// Package redis keeps a blog in Redis: one server, a Sentinel's master or a Cluster.
package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens redis:// and rediss:// stores.
var Engine = storage.Engine{
	Schemes:       []string{"redis", "rediss"},
	Example:       "redis://localhost:6379",
	Options:       append([]string{"master", "sentinel_password_env"}, storage.TLSOptions...),
	PasswordAlone: true,
	TLSScheme:     "rediss",
	Port:          "6379",
	Database:      "0",
	SameDatabase:  sameDatabase,
	Validate:      validate,
	Connect:       connect,
}

type driver struct {
	client redis.UniversalClient
	// prefix has the blog's name in braces, which keeps its keys on one node of
	// a Cluster, where one script can reach them all.
	prefix string
	policy kit.Recheck
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	logging.Disable() // it would write over the screen
	options, err := clientOptions(a)
	if err != nil {
		return nil, err
	}
	client := redis.NewUniversalClient(options)
	// Only the server can tell whether one address is a node of a Cluster.
	info, err := client.Info(ctx, "cluster").Result()
	if redis.IsPermissionError(err) {
		err = nil
	}
	_, clustered := client.(*redis.ClusterClient)
	if !clustered && strings.Contains(info, "cluster_enabled:1") {
		_ = client.Close()
		options.IsClusterMode = true
		clustered = true
		client = redis.NewUniversalClient(options)
	}
	if err == nil && clustered && options.DB != 0 {
		err = storage.Refusal(storage.ErrInvalid, errors.New("a Cluster has only the database 0"))
	}
	if err != nil {
		_ = client.Close()
		return nil, explain(err)
	}
	return &driver{client: client, prefix: "billet:{" + a.Blog + "}:"}, nil
}

func validate(a storage.Address) error {
	if _, err := strconv.ParseUint(a.Database(), 10, 31); err != nil {
		return errors.New("what follows the host must be a database's number")
	}
	if a.Options.Has("sentinel_password_env") && !a.Options.Has("master") {
		return errors.New("sentinel_password_env= needs the master= to ask the Sentinels for")
	}
	return nil
}

const sentinelPort = "26379"

// servers returns the hosts with their ports. Those of a URL with master= are Sentinels.
func servers(a storage.Address) []string {
	if a.Options.Has("master") {
		return a.HostsOr(sentinelPort)
	}
	return a.Servers()
}

func sameDatabase(a, b storage.Address) bool {
	sameNumber := strings.TrimLeft(a.Database(), "0") == strings.TrimLeft(b.Database(), "0")
	sameMaster := a.Options.Get("master") == b.Options.Get("master")
	return sameNumber && sameMaster && storage.ShareServer(servers(a), servers(b))
}

func clientOptions(a storage.Address) (*redis.UniversalOptions, error) {
	db, _ := strconv.Atoi(a.Database()) // validate has read it
	tls, tlsErr := a.TLS(false)
	sentinelPassword, secretErr := a.Secret("sentinel_password_env")
	return &redis.UniversalOptions{
		Addrs: servers(a), DB: db, Username: a.User, Password: a.Password, TLSConfig: tls,
		MasterName: a.Options.Get("master"), SentinelPassword: sentinelPassword,
		// Or a user without a password would be ignored, and billet would act as the default one.
		AuthEmptyPassword: a.User != "default",
		// A retry after a lost reply would run a write twice.
		MaxRetries:    -1,
		DialerRetries: 1,
		// The callers' deadlines are the ones that count.
		ContextTimeoutEnabled: true, ReadTimeout: time.Minute, WriteTimeout: time.Minute,
		ReadBufferSize: 256 << 10, WriteBufferSize: 256 << 10,
		Protocol:                 2,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}, cmp.Or(tlsErr, secretErr)
}

func explain(err error) error {
	if redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return storage.Refusal(storage.ErrDenied, err)
	}
	if redis.IsOOMError(err) {
		return &storage.Error{
			Kind:   storage.ErrUnavailable,
			Reason: err.Error(),
			Next:   "the server is full; raise its maxmemory",
		}
	}
	return err
}

// BatchSize stays below 256, since put_posts.lua numbers the writes by a byte.
func (d *driver) BatchSize() int { return 250 }

func (d *driver) Close() error { return d.client.Close() }

// node returns the server that holds the blog.
func (d *driver) node(ctx context.Context) (*redis.Client, error) {
	if cluster, ok := d.client.(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, d.prefix)
	}
	return d.client.(*redis.Client), nil
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	node, err := d.node(ctx)
	if err != nil {
		return storage.Info{}, explain(err)
	}
	pipe := node.Pipeline()
	ping := pipe.Ping(ctx)
	server := redis.NewInfoCmd(ctx, "info", "server")
	_ = pipe.Process(ctx, server)
	aof := pipe.ConfigGet(ctx, "appendonly")
	fsync := pipe.ConfigGet(ctx, "appendfsync")
	snapshots := pipe.ConfigGet(ctx, "save")
	_, _ = pipe.Exec(ctx) // hosted servers often refuse CONFIG
	info := storage.Info{Engine: "Redis", Version: server.Item("Server", "redis_version")}
	logged := aof.Val()["appendonly"] == "yes"
	syncPolicy := fsync.Val()["appendfsync"]
	switch {
	case aof.Err() != nil:
		info.Durability = "in memory; the server doesn't say if it also writes to disk"
	case logged && syncPolicy == "always":
		info.Durability = "synced to disk"
	case logged:
		info.Durability = fmt.Sprintf("logged to disk, synced later (appendfsync %s)", syncPolicy)
	case snapshots.Val()["save"] != "":
		info.Durability = "in memory until the next snapshot"
	default:
		info.Durability = "in memory only"
		info.Volatile = true
	}
	if ping.Err() != nil {
		return info, explain(ping.Err())
	}
	return info, checkPolicy(ctx, node)
}

func (d *driver) Drop(ctx context.Context) error {
	node, err := d.node(ctx)
	if err != nil {
		return explain(err)
	}
	var cursor uint64
	for {
		keys, next, err := node.Scan(ctx, cursor, d.prefix+"*", storage.ScanSize).Result()
		if err != nil {
			return explain(err)
		}
		if len(keys) > 0 {
			if err := node.Unlink(ctx, keys...).Err(); err != nil {
				return explain(err)
			}
		}
		if next == 0 {
			return nil
		}
		cursor = next
	}
}
