package couchdb

import (
	"context"
	"net/http"

	"github.com/go-kivik/kivik/v4"

	"billet/model"
	"billet/storage"
	"billet/storage/driver/internal/document"
)

// query holds the parameters of a view or of _all_docs.
type query = map[string]any

// envelope is CouchDB's part of a document. Its revision isn't billet's, which
// stays the same when a blog is copied.
type envelope struct {
	DocID   string `json:"_id"`
	DocRev  string `json:"_rev,omitempty"`
	Deleted bool   `json:"_deleted,omitempty"`
}

// collect reads every result with scan.
func collect[T any](results *kivik.ResultSet, scan func(*T) error) ([]T, error) {
	defer results.Close()
	var all []T
	for results.Next() {
		var one T
		if err := scan(&one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, explain(results.Err())
}

// documents reads from _all_docs, which sorts by the bytes of the ids.
func documents[T any](ctx context.Context, db *kivik.DB, q query) ([]T, error) {
	results := db.AllDocs(ctx, kivik.IncludeDocs(), kivik.Params(q))
	// A key that is unknown still has a result, without an id; a deleted one has a null document.
	found, err := collect(results, func(doc **T) error {
		if id, err := results.ID(); id == "" && err == nil {
			return nil
		}
		return results.ScanDoc(doc)
	})
	var present []T
	for _, doc := range found {
		if doc != nil {
			present = append(present, *doc)
		}
	}
	return present, err
}

// save tells of each document whether it was stored. _bulk_docs succeeds even if none was.
func (d *driver) save(ctx context.Context, db *kivik.DB, docs []any) ([]bool, error) {
	if len(docs) == 0 {
		return nil, nil
	}
	if err := d.checkSafe(ctx); err != nil {
		return nil, err
	}
	results, err := db.BulkDocs(ctx, docs)
	if err != nil {
		return nil, explain(err)
	}
	saved := make([]bool, len(docs))
	for i, result := range results {
		if err := unless(http.StatusConflict, result.Error); err != nil {
			return nil, err
		}
		saved[i] = result.Error == nil
	}
	return saved, nil
}

// change replaces the document that has billet's revision old. Without next it deletes the document.
type change struct {
	id   string
	old  model.Revision
	next func(envelope) any
}

// swap checks billet's revisions itself, and has CouchDB check that nothing has changed since.
func (d *driver) swap(ctx context.Context, db *kivik.DB, changes []change) ([]bool, error) {
	type version struct {
		envelope
		Rev model.Revision
	}
	var ids []string
	for _, c := range changes {
		if c.old != "" {
			ids = append(ids, c.id)
		}
	}
	stored := map[string]version{}
	if len(ids) > 0 {
		versions, err := documents[version](ctx, db, query{"keys": ids})
		if err != nil {
			return nil, err
		}
		for _, v := range versions {
			stored[v.DocID] = v
		}
	}
	var due []int
	var docs []any
	for i, c := range changes {
		if stored[c.id].Rev != c.old {
			continue
		}
		e := envelope{c.id, stored[c.id].DocRev, c.next == nil}
		due = append(due, i)
		if e.Deleted {
			docs = append(docs, e)
		} else {
			docs = append(docs, c.next(e))
		}
	}
	saved, err := d.save(ctx, db, docs)
	applied := make([]bool, len(changes))
	for i, ok := range saved {
		applied[due[i]] = ok
	}
	return applied, err
}

// after is the least text that sorts after key. A range always includes its
// start, and skip=1 would skip another key if that one has gone.
func after(key string) string { return key + "\x00" }

func scan[K comparable](
	ctx context.Context, db *kivik.DB, token string, key func(string) K,
) ([]storage.Version[K], string, error) {
	params := kivik.Params(query{"startkey": after(token), "limit": storage.ScanSize})
	results := db.Query(ctx, designID, "revisions", params)
	found, err := collect(results, func(r *document.Revision) error { return scanPair(results, &r.ID, &r.Rev) })
	versions, next := document.Versions(found, key)
	return versions, next, unlessDropped(ctx, db, err)
}

// unlessDropped drops a "not found" error if the whole database is gone, so that a dropped
// blog reads as empty. A database that only lacks its views keeps the error.
func unlessDropped(ctx context.Context, db *kivik.DB, err error) error {
	if kivik.HTTPStatus(err) != http.StatusNotFound {
		return err
	}
	exists, lookErr := db.Client().DBExists(ctx, db.Name())
	if lookErr == nil && !exists {
		return nil
	}
	return err
}

func scanPair[K, V any](results *kivik.ResultSet, key *K, value *V) error {
	if err := results.ScanKey(key); err != nil {
		return err
	}
	return results.ScanValue(value)
}
