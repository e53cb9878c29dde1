package config

import (
	"os"
	"strings"
	"testing"
)

func folders(t *testing.T, text string) Folders {
	f := Folders{t.TempDir(), t.TempDir()}
	if err := os.WriteFile(f.File(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"theme = 'light'\n",
		"\ufefftheme = \"light\"\r\n",
		"Theme = 'Light' # mine",
		"\xff\xfet\x00h\x00e\x00m\x00e\x00=\x00'\x00l\x00i\x00g\x00h\x00t\x00'\x00",
	} {
		if c, err := folders(t, text).Load(); err != nil || c.Theme != "light" || c.Store != Local {
			t.Errorf("%q: got %+v, %v", text, c, err)
		}
	}
}

func TestADamagedFileIsNamedAndLeftAlone(t *testing.T) {
	for text, cause := range map[string]string{
		"\n[stores]\nx = redis://:s3cret@h": "line 3",
		"them = 'dark'":                     `no setting "them"`,
		"theme = 'blue'":                    "auto or dark or light",
	} {
		f := folders(t, text)
		_, err := f.Change(func(c *Config) { c.Store = "x" })
		after, _ := os.ReadFile(f.File())
		explained := err != nil && strings.Contains(err.Error(), cause)
		if !explained || strings.Contains(err.Error(), "s3cret") || string(after) != text {
			t.Errorf("%q: got %v, and the file is %q", text, err, after)
		}
	}
}

func TestChangesKeepTheRestOfTheFile(t *testing.T) {
	change := func(c *Config) {
		c.Store, c.Stores["my redis"] = "my redis", "redis://h"
		delete(c.Stores, "old")
	}
	f := folders(t, "# Mine.\ntheme = 'dark'\n\n"+
		"[stores] # all\nold = 'memory:'\n\n[keys.editor]\nsave = ['f2']\n")
	if _, err := f.Change(change); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(f.File())
	want := "# Mine.\ntheme = 'dark'\nstore = 'my redis'\n\n" +
		"[stores] # all\n'my redis' = 'redis://h'\n\n[keys.editor]\nsave = ['f2']\n"
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}

	f = folders(t, "stores = {old = 'memory:', kept = 'memory:'}")
	_, _ = f.Change(change)
	if c, err := f.Load(); err != nil || strings.Join(c.Names(), ",") != "local,kept,my redis" {
		t.Errorf("got %v, %v", c.Names(), err)
	}
}
