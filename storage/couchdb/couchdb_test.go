package couchdb

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, "couchdb")) }

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "couchdb-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)
}

func TestANewerFormatIsRefused(t *testing.T) {
	_, d := open(t)
	var design map[string]any
	storagetest.Must(t, d.posts.Get(t.Context(), designID).ScanDoc(&design))
	if design["format"] != float64(format) {
		t.Errorf("a new blog has the format %v", design["format"])
	}
	design["format"] = format + 1
	_, err := d.posts.Put(t.Context(), designID, design)
	storagetest.Must(t, err)
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatGarblesTextGetsNoBlog(t *testing.T) {
	address, err := storage.ParseAddress(storagetest.FreshBlog(t, storagetest.Server(t, "couchdb")))
	storagetest.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address.Hosts[0]})
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte("never never"), []byte("never reven"), 1)))
		return err
	}
	garbling := httptest.NewServer(proxy)
	defer garbling.Close()
	address.Hosts = []string{garbling.Listener.Addr().String()}
	d, err := connect(t.Context(), address)
	storagetest.Must(t, err)
	defer d.Close()
	for range 2 { // the first try leaves nothing that passes for a blog
		if err := d.Prepare(t.Context()); !errors.Is(err, storage.ErrInvalid) || !strings.Contains(err.Error(), "file_compression") {
			t.Errorf("got %v", err)
		}
	}
	storagetest.Must(t, d.Drop(t.Context()))
}

func TestTagsThatCollateAlikeStayApart(t *testing.T) {
	store, _ := open(t)
	blog := store.As("ann", nil)
	tags := []string{"ab", "a\u200db", "a\u00adb"}
	for i, tag := range tags {
		_, err := blog.Save(t.Context(), storagetest.Post(fmt.Sprint("p", i), i, tag))
		storagetest.Must(t, err)
	}
	if counted, err := blog.Tags(t.Context()); len(counted) != len(tags) {
		t.Errorf("got %+v, %v", counted, err)
	}
}

func TestAScanSumsSharesAcrossItsPages(t *testing.T) {
	const shares = 7 // no divisor of ScanSize
	_, d := open(t)
	var owners []string
	for i := range storage.ScanSize/shares + 9 {
		owners = append(owners, strconv.Itoa(i))
	}
	for number := range shares {
		_, err := d.addToShare(t.Context(), "n", owners, 1, strconv.Itoa(number))
		storagetest.Must(t, err)
	}
	whole := 0
	storagetest.Must(t, storage.Walk(t.Context(), d.ScanCounters, func(counters []storage.Counter) error {
		for _, counter := range counters {
			if whole++; counter.Total != shares {
				t.Errorf("got %+v", counter)
			}
		}
		return nil
	}))
	if whole != len(owners) {
		t.Errorf("got %d counters, want %d", whole, len(owners))
	}
}

func open(tb testing.TB) (*storage.Store, *driver) {
	store := storagetest.Open(tb, Engine, storagetest.Server(tb, "couchdb"))
	d, err := connect(tb.Context(), store.Address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return store, d.(*driver)
}
