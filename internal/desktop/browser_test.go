//go:build linux

package desktop

import (
	"os"
	"path/filepath"
	"testing"
)

// install makes a script the only program on PATH. It notes its argument and where its output goes.
func install(t *testing.T, program string) (notes string) {
	dir := t.TempDir()
	notes = filepath.Join(dir, "notes")
	script := "#!/bin/sh\n[ /dev/fd/1 -ef /dev/null ] && [ /dev/fd/2 -ef /dev/null ] && out=quiet\n" +
		`printf '%s %s' "$1" "$out" >"${0%/*}/notes"` + "\n"
	if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	return notes
}

func TestWhichBrowserOpens(t *testing.T) {
	const url = "file:///a b;c"
	for name, c := range map[string]struct {
		installed, browser, ssh string
		opens                   bool
	}{
		"the desktop's":     {installed: "xdg-open", opens: true},
		"$BROWSER":          {installed: "mine", browser: "mine", opens: true},
		"$BROWSER over SSH": {installed: "mine", browser: "mine", ssh: "1", opens: true},
		"none over SSH":     {installed: "xdg-open", ssh: "1"},
		"no text browser":   {installed: "www-browser"},
	} {
		t.Run(name, func(t *testing.T) {
			notes := install(t, c.installed)
			t.Setenv("BROWSER", c.browser)
			t.Setenv("SSH_CONNECTION", c.ssh)
			err := runBrowser(url)
			got, _ := os.ReadFile(notes)
			if (err == nil) != c.opens || (string(got) == url+" quiet") != c.opens {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}
