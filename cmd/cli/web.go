package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"billet/cmd/sshd"
	"billet/internal/config"
	"billet/internal/web"
	"billet/storage"
	"billet/ui/text"
)

func (a *app) webCommands() []*cobra.Command {
	return []*cobra.Command{a.buildCommand(), a.serveCommand()}
}

// siteFlags adds the flags that override the site's settings, and returns what then applies.
func (a *app) siteFlags(c *cobra.Command) func() config.Site {
	var given config.Site
	c.Flags().StringVar(&given.Title, "title", "", "the site's `TITLE`")
	c.Flags().StringVar(&given.Description, "description", "", "a line of `TEXT` about the site")
	c.Flags().StringVar(&given.Language, "language", "", "the site's language, as a `CODE` such as en or fr")
	c.Flags().StringVar(&given.BaseURL, "base-url", "", "the `URL` at which readers find the site")
	c.Flags().StringVar(&given.Theme, "theme", "", "a `FOLDER` of templates and CSS that replace billet's own")
	return func() config.Site {
		set := a.config.Site
		return config.Site{
			Title: cmp.Or(given.Title, set.Title), Description: cmp.Or(given.Description, set.Description),
			Language: cmp.Or(given.Language, set.Language), BaseURL: cmp.Or(given.BaseURL, set.BaseURL), Theme: cmp.Or(given.Theme, set.Theme),
		}
	}
}

func (a *app) buildCommand() *cobra.Command {
	var site func() config.Site
	build := command("build DIR", "Write the blog as a static site", 1, 1, func(ctx context.Context, args []string) error {
		store, err := a.store(ctx)
		if err != nil {
			return err
		}
		debug.SetGCPercent(150) // rendering makes garbage fast
		report, finish := a.progress()
		built, err := web.Build(ctx, store, site(), args[0], report)
		if finish(); err != nil {
			return err
		}
		for _, p := range built.Problems {
			result(a, p, a.theme().Accent.Paint(p.Slug)+"  "+p.Kind+"  "+text.Clean(p.Detail))
		}
		result(a, built, fmt.Sprintf("Posts: %s. Files: %s written, %s unchanged, %s removed.",
			text.Number(built.Posts), text.Number(built.Written), text.Number(built.Unchanged), text.Number(built.Removed)))
		if err := a.out.Flush(); err != nil {
			return err
		}
		if site().BaseURL == "" {
			say("Search engines and link previews need the site's address: give --base-url, or set base_url under [site].")
		}
		for _, file := range built.Foreign {
			say("billet: %s was left as it is, since billet didn't write it so; move it away and build again", file)
		}
		if len(built.Foreign) > 0 {
			return errReported
		}
		return nil
	})
	site = a.siteFlags(build)
	return build
}

// server answers visitors until its context ends.
type server func(context.Context) error

func (a *app) serveCommand() *cobra.Command {
	var site func() config.Site
	var httpAddress, sshAddress string
	visitors := sshd.Server{Dir: filepath.Join(a.folders.Data, "ssh")}
	var serve *cobra.Command
	serve = command("serve", "Serve the blog to its readers", 0, 0, func(ctx context.Context, _ []string) error {
		store, err := a.store(ctx)
		if err != nil {
			return err
		}
		store = a.following(store)
		// A store that is down may come back, but a mistyped one won't.
		if _, err := store.Locate(ctx); errors.Is(err, storage.ErrNoBlog) {
			return err
		}
		servers := []server{func(ctx context.Context) error { return watchMoves(ctx, store) }}
		if sshAddress == "" || serve.Flags().Changed("http") {
			pages, err := a.httpServer(store, site(), httpAddress)
			if err != nil {
				return err
			}
			servers = append(servers, pages)
		}
		if sshAddress != "" {
			terminals, err := a.sshServer(ctx, &visitors, site(), sshAddress)
			if err != nil {
				return err
			}
			servers = append(servers, terminals)
		}
		group, ctx := errgroup.WithContext(ctx)
		for _, run := range servers {
			group.Go(func() error { return run(ctx) })
		}
		return group.Wait()
	})
	site = a.siteFlags(serve)
	serve.Flags().StringVar(&httpAddress, "http", "127.0.0.1:8080", "the `HOST:PORT` for browsers; 0.0.0.0:PORT lets other machines in")
	serve.Flags().StringVar(&sshAddress, "ssh", "", "serve the interface over SSH on `HOST:PORT`, and pages only if --http is given too")
	serve.Flags().IntVar(&visitors.Visitors, "visitors", 200, "let in at most `N` SSH connections at once")
	serve.Flags().DurationVar(&visitors.Idle, "idle", 30*time.Minute, "end an SSH visit after so `LONG` without a key")
	return serve
}

// watchMoves tells the operator when the blog has moved, and why it isn't served if it can't be followed.
func watchMoves(ctx context.Context, store *storage.Store) error {
	serving, trouble := store.Address.PublicURL(), ""
	for {
		home, err := store.Locate(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, storage.ErrLeftBehind) && err.Error() != trouble:
			trouble = err.Error()
			say("billet: serving has stopped: %v", err)
		case err == nil && (home.Address.PublicURL() != serving || trouble != ""):
			serving, trouble = home.Address.PublicURL(), ""
			say("The blog has moved to %s, and is served from there.", serving)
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
	return func(ctx context.Context) error { return pages.Serve(ctx, listener) }, err
}

func (a *app) sshServer(ctx context.Context, visitors *sshd.Server, site config.Site, address string) (_ server, err error) {
	if visitors.Visitors < 1 || visitors.Idle <= 0 {
		return nil, usageError{errors.New("--visitors and --idle must be above 0")}
	}
	// A connection of its own, whose name and errors tell nothing of where it leads.
	if visitors.Store, err = a.store(ctx); err != nil {
		return nil, err
	}
	visitors.Store.Name, visitors.Store.HideAddress = cmp.Or(site.Title, "blog"), true
	visitors.Store = a.following(visitors.Store)
	listener, err := a.listen("ssh", address)
	return func(ctx context.Context) error { return visitors.Serve(ctx, listener) }, err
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
