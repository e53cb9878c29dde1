//go:build unix

package e2e

import (
	"strings"
	"testing"
)

// Go orders initialisation by imports and paths, so one import could undo this unnoticed.
func TestTheBallastComesBeforeTheLibraries(t *testing.T) {
	command := newUser(t).command("--version")
	command.Env = append(command.Env, "GODEBUG=inittrace=1")
	trace, err := command.CombinedOutput()
	must(t, err)
	before, _, found := strings.Cut(string(trace), "init billet/internal/ballast")
	if !found || strings.Contains(before, "init github.com/") {
		t.Errorf("initialised before it:\n%s", before)
	}
}
