package sshd

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/vt"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
	"billet/storage/driver/memory"
	"billet/storage/storagetest"
)

var must = storagetest.Must

// host is a server on which ann has a key, bob a password and cat neither.
type host struct {
	*testing.T
	store     *storage.Store
	dir, port string
	stop      func()
}

func newHost(t *testing.T) *host { return newHostOn(t, storagetest.Open(t, memory.Engine, "memory:")) }

func newHostOn(t *testing.T, store *storage.Store) *host {
	if _, err := exec.LookPath("ssh"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs the OpenSSH client")
	}
	h := &host{T: t, store: store, dir: t.TempDir()}
	for _, handle := range []string{"ann", "bob", "cat"} {
		must(t, blog.NewAdmin(h.store).AddAuthor(t.Context(), model.Author{Handle: handle}))
	}
	key := filepath.Join(h.dir, "key")
	must(t, exec.CommandContext(t.Context(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	public, err := os.ReadFile(filepath.Join(h.dir, "key.pub"))
	must(t, err)
	must(t, blog.New(h.store, "ann", nil).People().AllowKeys(t.Context(), string(public), true))
	must(t, blog.New(h.store, "bob", nil).People().SetPassword(t.Context(), "open sesame"))
	must(t, os.WriteFile(filepath.Join(h.dir, "askpass"), []byte("#!/bin/sh\necho \"$PASSWORD\"\n"), 0o700))
	h.start(time.Minute)
	return h
}

func (h *host) start(idle time.Duration) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(h, err)
	_, h.port, _ = net.SplitHostPort(listener.Addr().String())
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		server := &Server{Store: h.store, Dir: filepath.Join(h.dir, "server"), Visitors: 5, Idle: idle}
		done <- server.Serve(ctx, listener)
	}()
	h.stop = sync.OnceFunc(func() { cancel(); must(h, <-done) })
	h.Cleanup(h.stop)
}

func (h *host) ssh(user, password string, args ...string) *exec.Cmd {
	command := exec.CommandContext(h.Context(), "ssh", append([]string{
		"-F", os.DevNull, "-p", h.port, "-l", user, "-i", filepath.Join(h.dir, "key"),
		"-oIdentitiesOnly=yes", "-oIdentityAgent=none", "-oNumberOfPasswordPrompts=1", "-oHostKeyAlias=blog",
		"-oStrictHostKeyChecking=accept-new", "-oUserKnownHostsFile=" + filepath.Join(h.dir, "known"), "127.0.0.1",
	}, args...)...)
	command.Env = append(os.Environ(), "TERM=xterm-256color",
		"SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS="+filepath.Join(h.dir, "askpass"), "PASSWORD="+password)
	return command
}

// visitor is the real client, on an emulated terminal.
type visitor struct {
	*testing.T
	client *exec.Cmd
	keys   io.Writer

	mu     sync.Mutex
	screen *vt.Emulator
}

func (v *visitor) Write(b []byte) (int, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.screen.Write(b)
}

func (h *host) visit(user, password string) *visitor {
	v := &visitor{T: h.T, client: h.ssh(user, password, "-tt"), screen: vt.NewEmulator(80, 24)}
	go func() { _, _ = io.Copy(io.Discard, v.screen) }() // its answers to queries
	v.client.Stdout, v.client.Stderr = v, v
	v.keys, _ = v.client.StdinPipe()
	must(h, v.client.Start())
	h.Cleanup(v.drop)
	return v
}

func (v *visitor) drop() { _, _ = v.client.Process.Kill(), v.client.Wait() }

func (v *visitor) types(keys string) *visitor { _, _ = io.WriteString(v.keys, keys); return v }

func (v *visitor) sees(want string) *visitor {
	v.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		v.mu.Lock()
		shown := v.screen.String()
		v.mu.Unlock()
		if strings.Contains(shown, want) {
			return v
		} else if time.Now().After(deadline) {
			v.Fatalf("no %q on:\n%s", want, shown)
		}
	}
}

func TestAuthorsWriteAndGuestsRead(t *testing.T) {
	h := newHost(t)
	h.visit("ann", "").sees("@ann").types("nSoup\r\rHot.\x10").sees("Everyone who").types("y").sees("Published")
	h.visit("bob", "open sesame").sees("Soup").types("\r").sees("Hot.").
		types("c").sees("Nobody has").types("cTasty\x13").sees("Sent")
	// The keys of an author's and an operator's screens lead nowhere.
	h.visit("anyone", "").sees("Soup").types("nesCIHx\r").sees("Tasty").
		types("?").sees("Keys").types("edit").sees("Nothing matches")
}

func TestNobodyElseGetsIn(t *testing.T) {
	h := newHost(t)
	for user, password := range map[string]string{"bob": "open barley", "cat": "", "owner": ""} {
		output, _ := h.ssh(user, password, "photo", "x").CombinedOutput()
		if !bytes.Contains(output, []byte("Permission denied")) {
			t.Errorf("%s got %q", user, output)
		}
	}
}

func TestThereIsNoShellAndNoForwarding(t *testing.T) {
	h := newHost(t)
	for want, args := range map[string][]string{
		"no shell":                 {"echo", "hello"},
		"stdio forwarding failed":  {"-W", "127.0.0.1:" + h.port},
		"remote port forwarding":   {"-N", "-oExitOnForwardFailure=yes", "-R", "127.0.0.1:0:127.0.0.1:" + h.port},
		"subsystem request failed": {"-s", "sftp"},
	} {
		output, err := h.ssh("ann", "", args...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%q gave %q, %v", args, output, err)
		}
	}
}

func TestAPhotoComesOverStdin(t *testing.T) {
	h := newHost(t)
	send := h.ssh("ann", "", "photo", "Sea", "A wave")
	send.Stdin = bytes.NewReader(storagetest.Picture(1000))
	must(t, send.Run())
	photos, err := blog.New(h.store, "ann", nil).Albums().Photos(t.Context(), model.Album{Owner: "ann", Name: "Sea"})
	if err != nil || photos[0].Caption != "A wave" {
		t.Errorf("got %v, %v", photos, err)
	}
}

func TestTextOutlivesTheConnectionAndTheServer(t *testing.T) {
	h := newHost(t)
	h.visit("ann", "").sees("@ann").types("nkeep me").sees("keep me").drop()
	h.stop()
	h.start(2 * time.Second) // under the same host key, or the client would refuse
	h.visit("bob", "open sesame").sees("@bob").types("U").sees("No text was left")
	h.visit("ann", "").sees("“keep me”").sees("idle for too long")
}

func TestWrongPasswordsAreSlowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var throttle throttle
		start := time.Now()
		for range 3 {
			throttle.try(t.Context(), "good", func() bool { return true })
		}
		var guesses sync.WaitGroup
		checked := make(chan time.Duration, 100)
		for range 100 {
			check := func() bool {
				checked <- time.Since(start)
				return false
			}
			guesses.Go(func() { throttle.try(t.Context(), "bad", check) })
		}
		guesses.Wait()
		if len(checked) != 6 || <-checked != 0 {
			t.Errorf("%d of 100 guesses were checked", len(checked))
		}
	})
}
