package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"billet/cmd/sshd"
	"billet/internal/config"
	"billet/internal/web"
	"billet/storage"
)

// serveFlags are the flags of serve.
type serveFlags struct {
	site        config.Site
	httpAddress string
	// httpGiven is false if httpAddress is only the default.
	httpGiven  bool
	sshAddress string
	visitors   int
	idle       time.Duration
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	c := &cobra.Command{
		Use:   "serve",
		Short: "Serve the blog to its readers",
		Args:  exactly(0),
	}
	c.RunE = a.withAccess(changes, func(ctx context.Context, _ []string) error {
		flags.httpGiven = c.Flags().Changed("http")
		return a.serve(ctx, flags)
	})
	addSiteFlags(c, &flags.site)
	c.Flags().StringVar(&flags.httpAddress, "http", "127.0.0.1:8080",
		"the `HOST:PORT` for browsers; 0.0.0.0:PORT lets other machines in")
	c.Flags().StringVar(&flags.sshAddress, "ssh", "",
		"serve the interface over SSH on `HOST:PORT`, and pages only if --http is given too")
	c.Flags().IntVar(&flags.visitors, "visitors", 200, "let in at most `N` SSH connections at once")
	c.Flags().DurationVar(&flags.idle, "idle", 30*time.Minute, "end an SSH visit after so `LONG` without a key")
	return c
}

// server answers visitors until its context ends.
type server func(context.Context) error

func (a *app) serve(ctx context.Context, flags serveFlags) error {
	store, err := a.store(ctx)
	if err != nil {
		return err
	}
	store = a.following(store)
	// A store that is down may come back, but a mistyped one won't.
	if _, err := store.Locate(ctx); errors.Is(err, storage.ErrNoBlog) {
		return err
	}
	site := a.siteWith(flags.site)
	var servers []server
	if flags.sshAddress == "" || flags.httpGiven {
		pages, err := a.httpServer(store, site, flags.httpAddress)
		if err != nil {
			return err
		}
		servers = append(servers, pages)
	}
	if flags.sshAddress != "" {
		terminals, err := a.sshServer(ctx, site, flags)
		if err != nil {
			return err
		}
		servers = append(servers, terminals)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return watchMoves(ctx, store) })
	for _, run := range servers {
		group.Go(func() error { return run(ctx) })
	}
	return group.Wait()
}

// watchMoves tells the operator when the blog has moved, and why it isn't served if it can't be followed.
func watchMoves(ctx context.Context, store *storage.Store) error {
	servedURL := store.Address.PublicURL()
	lastError := ""
	for {
		current, err := store.Locate(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, storage.ErrLeftBehind) && err.Error() != lastError:
			lastError = err.Error()
			say("billet: serving has stopped: %v", err)
		case err == nil && (current.Address.PublicURL() != servedURL || lastError != ""):
			servedURL = current.Address.PublicURL()
			lastError = ""
			say("The blog has moved to %s, and is served from there.", servedURL)
		}
		select {
		case <-ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
}

func (a *app) httpServer(store *storage.Store, site config.Site, address string) (server, error) {
	pages, err := web.NewServer(store, site, func(err error) { say("billet: %v", err) })
	if err != nil {
		return nil, err
	}
	listener, err := a.listen("http", address)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return pages.Serve(ctx, listener) }, nil
}

func (a *app) sshServer(ctx context.Context, site config.Site, flags serveFlags) (server, error) {
	if flags.visitors < 1 || flags.idle <= 0 {
		return nil, usageError{errors.New("--visitors and --idle must be above 0")}
	}
	// Visitors get a connection of their own, whose name and errors don't reveal the database's address.
	store, err := a.store(ctx)
	if err != nil {
		return nil, err
	}
	store.Name = cmp.Or(site.Title, "blog")
	store.HideAddress = true
	terminals := &sshd.Server{
		Store:    a.following(store),
		Dir:      filepath.Join(a.folders.Data, "ssh"),
		Visitors: flags.visitors,
		Idle:     flags.idle,
	}
	listener, err := a.listen("ssh", flags.sshAddress)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return terminals.Serve(ctx, listener) }, nil
}

// listen opens a port, on loopback unless the address names a host, and prints its URL.
func (a *app) listen(scheme, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, usageError{fmt.Errorf("--%s needs HOST:PORT or :PORT, not %q", scheme, address)}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --%s", err, scheme)
	}
	url := scheme + "://" + listener.Addr().String()
	result(a, map[string]string{"url": url}, "Serving "+url)
	return listener, a.out.Flush()
}
