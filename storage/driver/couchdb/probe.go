package couchdb

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-kivik/kivik/v4"

	"billet/model"
	"billet/storage"
)

// safeAge is how long writes rely on checkSafe. A server may be set up otherwise while billet runs.
const safeAge = time.Minute

// checkSafe refuses a server on which a write could be lost without an error.
func (d *driver) checkSafe(ctx context.Context) error {
	return d.safe.Do("", safeAge, func() error {
		if err := d.checkCopies(ctx); err != nil {
			return err
		}
		return d.probe(ctx)
	})
}

// checkCopies refuses a database that someone has created with several copies. A cluster may then accept
// both of two racing writes, and hide one of them later.
func (d *driver) checkCopies(ctx context.Context) error {
	databases := []*kivik.DB{d.posts, d.rows, d.counters}
	return storage.DoEach(ctx, databases, func(ctx context.Context, db *kivik.DB) error {
		stats, err := db.Stats(ctx)
		if err != nil {
			return unless(http.StatusNotFound, err)
		}
		if stats.Cluster == nil || stats.Cluster.Replicas <= 1 {
			return nil
		}
		const reason = "billet writes nothing here, as %s has n=%d copies, " +
			"which may each accept another of two racing saves"
		return &storage.Error{
			Kind:   storage.ErrDenied,
			Reason: fmt.Sprintf(reason, db.Name(), stats.Cluster.Replicas),
			Next:   "copy the blog to another blog= with billet copy, which creates its databases with n=1",
		}
	})
}

// probe refuses a server that doesn't give text back as it took it. Some builds
// have a miscompiled Snappy, which garbles repeated words and reports nothing.
func (d *driver) probe(ctx context.Context) error {
	const phrase = "never a word lost, "
	var written, read struct{ Text string }
	for n := range len(phrase) {
		written.Text += strings.Repeat(phrase[:n+1], 20)
	}
	id := "_local/" + model.NewID()
	rev, err := d.counters.Put(ctx, id, written)
	if err != nil {
		return explain(err)
	}
	readErr := d.counters.Get(ctx, id).ScanDoc(&read)
	_, deleteErr := d.counters.Delete(ctx, id, rev)
	if err := cmp.Or(readErr, deleteErr); err != nil {
		return explain(err)
	}
	if read == written {
		return nil
	}
	return &storage.Error{
		Kind:   storage.ErrInvalid,
		Reason: "the server garbled a trial text, as builds with a faulty Snappy do",
		Next: "set file_compression = deflate_1 under [couchdb] in its local.ini and restart it, " +
			"or use another build",
	}
}
