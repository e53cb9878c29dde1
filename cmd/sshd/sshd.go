// Package sshd serves the interface to anyone with an SSH client. A visitor's
// screens get a Blog and a history, and nothing of the machine.
package sshd

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/net/netutil"

	"billet/storage"
	"billet/storage/blog"
)

// Server is the SSH side of a blog.
type Server struct {
	// Store must be Discreet, and used for nothing else.
	Store *storage.Store
	// Dir holds the host key and the authors' histories.
	Dir string
	// Visitors caps the connections, and Idle is how long one may go without a key.
	Visitors int
	Idle     time.Duration

	throttle throttle
	mu       sync.Mutex
	visits   map[*visit]bool
	running  sync.WaitGroup
}

// Serve answers on a listener until ctx ends, and returns once all unsaved text is on disk.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	// With no handlers but that of sessions, there is no forwarding and no sftp.
	server, err := wish.NewServer(
		wish.WithHostKeyPath(filepath.Join(s.Dir, "host_key")), wish.WithVersion("billet"), wish.WithIdleTimeout(s.Idle+time.Minute),
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler { return s.session }),
	)
	if err != nil {
		return err
	}
	s.visits = map[*visit]bool{}
	server.ServerConfigCallback, server.HandshakeTimeout = s.signIn, time.Minute
	defer context.AfterFunc(ctx, func() { _ = server.Close(); _ = listener.Close() })()
	err = server.Serve(netutil.LimitListener(listener, s.Visitors))
	s.mu.Lock()
	s.visits = nil // no more may start
	s.mu.Unlock()
	if s.running.Wait(); ctx.Err() != nil {
		return nil
	}
	return err
}

const authorKey = "billet-author"

var errRefused = errors.New("refused")

// signIn lets the user's name decide: an author's needs their password or key,
// and any other is a guest's. Who got in is read from the permissions of the
// attempt that succeeded, since a client may try several names.
func (s *Server) signIn(ctx ssh.Context) *gossh.ServerConfig {
	as := func(conn gossh.ConnMetadata, proven bool) (*gossh.Permissions, error) {
		if !proven {
			return nil, errRefused
		}
		return &gossh.Permissions{Extensions: map[string]string{authorKey: conn.User()}}, nil
	}
	return &gossh.ServerConfig{
		NoClientAuth: true,
		NoClientAuthCallback: func(conn gossh.ConnMetadata) (*gossh.Permissions, error) {
			if conn.User() != "guest" {
				if _, err := blog.New(s.Store, "", nil).People().Profile(ctx, conn.User()); !errors.Is(err, storage.ErrNotFound) {
					return nil, errRefused
				}
			}
			return &gossh.Permissions{}, nil
		},
		PublicKeyCallback: func(conn gossh.ConnMetadata, key gossh.PublicKey) (*gossh.Permissions, error) {
			return as(conn, blog.NewAdmin(s.Store).HasKey(ctx, conn.User(), key))
		},
		PasswordCallback: func(conn gossh.ConnMetadata, password []byte) (*gossh.Permissions, error) {
			host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
			return as(conn, s.throttle.try(ctx, host, func() bool { return blog.NewAdmin(s.Store).HasPassword(ctx, conn.User(), string(password)) }))
		},
	}
}
