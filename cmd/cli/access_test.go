package cli

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"billet/internal/config"
)

// TestEachCommandHasItsAccess runs every command, and looks at the access that it asked for.
func TestEachCommandHasItsAccess(t *testing.T) {
	const none access = -1
	commands := map[access][]string{
		creates: {
			"", "new", "import", "sync", "compare", "album add", "album create",
			"author add", "author edit", "author password", "author key add",
		},
		changes: {
			"edit", "publish", "unpublish", "rm", "tags rename", "serve", "sync --delete", "inbox reset",
			"author key rm", "friend request", "friend accept", "friend decline", "friend remove",
			"comment add", "comment rm", "wall write", "wall rm", "album caption", "album rm",
		},
		reads: {
			"list", "show", "search", "tags", "inbox", "comment list", "wall list", "friend feed", "friend list",
			"album list", "album save", "album show", "author list", "author show", "author key list",
			"rm --dry-run", "tags rename --dry-run", "sync --delete --dry-run",
		},
		readsCurrent: {"read", "build", "export"},
		simulates:    {"import --dry-run", "sync --dry-run"},
		none: {
			"copy", "diff", "move", "check", "trash", "trash list", "trash restore", "manual",
			"author", "author key", "friend", "comment", "wall", "album",
		},
	}
	tested := map[string]bool{}
	for want, lines := range commands {
		for _, line := range lines {
			a := appWithoutStores(t)
			a.access = none
			c, flags, err := a.rootCommand("").Find(strings.Fields(line))
			if err != nil {
				t.Fatal(err)
			}
			if err := c.ParseFlags(flags); err != nil {
				t.Fatal(err)
			}
			c.SetContext(t.Context())
			_ = c.RunE(c, []string{"x", "y", "z"}) // it fails for want of a store
			if a.access != want {
				t.Errorf("billet %s has access %d, want %d", line, a.access, want)
			}
			tested[c.CommandPath()] = true
		}
	}

	var checkTested func(*cobra.Command)
	checkTested = func(c *cobra.Command) {
		if !tested[c.CommandPath()] {
			t.Errorf("%s is missing from this test", c.CommandPath())
		}
		for _, child := range c.Commands() {
			checkTested(child)
		}
	}
	checkTested(appWithoutStores(t).rootCommand(""))
}

func TestCompletingASlugOnlyReads(t *testing.T) {
	a := appWithoutStores(t)
	a.completeSlugs(&cobra.Command{}, nil, "")
	if a.access != reads {
		t.Errorf("it has access %d, want %d", a.access, reads)
	}
}

// appWithoutStores returns an app that has no engine, so that no command gets as far as a store.
func appWithoutStores(t *testing.T) *app {
	t.Chdir(t.TempDir())
	return &app{folders: config.Folders{Data: t.TempDir()}, out: bufio.NewWriter(io.Discard)}
}
