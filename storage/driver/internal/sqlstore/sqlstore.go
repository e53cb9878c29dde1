// Package sqlstore is the SQL that the SQLite and MySQL drivers share. They
// bring the connection, the schema and what their dialects spell differently.
package sqlstore

import (
	"context"
	"database/sql"
	"strings"
	"sync"

	"billet/model"
	"billet/storage"
)

// Tables are those that hold a blog's data, each with a blog column.
var Tables = []string{"listings", "lists", "posts", "records", "counters"}

// Dialect is what differs between the databases.
type Dialect struct {
	// AddOnConflict ends an INSERT so that it adds to the column of the row that is there.
	AddOnConflict func(column string) string
	// IsDuplicate tells whether an INSERT failed on a key that is taken.
	IsDuplicate func(error) bool
	// Transact runs write in a transaction, again if the database asks for that.
	Transact func(ctx context.Context, write func(*sql.Tx) error) error
	// Index, if set, is given each post before the transaction that stores it.
	// It returns the work to do within, once the post has a row number.
	Index func(post *model.Post) func(tx *Tx, row int64) error
	// StopsEarly says that an ordered, limited query over several lists reads
	// only the start of each.
	StopsEarly bool
	// Remote says that a statement may never be answered.
	Remote bool
	// Explain gives an error its kind.
	Explain func(error) error
}

// Store is all of a driver but Prepare, Describe and BatchSize.
type Store struct {
	DB   *sql.DB
	Blog string
	Dialect

	prepared sync.Map
}

// Close implements storage.Driver.
func (s *Store) Close() error { return s.DB.Close() }

// HasBlog reports whether the tables hold the blog. The default one comes with
// them; any other is known only by what is stored in it.
func (s *Store) HasBlog(ctx context.Context) (found bool, err error) {
	if s.Blog == storage.DefaultBlog {
		return true, nil
	}
	const query = `SELECT EXISTS (SELECT 1 FROM posts WHERE blog = ?)
		OR EXISTS (SELECT 1 FROM records WHERE blog = ?)
		OR EXISTS (SELECT 1 FROM counters WHERE blog = ?)`
	err = s.DB.QueryRowContext(ctx, query, s.Blog, s.Blog, s.Blog).Scan(&found)
	return found, s.Explain(err)
}

// Drop implements storage.Driver.
func (s *Store) Drop(ctx context.Context) error {
	return s.Write(ctx, func(tx *Tx) error {
		for _, table := range Tables {
			if _, err := tx.Exec("DELETE FROM "+table+" WHERE blog = ?", s.Blog); err != nil {
				return err
			}
		}
		return nil
	})
}

// Read runs a query, scans each row into targets and then calls each.
func (s *Store) Read(ctx context.Context, query string, args, targets []any, each func() error) error {
	statement, err := s.prepare(ctx, query)
	if err != nil {
		return s.Explain(err)
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return s.Explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	return s.Explain(rows.Err())
}

// prepare returns a query's statement, which is prepared once and closed with the database.
func (s *Store) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := s.prepared.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	fresh, err := s.DB.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	statement, lostRace := s.prepared.LoadOrStore(query, fresh)
	if lostRace {
		_ = fresh.Close()
	}
	return statement.(*sql.Stmt), nil
}

// Tx is a transaction that prepares each statement once.
type Tx struct {
	ctx      context.Context //nolint:containedctx // a transaction lives within one call
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

// Write runs a transaction.
func (s *Store) Write(ctx context.Context, write func(*Tx) error) error {
	// The transaction ends with ctx, so local statements needn't each watch it too.
	watched := ctx
	if !s.Remote {
		watched = context.WithoutCancel(ctx)
	}
	return s.Explain(s.Transact(ctx, func(tx *sql.Tx) error {
		return write(&Tx{watched, tx, map[string]*sql.Stmt{}})
	}))
}

// InTransaction is Dialect.Transact for one attempt.
func InTransaction(ctx context.Context, db *sql.DB, write func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := write(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// Exec runs a statement.
func (t *Tx) Exec(query string, args ...any) (sql.Result, error) {
	if t.prepared[query] == nil {
		statement, err := t.tx.PrepareContext(t.ctx, query) //nolint:sqlclosecheck // closed with the transaction
		if err != nil {
			return nil, err
		}
		t.prepared[query] = statement
	}
	return t.prepared[query].ExecContext(t.ctx, args...)
}

// Changes runs a statement and reports whether it met any row.
func (t *Tx) Changes(query string, args ...any) (bool, error) {
	result, err := t.Exec(query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// placeholders returns "?, ?, ?" for an n of 3.
func placeholders(n int) string { return strings.TrimSuffix(strings.Repeat("?, ", n), ", ") }

// padded returns the keys as arguments, repeated up to a power of two so that
// few different statements get prepared.
func padded[K ~string](keys []K) []any {
	n := 1
	for n < len(keys) {
		n *= 2
	}
	args := make([]any, n)
	for i := range args {
		args[i] = string(keys[min(i, len(keys)-1)])
	}
	return args
}
