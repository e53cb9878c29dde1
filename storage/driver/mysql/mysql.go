// Package mysql keeps a blog in MySQL or MariaDB.
package mysql

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"billet/storage"
	"billet/storage/driver/internal/sqlstore"
	"billet/storage/driver/kit"
)

// Engine opens mysql:// stores.
var Engine = storage.Engine{
	Schemes:       []string{"mysql"},
	Example:       "mysql://user@localhost:3306/billet",
	Options:       slices.Concat(storage.TLSOptions, modeOptions),
	PasswordAlone: true,
	Port:          "3306",
	Database:      "billet",
	Validate:      validate,
	Connect:       connect,
}

//go:embed schema.sql
var schema string

const format = 1

// The server's error numbers.
const (
	databaseDenied  = 1044
	accessDenied    = 1045
	unknownDatabase = 1049
	duplicateKey    = 1062
	badDatabaseName = 1102
	hostDenied      = 1130
	tableDenied     = 1142
	unknownTable    = 1146
	deadlock        = 1213
	pluginDenied    = 1698
)

type driver struct {
	*sqlstore.Store
	database string
	// server is signed in to no database, for when the blog's doesn't exist yet.
	server *sql.DB
}

func connect(ctx context.Context, a storage.Address) (storage.Driver, error) {
	d := &driver{database: a.Database()}
	db, err := open(a, d.database)
	if err != nil {
		return nil, err
	}
	d.server, _ = open(a, "") // this can't fail if the first one didn't
	d.server.SetMaxIdleConns(0)
	d.Store = &sqlstore.Store{DB: db, Blog: a.Blog, Dialect: sqlstore.Dialect{
		// MySQL's newer spelling, with a row alias, is unknown to MariaDB.
		AddOnConflict: func(column string) string {
			return fmt.Sprintf("ON DUPLICATE KEY UPDATE %[1]s = %[1]s + VALUES(%[1]s)", column)
		},
		IsDuplicate: func(err error) bool { return number(err) == duplicateKey },
		Transact:    d.transact,
		Remote:      true,
		Explain:     explain,
	}}
	if err := db.PingContext(ctx); err != nil && number(err) != unknownDatabase {
		_ = d.Close()
		return nil, explain(err)
	}
	return d, nil
}

func open(a storage.Address, database string) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.User = a.User
	config.Passwd = a.Password
	config.DBName = database
	config.ClientFoundRows = true      // or an UPDATE to the same values would look like a conflict
	config.Logger = &mysql.NopLogger{} // it would write over the screen
	config.Addr = a.Servers()[0]
	var err error
	config.TLS, err = tlsConfig(a)
	if err != nil {
		return nil, err
	}
	plain, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector{plain})
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	db.SetConnMaxIdleTime(3 * time.Minute) // before a proxy drops it without a word
	return db, nil
}

func number(err error) uint16 {
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return failure.Number
	}
	return 0
}

func explain(err error) error {
	switch number(err) {
	case databaseDenied, accessDenied, hostDenied, tableDenied, pluginDenied:
		return storage.Refusal(storage.ErrDenied, err)
	case badDatabaseName:
		return storage.Refusal(storage.ErrInvalid, err)
	}
	return err
}

func (d *driver) BatchSize() int { return 64 }
func (d *driver) Close() error   { return errors.Join(d.DB.Close(), d.server.Close()) }

// transact repeats only after a deadlock, which the server has rolled back.
func (d *driver) transact(ctx context.Context, write func(*sql.Tx) error) error {
	return kit.Repeat(ctx, func() (bool, error) {
		err := sqlstore.InTransaction(ctx, d.DB, write)
		return number(err) == deadlock, err
	})
}

func (d *driver) Exists(ctx context.Context) (bool, error) {
	var found int
	err := d.DB.QueryRowContext(ctx, "SELECT COUNT(*) FROM billet_format").Scan(&found)
	if number(err) == unknownDatabase || number(err) == unknownTable {
		return false, nil
	}
	if err != nil || found == 0 {
		return false, explain(err)
	}
	return d.HasBlog(ctx)
}

func (d *driver) Prepare(ctx context.Context) error {
	var found int
	err := d.DB.QueryRowContext(ctx, "SELECT COALESCE(MAX(format), 0) FROM billet_format").Scan(&found)
	if number(err) == unknownDatabase {
		quoted := "`" + strings.ReplaceAll(d.database, "`", "``") + "`"
		_, err = d.server.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+quoted)
	}
	if err != nil && number(err) != unknownTable {
		return explain(err)
	}
	if found > 0 {
		return kit.CheckFormat(found, format)
	}
	for statement := range strings.SplitSeq(schema, ";") {
		if _, err := d.DB.ExecContext(ctx, statement); err != nil {
			return explain(err)
		}
	}
	_, err = d.DB.ExecContext(ctx, "INSERT IGNORE INTO billet_format VALUES (?)", format)
	return explain(err)
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	const query = "SELECT VERSION(), @@innodb_flush_log_at_trx_commit"
	var version string
	var flush int
	err := d.DB.QueryRowContext(ctx, query).Scan(&version, &flush)
	if number(err) == unknownDatabase {
		err = d.server.QueryRowContext(ctx, query).Scan(&version, &flush)
	}
	info := storage.Info{Engine: "MySQL", Durability: "synced to disk"}
	info.Version, _, _ = strings.Cut(version, "-")
	if strings.Contains(version, "MariaDB") {
		info.Engine = "MariaDB"
	}
	if flush == 0 || flush == 2 {
		info.Durability = fmt.Sprintf("committed, synced later (innodb_flush_log_at_trx_commit %d)", flush)
	}
	return info, explain(err)
}
