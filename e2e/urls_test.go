package e2e

import (
	"errors"
	"os"
	"strings"
	"testing"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestWhatAnEngineWouldIgnoreIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for url, reason := range map[string]string{
		"redis://h?blog=":                             "no value",
		"redis://h?tls":                               "no value",
		"redis://h?tls=false&tls=true":                "twice",
		"redis://h?tls=yes":                           "true or false",
		"rediss://h?tls=false":                        "contradicts",
		"redis://h?tls=false&ca=c":                    "contradicts",
		"redis://h?key=k":                             "needs the cert=",
		"redis://h#tls=true":                          "#fragment",
		"redis://h:65536":                             "host must",
		"redis://h:":                                  "host must",
		"redis://::1":                                 "host must",
		"redis://h/-1":                                "number",
		"redis://h?sentinel_password_env=P":           "master=",
		"redis://:p@h?password_env=P":                 "both",
		"mysql://u:p@h/db?ca=/home/ann@work/ca.pem":   "%40",
		"mysql://h/db&tls=true":                       "begin with a ?",
		"mysql://h/db?ssl-ca=c":                       `no option "ssl-ca"`,
		"mysql://h/db?ssl-mode=on":                    "REQUIRED",
		"mysql://h/db?ssl-mode=DISABLED&ca=c":         "another for none",
		"mysql://h/db?sslmode=require&tls=false":      "another for none",
		"mysql://h?sslmode=require&ssl-mode=DISABLED": "another for none",
		"mysql://a,b":                                 "one host",
		"couchdb://a,b":                               "one host",
		"neo4j://a,b":                                 "one host",
		"neo4j://:p@h":                                "needs its user",
		"cassandra://h?password_env=P":                "needs its user",
		"cassandra://h/a/b":                           "keyspace",
		"mongodb://h?directConnection=yes":            "true or false",
		"mongodb://a,b?directConnection=true":         "one host",
		"mongodb://h?authSource=admin":                "needs a user",
		"mongodb+srv://u:p@h/?retryWrites=true":       `no "mongodb+srv" stores`,
		"dynamodb://localhost:8000":                   "one table",
		"dynamodb://t?endpoint=localhost:8000":        "must look like",
		"dynamodb://t?endpoint=http://h%3Ftls%3Dtrue": "no user, options",
		"memory://h":                                  "no host",
		"memory:///x":                                 "no file",
		"sqlite:":                                     "names no file",
		"sqlite:x.db?password_env=P":                  "no option",
		"sqlite:x.db?blog-name=b":                     "no option",
		"sqlite:x.db?blog":                            "mistyped option",
		"sqlite:x.db?blog:b":                          "mistyped option",
		"sqlite:x.db??blog=b":                         "mistyped option",
		"sqlite:x.db? blog = b":                       "mistyped option",
		"sqlite:x.db&blog=b":                          "mistyped option",
		"sqlite:x.db/blog=b":                          "mistyped option",
		"sqlite:x.db#b":                               "mistyped option",
	} {
		_, err := engines.Dial("", url, blog.Recover)
		if !errors.Is(err, storage.ErrInvalid) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", url, err, reason)
		}
	}
}

func TestWhatOnlyTheServerShowsToBeWrongIsRefused(t *testing.T) {
	for _, c := range []struct{ server, suffix, reason string }{
		{"redis-cluster", "/3", "database 0"},
		{"cassandra", "?dc=nowhere", `the data centre "nowhere", only in "datacenter1"`},
	} {
		t.Run(c.server, func(t *testing.T) {
			_, _, err := engines.Probe(t.Context(), "", storagetest.Server(t, c.server)+c.suffix)
			if !errors.Is(err, storage.ErrInvalid) || !strings.Contains(err.Error(), c.reason) {
				t.Errorf("got %v, want %q", err, c.reason)
			}
		})
	}
}

func TestAnSQLiteFileKeepsItsOddName(t *testing.T) {
	t.Chdir(t.TempDir())
	// These two could be slips, and so must be there already.
	must(t, errors.Join(os.WriteFile("x.db?blog", nil, 0o600), os.WriteFile("why?", nil, 0o600)))
	names := []string{"my blog.db", "what?.db", "a #1.db", "100%.db", "a%20b.db", "R&D.db", "x.db?blog", "why?"}
	for _, name := range names {
		connect(t, "", "sqlite:"+name)
		if file, err := os.Stat(name); err != nil || file.Size() == 0 {
			t.Errorf("%s holds no blog: %v", name, err)
		}
	}
}
