package mysql

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/storagetest"
)

func onBoth(t *testing.T, suffix string, test func(t *testing.T, url string)) {
	for _, server := range []string{"mysql", "mariadb"} {
		t.Run(server, func(t *testing.T) { test(t, storagetest.Server(t, server+suffix)) })
	}
}

func TestConformance(t *testing.T) {
	onBoth(t, "", func(t *testing.T, url string) { storagetest.Run(t, Engine, url) })
}

func TestSecurity(t *testing.T) {
	onBoth(t, "-tls", func(t *testing.T, url string) {
		storagetest.Credentials(t, Engine, url)
		storagetest.TLS(t, Engine, url)
	})
}

func TestTheTLSModeIsObeyed(t *testing.T) {
	onBoth(t, "-tls", func(t *testing.T, url string) {
		plain, ca, _ := strings.Cut(url, "?")
		for options, encrypted := range map[string]bool{
			"ssl-mode=REQUIRED&tls=true&" + ca: true,
			"sslmode=verify-full&" + ca:        true,
			"ssl-mode=DISABLED":                false,
		} {
			var database, name, cipher string
			db := dial(t, storagetest.Open(t, Engine, plain+"?"+options).Address.URL()).DB
			storagetest.Must(t, db.QueryRowContext(t.Context(), "SELECT DATABASE()").Scan(&database))
			storagetest.Must(t, db.QueryRowContext(t.Context(), "SHOW STATUS LIKE 'Ssl_cipher'").Scan(&name, &cipher))
			if database != "billet" || (cipher != "") != encrypted {
				t.Errorf("%s: in the database %q with the cipher %q", options, database, cipher)
			}
		}
		for _, mode := range []string{
			"ssl-mode=PREFERRED", "ssl-mode=required", "sslmode=require", "sslMode=VERIFY_CA",
		} {
			_, _, err := storage.Engines{Engine}.Probe(t.Context(), "", plain+"?"+mode)
			if err == nil || !strings.Contains(err.Error(), "certificate") {
				t.Errorf("%s: an unknown certificate gave %v", mode, err)
			}
		}
	})
}

func TestPrepareCreatesTheDatabaseAndRefusesANewerFormat(t *testing.T) {
	onBoth(t, "", func(t *testing.T, url string) {
		d := dial(t, url+"-`"+model.NewID())
		_, err := d.Describe(t.Context())
		storagetest.Must(t, err)
		if err := d.DB.PingContext(t.Context()); number(err) != unknownDatabase {
			t.Fatalf("before Prepare: got %v, want no database", err)
		}
		storagetest.Must(t, d.Prepare(t.Context()))
		_, err = d.DB.ExecContext(t.Context(), "INSERT INTO billet_format VALUES (?)", format+1)
		storagetest.Must(t, err)
		if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
			t.Errorf("got %v", err)
		}
		_, err = d.DB.ExecContext(t.Context(), "DROP DATABASE `"+strings.ReplaceAll(d.database, "`", "``")+"`")
		storagetest.Must(t, err)
	})
}

func TestAWriteThatWaitsForALockEndsOnTimeAndIsUndone(t *testing.T) {
	onBoth(t, "", func(t *testing.T, url string) {
		d := dial(t, storagetest.Open(t, Engine, url).Address.URL())
		storagetest.Must(t, d.Add(t.Context(), "n", []string{"a", "b"}, 1))
		holder, err := d.DB.BeginTx(t.Context(), nil)
		storagetest.Must(t, err)
		_, err = holder.ExecContext(t.Context(), "UPDATE counters SET total = 9 WHERE blog = ? AND owner = 'b'", d.Blog)
		storagetest.Must(t, err)

		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if err := d.Add(ctx, "n", []string{"a", "b"}, 10); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		storagetest.Must(t, holder.Rollback())
		storagetest.Must(t, d.Add(t.Context(), "n", []string{"a"}, 1))
		if totals, err := d.Totals(t.Context(), "a"); totals["n"] != 2 {
			t.Errorf("got %v, %v", totals, err)
		}
	})
}

func dial(tb testing.TB, url string) *driver {
	address, err := storage.Engines{Engine}.Parse(url)
	storagetest.Must(tb, err)
	d, err := connect(tb.Context(), address)
	storagetest.Must(tb, err)
	tb.Cleanup(func() { _ = d.Close() })
	return d.(*driver)
}
