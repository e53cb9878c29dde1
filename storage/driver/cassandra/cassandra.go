// Package cassandra keeps a blog in Apache Cassandra, at QUORUM.
package cassandra

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gocql/gocql"

	"billet/storage"
	"billet/storage/driver/kit"
)

// Engine opens cassandra:// stores.
var Engine = storage.Engine{
	Schemes:          []string{"cassandra"},
	Example:          "cassandra://localhost:9042/billet",
	Options:          append([]string{"dc"}, storage.TLSOptions...),
	Port:             "9042",
	Database:         "billet",
	CaselessDatabase: true,
	Validate:         validate,
	Connect:          connect,
}

var keyspacePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,47}$`)

type driver struct {
	session        *gocql.Session
	keyspace, blog string
}

func keyspace(a storage.Address) string { return strings.ToLower(a.Database()) }

func validate(a storage.Address) error {
	if !keyspacePattern.MatchString(keyspace(a)) {
		return errors.New("a keyspace's name is a letter and up to 47 of a-z, 0-9 and _")
	}
	return nil
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	d := &driver{keyspace: keyspace(a), blog: a.Blog}
	cluster, err := configure(a)
	if err != nil {
		return nil, err
	}
	centre := &centreFilter{name: a.Options.Get("dc")}
	cluster.HostFilter = centre
	// gocql takes no context here, so a session that comes too late is closed again.
	result := make(chan error)
	go func() {
		session, err := cluster.CreateSession()
		d.session = session
		select {
		case result <- err:
		case <-ctx.Done():
			if err == nil {
				session.Close()
			}
		}
	}()
	select {
	case err = <-result:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, cmp.Or(centre.refusal(), explainConnect(err))
	}
	return &kit.Stepwise{Steps: d}, nil
}

func configure(a storage.Address) (*gocql.ClusterConfig, error) {
	cluster := gocql.NewCluster(a.Servers()...)
	cluster.ProtoVersion = 4
	// Any two quorums of all copies overlap, so that one save wins and every later read sees it, in whichever
	// data centre. Reads can't stay local: settling a list, and the gate of a move, act on what they find.
	// With one data centre these levels are the same as the LOCAL_ ones.
	cluster.Consistency, cluster.SerialConsistency = gocql.Quorum, gocql.Serial
	cluster.ConnectTimeout = 2500 * time.Millisecond
	cluster.Timeout = time.Minute
	cluster.Dialer = &dialer{net.Dialer{Timeout: cluster.ConnectTimeout}}
	cluster.NumConns = 1
	cluster.WriteCoalesceWaitTime = 0
	cluster.ReconnectInterval = time.Second
	cluster.DefaultTimestamp = false // no write rests on this machine's clock alone
	cluster.Events.DisableSchemaEvents = true
	cluster.Logger = log.New(io.Discard, "", 0) // it would write over the screen
	// Peers don't say which port they take clients on.
	_, port, _ := net.SplitHostPort(cluster.Hosts[0])
	cluster.Port, _ = strconv.Atoi(port) // the address has checked both
	if a.User != "" {
		cluster.Authenticator = gocql.PasswordAuthenticator{Username: a.User, Password: a.Password}
	}
	tls, err := a.TLS(false)
	if tls != nil {
		cluster.SslOpts = &gocql.SslOptions{Config: tls, EnableHostVerification: true}
	}
	return cluster, err
}

// explainConnect reads gocql's message, since it flattens the errors of connecting to text.
func explainConnect(err error) error {
	reason := err.Error()
	if _, cause, ok := strings.Cut(reason, "unable to connect to initial hosts: "); ok {
		reason = cause
	}
	if strings.Contains(reason, "password") || strings.Contains(reason, "authentication required") {
		return storage.Refusal(storage.ErrDenied, errors.New(reason))
	}
	return errors.New(reason)
}

func code(err error) int {
	if failure, ok := errors.AsType[codedError](err); ok {
		return failure.Code()
	}
	return -1
}

func explain(err error) error {
	if code(err) == gocql.ErrCodeUnauthorized {
		return storage.Refusal(storage.ErrDenied, err)
	}
	return err
}

func (d *driver) BatchSize() int { return 32 }

func (d *driver) Close() error {
	d.session.Close()
	return nil
}

// query makes a statement in which a table's name is written @table.
func (d *driver) query(ctx context.Context, statement string, args ...any) *gocql.Query {
	return d.session.Query(d.qualify(statement), args...).WithContext(ctx)
}

func (d *driver) qualify(statement string) string {
	return strings.Replace(statement, "@", `"`+d.keyspace+`".`, 1)
}

// read scans each row into targets and then calls each.
func read(iter *gocql.Iter, targets []any, each func() error) error {
	for iter.Scan(targets...) {
		if err := each(); err != nil {
			_ = iter.Close()
			return err
		}
	}
	return explain(iter.Close())
}

// scan reads one page of a whole table. Partitions of other blogs come too:
// only ALLOW FILTERING could leave them out, and it would read them all the same.
func (d *driver) scan(
	ctx context.Context, table, columns, token string, targets []any, each func(),
) (next string, err error) {
	var blog string
	query := d.query(ctx, "SELECT blog, "+columns+" FROM @"+table)
	iter := query.PageSize(storage.ScanSize).PageState([]byte(token)).Iter()
	next = string(iter.PageState())
	return next, read(iter, append([]any{&blog}, targets...), func() error {
		if blog == d.blog {
			each()
		}
		return nil
	})
}

// swap runs a lightweight transaction. One that times out may still have applied.
// Then decide finds out with readSerial, and says whether to try again.
func swap(write func() *gocql.Query, decide func() (applied, again bool, err error)) (bool, error) {
	for {
		applied, err := write().MapScanCAS(map[string]any{})
		if code(err) != gocql.ErrCodeWriteTimeout && code(err) != gocql.ErrCodeCASWriteUnknown {
			return applied, explain(err)
		}
		applied, again, err := decide()
		for code(err) == gocql.ErrCodeReadTimeout || code(err) == gocql.ErrCodeWriteTimeout {
			applied, again, err = decide()
		}
		if !again || err != nil {
			return applied, err
		}
	}
}

// readSerial reads one row after finishing any transaction on it. It leaves targets alone if there is none.
func readSerial(q *gocql.Query, targets ...any) error {
	err := q.Consistency(gocql.Consistency(gocql.Serial)).Scan(targets...)
	if errors.Is(err, gocql.ErrNotFound) {
		return nil
	}
	return err
}

// codedError is any error that the server reports.
type codedError interface {
	error
	Code() int
}
