package mysql

import (
	"context"
	sqldriver "database/sql/driver"
	"fmt"
)

// connector makes connections whose COMMIT and ROLLBACK end with the
// transaction's context. The client's own would wait on a silent server for ever.
type connector struct{ sqldriver.Connector }

type clientConnection interface {
	sqldriver.Conn
	sqldriver.ConnPrepareContext
	sqldriver.ExecerContext
	sqldriver.QueryerContext
	sqldriver.Pinger
	sqldriver.SessionResetter
	sqldriver.Validator
}

type connection struct{ clientConnection }

type transaction struct {
	ctx context.Context //nolint:containedctx // a transaction lives within one call
	connection
}

func (c connector) Connect(ctx context.Context) (sqldriver.Conn, error) {
	plain, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := connection{plain.(clientConnection)}
	// Every write has its own condition, so the gap locks of a stricter level would only add deadlocks.
	return conn, conn.run(ctx, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
}

func (c connection) BeginTx(ctx context.Context, _ sqldriver.TxOptions) (sqldriver.Tx, error) {
	return transaction{ctx, c}, c.run(ctx, "START TRANSACTION")
}

func (t transaction) Commit() error   { return t.run(t.ctx, "COMMIT") }
func (t transaction) Rollback() error { return t.run(t.ctx, "ROLLBACK") }

// run closes the connection on a failure, so that none is used again in mid-transaction.
func (c connection) run(ctx context.Context, statement string) error {
	if _, err := c.ExecContext(ctx, statement, nil); err != nil {
		_ = c.Close()
		return fmt.Errorf("%s: %w", statement, err)
	}
	return nil
}
