//go:build unix

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"billet/e2e/faults"
	"billet/internal/config"
)

// built is billet as it is released. The race detector would change its speed and its size.
var built = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "billet")
	build := exec.Command("go", "build", "-o", binary, "..")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, errors.Join(os.Chmod(scratch, 0o755), os.Chmod(binary, 0o755))
})

// user runs the program in a home of their own.
type user struct {
	*testing.T
	home string
	// limits are the arguments of the ulimit commands that billet runs under.
	limits []string
	stdin  io.Reader
	// account is nil for the one that runs the tests.
	account *syscall.Credential
}

func newUser(t *testing.T) *user { return &user{T: t, home: t.TempDir()} }

func (u *user) folders() config.Folders {
	return config.Folders{
		Config: filepath.Join(u.home, "config", "billet"),
		Data:   filepath.Join(u.home, "data", "billet"),
	}
}

func (u *user) database() string { return filepath.Join(u.folders().Data, "blog.db") }

// writes makes a file, and returns its path.
func (u *user) writes(path, content string) string {
	u.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.home, path)
	}
	must(u, os.MkdirAll(filepath.Dir(path), 0o755))
	must(u, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (u *user) reads(path string) string {
	u.Helper()
	data, err := os.ReadFile(path)
	must(u, err)
	return string(data)
}

func (u *user) command(args ...string) *exec.Cmd {
	u.Helper()
	binary, err := built()
	must(u, err)
	script := `exec "$0" "$@"`
	for _, limit := range u.limits {
		script = "ulimit " + limit + " && " + script
	}
	ctx, cancel := context.WithTimeout(u.Context(), faults.Patience)
	u.Cleanup(cancel)
	c := exec.CommandContext(ctx, "sh", append([]string{"-c", script, binary}, args...)...)
	c.Dir, c.Stdin, c.SysProcAttr = u.home, u.stdin, &syscall.SysProcAttr{Credential: u.account}
	c.Env = []string{
		"HOME=" + u.home,
		"XDG_CONFIG_HOME=" + filepath.Dir(u.folders().Config),
		"XDG_DATA_HOME=" + filepath.Dir(u.folders().Data),
		"AWS_EC2_METADATA_DISABLED=true", "GOMAXPROCS=2", // each thread's stack counts against a limit on memory
	}
	return c
}

func (u *user) tries(args ...string) (stdout, stderr string, err error) {
	u.Helper()
	var out, complaints strings.Builder
	c := u.command(args...)
	c.Stdout, c.Stderr = &out, &complaints
	err = c.Run()
	return out.String(), complaints.String(), err
}

// runs returns the output of a command that must succeed.
func (u *user) runs(args ...string) string {
	u.Helper()
	stdout, stderr, err := u.tries(args...)
	if err != nil {
		u.Fatalf("billet %.80q: %v\n%.2000s", args, err, stderr)
	}
	return stdout
}

// isRefused runs a command that must fail in good order, with a short message that has a text.
func (u *user) isRefused(text string, args ...string) {
	u.Helper()
	_, stderr, err := u.tries(args...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok || exit.ExitCode() != 1 || !strings.Contains(stderr, text) || len(stderr) > 1000 {
		u.Errorf("billet %.80q: %v, want status 1 and %q in:\n%.2000s", args, err, text, stderr)
	}
}
