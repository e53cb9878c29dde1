package storage_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/cassandra"
	"billet/storage/driver/couchdb"
	"billet/storage/driver/dynamodb"
	"billet/storage/driver/memory"
	"billet/storage/driver/mongodb"
	"billet/storage/driver/mysql"
	"billet/storage/driver/neo4j"
	"billet/storage/driver/redis"
	"billet/storage/driver/sqlite"
)

var engines = storage.Engines{
	sqlite.Engine, redis.Engine, cassandra.Engine, mysql.Engine, dynamodb.Engine,
	mongodb.Engine, couchdb.Engine, neo4j.Engine, memory.Engine,
}

func absolutePath(path string) string { return storage.Address{Path: path}.File() }

func mustParse(t *testing.T, url string) storage.Address {
	t.Helper()
	a, err := engines.Parse(url)
	if err != nil {
		t.Fatalf("%s: %v", url, err)
	}
	return a
}

func TestParse(t *testing.T) {
	for url, want := range map[string]string{
		"memory:":                          `memory [] "" "" "" main`,
		"memory:?blog=b":                   `memory [] "" "" "" b`,
		"sqlite:my blog?.db?blog=b":        `sqlite [] "" "" "my blog?.db" b`,
		"sqlite:100% #1 a%20b.db":          `sqlite [] "" "" "100% #1 a%20b.db" main`,
		"sqlite:///home/a@b/x.db":          `sqlite [] "" "" "/home/a@b/x.db" main`,
		"sqlite:~/x.db":                    `sqlite [] "" "" "~/x.db" main`,
		`SQLite:C:\blog.db`:                `sqlite [] "" "" "C:\\blog.db" main`,
		"redis://:p/a?s@s#@a:1,[::1]:2/3 ": `redis [a:1 [::1]:2] "" "p/a?s@s#" "3" main`,
		"redis://u:p?a=b@[::1],my_host":    `redis [[::1] my_host] "u" "p?a=b" "" main`,
		"cassandra://u:%25@h/ks?blog=x":    `cassandra [h] "u" "%" "ks" x`,
		"mysql://u@h/db?ssl-mode=A&blog=x": `mysql [h] "u" "" "db" x`,
		"mysql://u:p@/a%20b?":              `mysql [] "u" "p" "a%20b" main`,
		"mysql://h/db%3Fa%3Db&c":           `mysql [h] "" "" "db?a=b&c" main`,
		"mysql://h?blog=x&blog=x":          `mysql [h] "" "" "" x`,
	} {
		for _, a := range []storage.Address{mustParse(t, url), mustParse(t, mustParse(t, url).URL())} {
			got := fmt.Sprintf("%s %v %q %q %q %s", a.Scheme, a.Hosts, a.User, a.Password, a.Path, a.Blog)
			if got != want {
				t.Errorf("%s: got %s, want %s", url, got, want)
			}
		}
	}
}

func TestAnAddressSurvivesBeingWrittenOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := storage.Address{
			Scheme:   "redis",
			Hosts:    rapid.SampledFrom([][]string{nil, {"h"}, {"h:1", "[::1]:2"}}).Draw(t, "hosts"),
			User:     rapid.String().Draw(t, "user"),
			Password: rapid.String().Draw(t, "password"),
			Path:     rapid.StringMatching(`[a-c?#=@&/: ]*`).Draw(t, "path"),
			Blog:     "b",
			Options:  url.Values{"blog": {"b"}, "ca": {rapid.StringN(1, -1, -1).Draw(t, "ca")}},
		}
		back, err := storage.Engines{}.Parse(a.URL())
		if err != nil || !reflect.DeepEqual(back, a) {
			t.Fatalf("%s came back as %#v, %v", a.URL(), back, err)
		}
	})
}

func TestARequestForTLSIsObeyedOrRefused(t *testing.T) {
	engines := storage.Engines{{Schemes: []string{"db"}, Options: append([]string{"a-b"}, storage.TLSOptions...)}}
	rapid.Check(t, func(t *rapid.T) {
		server := rapid.SampledFrom([]string{"h", "h:1/", "h/db", "u:p@h/db", "u:p?@h"}).Draw(t, "server")
		start := rapid.SampledFrom([]string{"?", "?", "&", ";", "#", "??"}).Draw(t, "start")
		others := []string{"a-b=c", "a-b", "blog=b", "tls=false", "tls=", ""}
		if start == "?" { // after any other, all before an @ is a password like any
			others = append(others, "a-b=c@d")
		}
		options := append(rapid.SliceOfN(rapid.SampledFrom(others), 0, 3).Draw(t, "others"), "tls=true")
		url := "db://" + server + start
		url += strings.Join(rapid.Permutation(options).Draw(t, "options"), "&")
		_, a, err := engines.Check(url)
		if err == nil && (!a.AsksForTLS() || !strings.HasPrefix(a.Hosts[0], "h")) {
			t.Fatalf("%s was read as %#v", url, a)
		}
	})
}

func TestIdentityNeverChanges(t *testing.T) {
	for url, want := range map[string]string{
		"redis://u:p@b:1,A/3?tls=true&blog=x": "redis[b:1 A]3 x",
		"rediss://[::1]":                      "rediss[[::1]] main",
		"mysql://h/a%20b":                     "mysql[h]a%20b main",
		"sqlite:/a b/c?.db":                   "sqlite[]" + absolutePath("/a b/c?.db") + " main",
		"memory:":                             "memory[] main",
	} {
		if got := mustParse(t, url).StableName(); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestAnywhereFindsTheCertificatesFromAnyFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a@b #1")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	a := mustParse(t, "redis://h?ca=ca&cert=cert&key=key")
	anywhere := mustParse(t, a.AbsoluteURL())
	for _, option := range []string{"ca", "cert", "key"} {
		if anywhere.Options.Get(option) != filepath.Join(dir, option) || a.Options.Get(option) != option {
			t.Errorf("got %s, and left %s", anywhere, a)
		}
	}
}

func TestSame(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("x.db", nil, 0o600), os.Link("x.db", "link.db")); err != nil {
		t.Fatal(err)
	}
	blogs := [][]string{
		{"sqlite:x.db", "sqlite:./x.db?blog=main", "sqlite:link.db", "sqlite:" + absolutePath("x.db")},
		{"sqlite:x.db?blog=b"},
		{"sqlite:y.db", "sqlite:./y.db"},
		{"redis://", "rediss://u:p@LOCALHOST:6379/0?ca=c", "redis://127.0.0.1?password_env=P", "redis://[::1]"},
		{"redis://localhost/1"},
		{"redis://localhost:6380"},
		{"redis://a,b?master=m", "redis://b:26379,a?master=m&sentinel_password_env=P"},
		{"redis://a,b?master=n"},
		{"redis://a,b"},
		{"cassandra://a,b", "cassandra://b:9042,a/Billet?dc=west", "cassandra://a"},
		{"cassandra://a/other"},
		{"mysql://a", "mysql://u@a:3306/billet?ssl-mode=REQUIRED"},
		{"mysql://a/Billet"},
		{"mongodb://a,b?replicaSet=r", "mongodb://u@a:27017/billet?authSource=admin&directConnection=true"},
		{"couchdb://a", "couchdb://a/billet?tls=true", "couchdb://a:6984?ca=c", "couchdb://a:5984"},
		{"neo4j://a", "neo4j://a:7473/neo4j?tls=true"},
		{"dynamodb://t?region=r", "dynamodb://id:secret@t?region=r&profile=p"},
		{"dynamodb://T?region=r"},
		{"dynamodb://t?region=s"},
		{"dynamodb://t?region=r&endpoint=http://a", "dynamodb://t?region=r&endpoint=https://a:443/"},
		{"dynamodb://t?region=r&endpoint=http://a:8000"},
	}
	blogOf := map[string]int{}
	for i, urls := range blogs {
		for _, url := range urls {
			blogOf[url] = i
		}
	}
	for a := range blogOf {
		for b := range blogOf {
			if got := mustParse(t, a).Same(mustParse(t, b)); got != (blogOf[a] == blogOf[b]) {
				t.Errorf("%s and %s: got %v", a, b, got)
			}
		}
	}
	if memory := mustParse(t, "memory:"); memory.Same(memory) {
		t.Error("two memory stores are one blog")
	}
}

func TestNoErrorShowsThePassword(t *testing.T) {
	engines := storage.Engines{
		{Schemes: []string{"db"}, Connect: func(_ context.Context, a storage.Address) (storage.Driver, error) {
			return nil, fmt.Errorf("%s is wrong", a.Password)
		}},
	}
	for _, url := range []string{
		"db://u:s3cret@h", "db://u:s3cret%@h", "db://u:s3cret", "db:u:s3cret@h", "nodb://u:s3cret@h",
		"db://u:s3cret@h?tsl=true", "db://h?password=s3cret", "db://u:s3cret@h?blog=NO",
		"db://u:s3cret@[h", "db://u:s3cret@h#f", "db://u:s3cret@h?blog=%", "db://:s3cret@h", "db://u:1?s3cret=x@h",
		"db://u:a@b?s3cret=x@h", "db://u:s3cret@h?blog=a@b", "u:s3cret@h", "db://u:s3cret\n@h:x",
	} {
		_, err := engines.Open(t.Context(), "", url, blog.Recover)
		if err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

func TestASilentStoreGivesItsReasonInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engines := storage.Engines{
			{Schemes: []string{"db"}, Connect: func(ctx context.Context, _ storage.Address) (storage.Driver, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			}},
		}
		start := time.Now()
		_, err := engines.Open(t.Context(), "far", "db://h", blog.Recover)
		if !errors.Is(err, storage.ErrUnavailable) || !strings.HasPrefix(err.Error(), "far: no answer") ||
			time.Since(start) > 3*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
