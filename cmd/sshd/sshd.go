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
	// Store must have HideAddress set, and be used for nothing else.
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
	// Only sessions have a handler, so there is no forwarding and no sftp.
	server, err := wish.NewServer(
		wish.WithHostKeyPath(filepath.Join(s.Dir, "host_key")),
		wish.WithVersion("billet"),
		wish.WithIdleTimeout(s.Idle+time.Minute),
		wish.WithMiddleware(func(ssh.Handler) ssh.Handler { return s.session }),
	)
	if err != nil {
		return err
	}
	s.visits = map[*visit]bool{}
	server.ServerConfigCallback = s.signIn
	server.HandshakeTimeout = time.Minute
	stopWatching := context.AfterFunc(ctx, func() {
		_ = server.Close()
		_ = listener.Close()
	})
	defer stopWatching()
	err = server.Serve(netutil.LimitListener(listener, s.Visitors))
	s.mu.Lock()
	s.visits = nil // no more may start
	s.mu.Unlock()
	s.running.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

const authorKey = "billet-author"

var errRefused = errors.New("refused")

// signIn returns the rules for signing in. An author's name needs their password or key, and any other is a guest's.
// A client may try several names, so the author is recorded in the permissions of the attempt that succeeds.
func (s *Server) signIn(ctx ssh.Context) *gossh.ServerConfig {
	return &gossh.ServerConfig{
		NoClientAuth: true,
		NoClientAuthCallback: func(conn gossh.ConnMetadata) (*gossh.Permissions, error) {
			if !s.isGuest(ctx, conn.User()) {
				return nil, errRefused
			}
			return &gossh.Permissions{}, nil
		},
		PublicKeyCallback: func(conn gossh.ConnMetadata, key gossh.PublicKey) (*gossh.Permissions, error) {
			if !blog.NewAdmin(s.Store).HasKey(ctx, conn.User(), key) {
				return nil, errRefused
			}
			return authorPermissions(conn.User()), nil
		},
		PasswordCallback: func(conn gossh.ConnMetadata, password []byte) (*gossh.Permissions, error) {
			if !s.checkPassword(ctx, conn, string(password)) {
				return nil, errRefused
			}
			return authorPermissions(conn.User()), nil
		},
	}
}

// isGuest reports whether a name is known to be no author's. While the store is down, only "guest" is.
func (s *Server) isGuest(ctx context.Context, name string) bool {
	if name == "guest" {
		return true
	}
	_, err := blog.New(s.Store, "", nil).People().Profile(ctx, name)
	return errors.Is(err, storage.ErrNotFound)
}

func (s *Server) checkPassword(ctx context.Context, conn gossh.ConnMetadata, password string) bool {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	return s.throttle.try(ctx, host, func() bool {
		return blog.NewAdmin(s.Store).HasPassword(ctx, conn.User(), password)
	})
}

func authorPermissions(handle string) *gossh.Permissions {
	return &gossh.Permissions{Extensions: map[string]string{authorKey: handle}}
}
