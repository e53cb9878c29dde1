// Package sqlite keeps a blog in one file, with a search index. It is the default store.
package sqlite

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"billet/storage"
	"billet/storage/driver/internal/sqlstore"
	"billet/storage/driver/kit"
)

// Engine opens sqlite:PATH.
var Engine = storage.Engine{
	Schemes:  []string{"sqlite"},
	Example:  "sqlite:~/blog.db",
	Kind:     storage.File,
	Validate: validate,
	Connect:  connect,
}

//go:embed schema.sql
var schema string

// migrations only ever grows: the nth takes a file from format n to n+1.
var migrations = []string{schema}

// applicationID marks a file as billet's. It spells "bllt".
const applicationID = 0x626c6c74

type driver struct {
	*sqlstore.Store
	path string
	// writer queues this program's writers, which SQLite would have sleep and retry.
	writer chan struct{}
}

func connect(_ context.Context, a storage.Address) (storage.Driver, error) {
	path := a.File()
	// With a deferred lock, a transaction that reads and then writes fails at once when busy.
	const options = "_txlock=immediate&_busy_timeout=2500&_synchronous=FULL"
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	d := &driver{path: path, writer: make(chan struct{}, 1)}
	d.Store = &sqlstore.Store{DB: db, Blog: a.Blog, Dialect: sqlstore.Dialect{
		AddOnConflict: func(column string) string {
			return fmt.Sprintf("ON CONFLICT DO UPDATE SET %[1]s = %[1]s + excluded.%[1]s", column)
		},
		IsDuplicate: func(err error) bool { return code(err) == codes.SQLITE_CONSTRAINT },
		Transact:    d.transact,
		Index:       index,
		StopsEarly:  true,
		Explain:     d.explain,
	}}
	return d, nil
}

func (d *driver) BatchSize() int { return 500 }

func (d *driver) transact(ctx context.Context, write func(*sql.Tx) error) error {
	select {
	case d.writer <- struct{}{}:
		defer func() { <-d.writer }()
		return sqlstore.InTransaction(ctx, d.DB, write)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *driver) Describe(ctx context.Context) (storage.Info, error) {
	info := storage.Info{Engine: "SQLite", Version: codes.SQLITE_VERSION, Durability: "synced to disk"}
	if _, err := os.Stat(d.path); errors.Is(err, fs.ErrNotExist) {
		return info, nil
	}
	_, err := d.format(ctx, d.DB)
	return info, err
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// format returns the file's format, 0 if it is empty.
func (d *driver) format(ctx context.Context, db querier) (int, error) {
	var application, format, tables int
	const query = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := db.QueryRowContext(ctx, query).Scan(&application, &format, &tables); err != nil {
		return 0, d.explain(err)
	}
	if application != applicationID && (tables > 0 || format > 0) {
		return 0, storage.Refusal(storage.ErrInvalid, fmt.Errorf("%s is another program's database", d.path))
	}
	return format, kit.CheckFormat(format, len(migrations))
}

func (d *driver) Exists(ctx context.Context) (bool, error) {
	if _, err := os.Stat(d.path); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	format, err := d.format(ctx, d.DB)
	if err != nil || format == 0 {
		return false, err
	}
	return d.HasBlog(ctx)
}

func (d *driver) Prepare(ctx context.Context) error {
	if err := d.createPrivately(); err != nil {
		return &storage.Error{
			Kind:   storage.ErrDenied,
			Reason: err.Error(),
			Next:   "choose a place that you can write to",
		}
	}
	if format, err := d.format(ctx, d.DB); err != nil || format == len(migrations) {
		return err
	}
	// This change of mode doesn't wait for a lock, as other statements do.
	for {
		_, err := d.DB.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if err == nil {
			break
		}
		if code(err) != codes.SQLITE_BUSY {
			return d.explain(err)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return d.explain(d.transact(ctx, func(tx *sql.Tx) error {
		format, err := d.format(ctx, tx)
		if err != nil {
			return err
		}
		pragmas := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(migrations))
		_, err = tx.ExecContext(ctx, strings.Join(migrations[format:], "")+pragmas)
		return err
	}))
}

// createPrivately makes the file before SQLite does, which would let others read the drafts.
func (d *driver) createPrivately() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	// An existing file stays unopened: closing it would drop this program's locks on it.
	file, err := os.OpenFile(d.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// code returns SQLite's primary result code, or 0.
func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func (d *driver) explain(err error) error {
	failure := func(kind error, reason, next string) error {
		return &storage.Error{Kind: kind, Reason: d.path + " " + reason, Next: next}
	}
	switch code(err) {
	case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
		const next = "restore it from a copy, or try .recover in the sqlite3 shell"
		return failure(storage.ErrInvalid, "is damaged, or is no SQLite file", next)
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return failure(storage.ErrDenied, "can't be opened for writing", "check the rights on the file and its folder")
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return failure(storage.ErrUnavailable, "can't be written: "+err.Error(), "check that the disk has room")
	case codes.SQLITE_BUSY:
		return failure(storage.ErrUnavailable, "is locked by another program", "try again when that is done")
	}
	return err
}
