package ui

import (
	"errors"
	"testing"

	"billet/e2e/faults"
	"billet/internal/config"
	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/couchdb"
	"billet/storage/driver/dynamodb"
	"billet/storage/driver/mongodb"
	"billet/storage/driver/mysql"
	"billet/storage/driver/neo4j"
	"billet/storage/driver/redis"
	"billet/storage/storagetest"
	"billet/ui/screen"
)

var networked = []storage.Engine{
	redis.Engine,
	cassandra.Engine,
	mysql.Engine,
	dynamodb.Engine,
	mongodb.Engine,
	couchdb.Engine,
	neo4j.Engine,
}

// newRemoteMachine uses the store at url, which it calls far. That has the post "a".
func newRemoteMachine(t *testing.T, url string) *machine {
	m := newMachine(t)
	m.engines = append(m.engines, networked...)
	_, err := m.folders.Change(func(c *config.Config) { c.Store, c.Stores["far"] = "far", url })
	must(t, err)
	_, err = m.blog(model.DefaultOwner).Save(t.Context(), post("a", 0))
	must(t, err)
	return m
}

// savesInTheEnd presses the key until the store is back and has the text.
func (v *visit) savesInTheEnd(slug, body string) {
	v.Helper()
	faults.Eventually(v.TB, func() error {
		v.presses("ctrl+s").until("the answer", func() bool { return v.alerts.shown() != nil || v.alerts.notice != "" })
		err := v.alerts.shown()
		if err != nil {
			v.presses("esc")
		}
		return err
	})
	heads, err := v.env.Blog.Page(v.Context(), blog.Filter{Drafts: true}, model.Cursor{}, 9)
	saved, getErr := v.env.Blog.Get(v.Context(), slug)
	if err := errors.Join(err, getErr); err != nil || len(heads) != 1 || saved.Body != body {
		v.Fatalf("got the drafts %q and the text %q, %v", model.Slugs(heads), saved.Body, err)
	}
}

func TestWritingGoesOnWhileTheNetworkFails(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	for _, engine := range storagetest.Sized(networked[:2], networked) {
		t.Run(engine.Schemes[0], func(t *testing.T) {
			proxy := faults.NewProxy(
				t,
				storagetest.Open(t, engine, storagetest.Server(t, engine.Schemes[0])).Address.URL(),
			)
			m := newRemoteMachine(t, proxy.URL)
			v := m.open(screen.ToFeed{}).sees("On a").presses("n").types("Soup").presses("enter enter").types("one")

			proxy.Stall()
			v.presses("ctrl+s").
				types(" two").
				sees("one two", "far: no answer within", "Your text is still here").
				presses("esc")
			proxy.Resume()
			v.savesInTheEnd("soup", "one two")

			// A save whose reply is lost may have applied, and the author types on.
			body := "one two"
			for packet, cut := 0, faults.Request; cut != faults.Uncut; packet += storagetest.Sized(3, 1) {
				proxy.CutAt(packet)
				v.types("a").
					presses("ctrl+s").
					until("the answer", func() bool { return v.alerts.shown() != nil || v.alerts.notice != "" })
				cut = proxy.Reset()
				if v.alerts.shown() != nil {
					v.sees("far: ", "still here").presses("esc")
				}
				body += "ab"
				v.types("b").savesInTheEnd("soup", body)
			}
		})
	}
}

func TestTheFeedWaitsForAServerThatHasCrashed(t *testing.T) {
	for _, name := range storagetest.Sized([]string{"redis"}, []string{"redis", "cassandra"}) {
		t.Run(name, func(t *testing.T) {
			server := faults.Start(t, name)
			m := newRemoteMachine(t, server.URL)
			v := m.open(screen.ToFeed{}).sees("On a")
			_, err := m.blog(model.DefaultOwner).Save(t.Context(), post("b", 1))
			must(t, err)
			server.Crash()
			v.presses("r").sees("no answer", "far: ").presses("?").sees("Keys").presses("esc")
			server.Revive()
			faults.Eventually(t, func() error { _, err := v.env.Blog.Get(t.Context(), "b"); return err })
			v.sees("On b").seesNo("no answer")
		})
	}
}
