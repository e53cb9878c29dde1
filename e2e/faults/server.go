package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"billet/storage/storagetest"
)

// Server is a server that one test has to itself, on loopback addresses of its own.
type Server struct {
	URL        string
	tb         testing.TB
	name, host string
}

// Start starts one of the servers of scripts/servers, and removes it after the test.
func Start(tb testing.TB, name string) *Server {
	tb.Helper()
	if runtime.GOOS != "linux" {
		tb.Skip("needs all of 127.0.0.0/8 on the loopback interface, as Linux has it")
	}
	// Only those who run the usual server of this kind want one to be installed.
	kind, _, _ := strings.Cut(name, "-")
	storagetest.Server(tb, kind)
	s := &Server{tb: tb, name: name, host: fmt.Sprintf("127.%d.%d.1", 1+rand.N(250), rand.N(250))}
	tb.Cleanup(func() { s.script("down") })
	s.URL = strings.Fields(s.script("up"))[1]
	return s
}

// Crash kills the server as kill -9 does.
func (s *Server) Crash() { s.script("crash") }

// CrashNode kills one node of a cluster. The first is 1.
func (s *Server) CrashNode(n int) { s.script("crash", strconv.Itoa(n)) }

// Revive starts what was killed, on the data that it left. It doesn't wait for an answer.
func (s *Server) Revive() { s.script("revive") }

func (s *Server) script(verb string, args ...string) string {
	s.tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	script := exec.Command(filepath.Join(here, "../../../scripts/servers"), append([]string{verb, s.name}, args...)...)
	var complaints strings.Builder
	script.Env, script.Stderr = append(os.Environ(), "BILLET_SERVERS_HOST="+s.host), &complaints
	out, err := script.Output()
	if err != nil {
		s.tb.Fatalf("%s: %v\n%s", script, err, &complaints)
	}
	return string(out)
}
