package cassandra

import (
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/driver/kit"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, "cassandra")) }

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "cassandra-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestANewerFormatIsRefused(t *testing.T) {
	d := dial(t, storagetest.Open(t, Engine, storagetest.Server(t, "cassandra")).Address)
	storagetest.Must(t, d.query(t.Context(), "UPDATE @blogs SET format = ? WHERE blog = ?", format+1, d.blog).Exec())
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}

func dial(tb testing.TB, address storage.Address) *driver {
	d, err := connect(tb.Context(), address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return d.(*kit.Stepwise).Steps.(*driver)
}
