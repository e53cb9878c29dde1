package storage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestParseAddress(t *testing.T) {
	for url, want := range map[string]string{
		"memory:":                          `memory [] "" "" "" main`,
		"sqlite:my blog?.db?blog=b":        `sqlite [] "" "" "my blog?.db" b`,
		"sqlite:///home/a@b/x.db":          `sqlite [] "" "" "/home/a@b/x.db" main`,
		`SQLite:C:\blog.db`:                `sqlite [] "" "" "C:\\blog.db" main`,
		"redis://:p/a?s@s#@a:1,[::1]:2/3 ": `redis [a:1 [::1]:2] "" "p/a?s@s#" "3" main`,
		"cassandra://u:%25@h/ks?blog=x":    `cassandra [h] "u" "%" "ks" x`,
	} {
		a, err := ParseAddress(url)
		if got := fmt.Sprintf("%s %v %q %q %q %s", a.Scheme, a.Hosts, a.User, a.Password, a.Path, a.Blog); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", url, got, err, want)
		}
	}
}

func TestAnAddressSurvivesBeingWrittenOut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := Address{Scheme: "redis", Hosts: []string{"h:1"}, Blog: "b", User: rapid.String().Draw(t, "user"), Password: rapid.String().Draw(t, "password")}
		if back, err := ParseAddress(a.URL()); err != nil || back.User != a.User || back.Password != a.Password || back.Blog != "b" {
			t.Fatalf("%s came back as %+v, %v", a.URL(), back, err)
		}
	})
}

func TestNoErrorShowsThePassword(t *testing.T) {
	engines := Engines{{Schemes: []string{"db"}, Connect: func(_ context.Context, a Address) (Driver, error) {
		return nil, fmt.Errorf("%s is wrong", a.Password)
	}}}
	for _, url := range []string{
		"db://u:s3cret@h", "db://u:s3cret%@h", "db://u:s3cret", "db:u:s3cret@h", "nodb://u:s3cret@h",
		"db://u:s3cret@h?tsl=true", "db://h?password=s3cret", "db://u:s3cret@h?blog=NO",
	} {
		if _, err := engines.Open(t.Context(), "", url); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

func TestASilentStoreGivesItsReasonInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engines := Engines{{Schemes: []string{"db"}, Connect: func(ctx context.Context, _ Address) (Driver, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}}}
		start := time.Now()
		_, err := engines.Open(t.Context(), "far", "db://h")
		if !errors.Is(err, ErrUnavailable) || !strings.HasPrefix(err.Error(), "far: no answer") || time.Since(start) > 3*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
