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
	"billet/storage/blog"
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

// dialAltered connects by way of a proxy that changes some text in each reply.
func dialAltered(t *testing.T, address storage.Address, text, altered string) storage.Driver {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address.Hosts[0]})
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte(text), []byte(altered), 1)))
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	address.Hosts = []string{server.Listener.Addr().String()}
	d, err := connect(t.Context(), address)
	storagetest.Must(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func TestABlogThatCouldLoseAWriteIsOnlyRead(t *testing.T) {
	store, _ := open(t)
	ctx := t.Context()
	post, err := blog.New(store, "ann", nil).Save(ctx, storagetest.Post("a", 0))
	storagetest.Must(t, err)
	for reason, d := range map[string]storage.Driver{
		"n=3":              dialAltered(t, store.Address, `"n":1`, `"n":3`),
		"file_compression": dialAltered(t, store.Address, "never never", "never reven"),
	} {
		storagetest.Must(t, d.Prepare(ctx))
		_, postErr := d.PutPosts(ctx, []storage.PostWrite{{Old: &post.Head}})
		_, rowErr := d.PutRows(ctx, []storage.RowWrite{{Row: storage.Row{RowKey: storage.RowKey{Key: "k"}, Rev: "r"}}})
		for _, err := range []error{postErr, rowErr, d.Add(ctx, "n", []string{"ann"}, 1)} {
			if err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("got %v, want %q", err, reason)
			}
		}
		if posts, err := d.GetPosts(ctx, []string{"a"}); len(posts) != 1 {
			t.Errorf("got %v, %v", posts, err)
		}
	}
}

func TestAServerThatGarblesTextGetsNoBlog(t *testing.T) {
	address, err := storage.Engines{Engine}.Parse(storagetest.FreshBlog(t, storagetest.Server(t, "couchdb")))
	storagetest.Must(t, err)
	d := dialAltered(t, address, "never never", "never reven")
	for range 2 { // the first try leaves nothing that passes for a blog
		err := d.Prepare(t.Context())
		if !errors.Is(err, storage.ErrInvalid) || !strings.Contains(err.Error(), "file_compression") {
			t.Errorf("got %v", err)
		}
	}
	storagetest.Must(t, d.Drop(t.Context()))
}

func TestTagsThatCollateAlikeStayApart(t *testing.T) {
	store, _ := open(t)
	b := blog.New(store, "ann", nil)
	tags := []string{"ab", "a\u200db", "a\u00adb"}
	for i, tag := range tags {
		_, err := b.Save(t.Context(), storagetest.Post(fmt.Sprint("p", i), i, tag))
		storagetest.Must(t, err)
	}
	if counted, err := b.Tags(t.Context()); len(counted) != len(tags) {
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
			whole++
			if counter.Total != shares {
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
