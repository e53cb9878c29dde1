package neo4j

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"billet/storage"
	"billet/storage/driver/internal/document"
	"billet/storage/driver/kit"
)

// args are a statement's parameters. Each also gets $blog.
type args map[string]any

// failure is an error that the server reports.
type failure struct{ Code, Message string }

func (f failure) Error() string { return f.Message + " (" + f.Code + ")" }

// reply holds the one column that each statement returns.
type reply[T any] struct {
	Data   struct{ Values [][1]T }
	Errors []failure
}

// locked begins a statement that has the blog's posts, or its rows, to itself.
// Neo4j checks no condition under a lock unless it is taken first, and a read
// without one may see half of a commit. The SET takes the lock, and the REMOVE
// undoes it, so that there is nothing to write to the log.
func locked(what string) string {
	return "MERGE (lock:Lock {key: $blog + '" + what + "'}) SET lock.held = true REMOVE lock.held WITH lock "
}

// run runs a statement as one transaction. It repeats only after a deadlock,
// which the server has rolled back.
func run[T any](ctx context.Context, d *driver, statement string, parameters args) (column []T, err error) {
	parameters["blog"] = d.blog
	body, err := json.Marshal(args{"statement": statement, "parameters": parameters})
	if err != nil {
		return nil, err
	}
	var answer reply[T]
	err = kit.Repeat(ctx, func() (again bool, err error) {
		answer, err = post[T](ctx, d, body)
		cause, _ := errors.AsType[failure](err)
		return cause.Code == "Neo.TransientError.Transaction.DeadlockDetected", err
	})
	if err != nil {
		return nil, explain(err)
	}
	for _, values := range answer.Data.Values {
		column = append(column, values[0])
	}
	return column, nil
}

func (d *driver) exec(ctx context.Context, statement string, parameters args) error {
	_, err := run[json.RawMessage](ctx, d, statement, parameters)
	return err
}

func post[T any](ctx context.Context, d *driver, body []byte) (answer reply[T], err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.endpoint, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	if d.user != "" {
		request.SetBasicAuth(d.user, d.password)
	}
	response, err := d.http.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer, err
	}
	// The status is sent before the statement has run, so errors may follow a 202.
	err = json.Unmarshal(text, &answer)
	switch {
	case len(answer.Errors) > 0:
		return answer, answer.Errors[0]
	case response.StatusCode != http.StatusAccepted:
		return answer, fmt.Errorf("Neo4j's Query API should be at %s, which answers %s", d.endpoint, response.Status)
	default:
		return answer, err
	}
}

func explain(err error) error {
	cause, _ := errors.AsType[failure](err)
	switch {
	case strings.HasPrefix(cause.Code, "Neo.ClientError.Security."):
		return storage.Refusal(storage.ErrDenied, err)
	case cause.Code == "Neo.ClientError.Database.DatabaseNotFound":
		return storage.Refusal(storage.ErrInvalid, err)
	}
	return err
}

// between matches the blog's nodes whose keys lie between $low and $high, in order, up to $limit.
func between(label, order string) string {
	return "MATCH (n:" + label + ") USING INDEX n:" + label + "(key) WHERE n.key > $low AND n.key < $high " +
		"WITH n ORDER BY n.key " + order + " LIMIT $limit "
}

func scan[K comparable](
	ctx context.Context, d *driver, label, token string, key func(string) K,
) ([]storage.Version[K], string, error) {
	statement := locked(label) + "CALL () {" + between(label, "ASC") + "RETURN n} RETURN n{id: n.key, .rev}"
	found, err := run[document.Revision](ctx, d, statement, d.bounds(token, kit.PrefixEnd(""), storage.ScanSize))
	for i := range found {
		found[i].ID = d.id(found[i].ID)
	}
	versions, next := document.Versions(found, key)
	return versions, next, err
}

// get reads the nodes that have the ids.
func get[T any](ctx context.Context, d *driver, label string, ids []string) ([]T, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = d.key(id)
	}
	statement := locked(label) + "UNWIND $keys AS key MATCH (n:" + label + " {key: key}) RETURN properties(n)"
	return run[T](ctx, d, statement, args{"keys": keys})
}
