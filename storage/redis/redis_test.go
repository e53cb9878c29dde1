package redis

import (
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) {
	for _, server := range []string{"redis", "redis-sentinel", "redis-cluster"} {
		t.Run(server, func(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, server)) })
	}
}

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "redis-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestOneNodeLeadsToItsCluster(t *testing.T) {
	node, _, _ := strings.Cut(storagetest.Server(t, "redis-cluster"), ",")
	for range 6 { // blogs land on different nodes
		_, err := storagetest.Open(t, Engine, node).As("ann", nil).Save(t.Context(), storagetest.Post("a", 0))
		storagetest.Must(t, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	store := storagetest.Open(t, Engine, storagetest.Server(t, "redis"))
	d := dial(t, store.Address)
	storagetest.Must(t, d.client.Set(t.Context(), d.prefix+"format", format+1, 0).Err())
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}

func dial(tb testing.TB, address storage.Address) *driver {
	d, err := connect(tb.Context(), address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return d.(*driver)
}
