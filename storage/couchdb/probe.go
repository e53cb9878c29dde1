package couchdb

import (
	"cmp"
	"context"
	"strings"

	"billet/model"
	"billet/storage"
)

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
	if _, err = d.counters.Delete(ctx, id, rev); cmp.Or(readErr, err) != nil || read == written {
		return explain(cmp.Or(readErr, err))
	}
	return &storage.Error{
		Kind: storage.ErrInvalid, Reason: "the server garbled a trial text, as builds with a faulty Snappy do",
		Next: "set file_compression = deflate_1 under [couchdb] in its local.ini and restart it, or use another build",
	}
}
