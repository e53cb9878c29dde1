package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"billet/internal/desktop"
	"billet/internal/history"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui"
	"billet/ui/keys"
	"billet/ui/screen"
	"billet/ui/text"
	"billet/ui/theme"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(f.Fd()) }

// open runs the interface, from a route.
func (a *app) open(ctx context.Context, route screen.Route) error {
	if !isTerminal(os.Stdout) {
		return errors.New("this needs a terminal; in a script, see list, show and new FILE in billet --help")
	}
	bindings, err := keys.Rebind(a.config.Keys)
	if err != nil {
		return fmt.Errorf("%s: %w", a.folders.File(), err)
	}
	handle, err := a.author()
	if err != nil {
		return err
	}
	store, unusable := a.store(ctx)
	if unusable != nil && a.storeFlag+os.Getenv("BILLET_STORE") != "" {
		return unusable
	} else if unusable != nil { // the settings can be mended from within
		store = storage.Unusable(a.config.Store, unusable)
	}
	store = store.Following()
	operator := &screen.Operator{
		Store: store, Engines: a.engines, Folders: a.folders, Config: a.config, Desktop: desktop.Local{},
	}
	a.opened = append(a.opened, store)
	h := history.OpenAsOperator(a.folders.Data, handle)
	b := blog.New(store, handle, h)
	b.CheckAuthorLater()
	if a.asFlag != "" {
		if err := b.CheckAuthor(ctx); errors.Is(err, storage.ErrNotFound) {
			return err
		}
	}
	env := screen.Env{Blog: b, History: h, Speller: ui.SpellerFor(a.config), Operator: operator, KeyMap: bindings}
	err = runInterface(ctx, ui.New(env, a.config.Theme, route))
	a.opened = append(a.opened, operator.Store)
	return err
}

// runInterface returns when the interface has ended, in whatever way, and its writes have too.
func runInterface(ctx context.Context, root *ui.Model) error {
	// A terminal that closes may hang up more than once, and a second signal would end billet at once.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	_, err := tea.NewProgram(root, tea.WithContext(ctx), tea.WithFPS(120)).Run()
	if what := root.Waiting(); what != "" {
		say("billet: waiting to %s", what)
	}
	return cmp.Or(root.Shutdown(), ctx.Err(), err)
}

// theme is for output outside the interface, where the terminal can't be asked.
func (a *app) theme() *theme.Theme { return theme.Named(a.config.Theme, theme.Either) }

// print writes painted rows, with as much colour as stdout should get.
func (a *app) print(rows ...string) {
	if a.painted == nil {
		a.painted = &colorprofile.Writer{Forward: a.out, Profile: colorprofile.Detect(os.Stdout, os.Environ())}
		if os.Getenv("NO_COLOR") != "" {
			a.painted.Profile = colorprofile.NoTTY
		}
	}
	for _, row := range rows {
		_, _ = a.painted.WriteString(row + "\n") // Flush reports it
	}
}

// result prints a value with --json, and otherwise the rows.
func result[T any](a *app, value T, rows ...string) {
	if !a.json {
		a.print(rows...)
		return
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // all are plain data
	// JSON lets some controls through that a terminal would obey.
	for _, r := range line.String() {
		if r >= utf8.RuneSelf-1 && text.Visible(r) != r {
			fmt.Fprintf(a.out, `\u%04x`, r)
		} else {
			_, _ = a.out.WriteRune(r)
		}
	}
}

// progress returns a report that draws on stderr, and the function that clears it.
func (a *app) progress() (report storage.Report, finish func()) {
	if !isTerminal(os.Stderr) {
		return nil, func() {}
	}
	var drawn time.Time
	var phase string
	return func(p storage.Progress) {
		if time.Since(drawn) < 50*time.Millisecond && p.Phase == phase {
			return
		}
		drawn, phase = time.Now(), p.Phase
		row := text.Clean(p.Phase) + "  " + text.Number(p.Done)
		if p.Total > 0 {
			filled := min(24, 24*p.Done/p.Total)
			row = strings.Repeat(
				"━",
				filled,
			) + strings.Repeat(
				"─",
				24-filled,
			) + "  " + row + " of " + text.Number(
				p.Total,
			)
		}
		fmt.Fprint(os.Stderr, "\r\x1b[K"+text.Truncate(row, 79)+"\r")
	}, a.clearProgress
}

func (a *app) clearProgress() {
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
