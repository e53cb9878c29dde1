// Package cli is billet's command line. Results go to stdout, all else to stderr.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/blog"
	"billet/ui/screen"
	"billet/ui/text"
)

// app is what the commands share.
type app struct {
	engines storage.Engines
	folders config.Folders
	config  config.Config
	out     *bufio.Writer
	painted *colorprofile.Writer

	// The flags of every command.
	storeFlag, asFlag string
	json              bool

	// use is what the command at hand does with the store in use.
	use    use
	opened []*storage.Store
	// binBefore is the trash's newest bin from before the command's own work.
	binBefore string
}

// usageError is a command line that makes no sense.
type usageError struct{ error }

// errReported is a failure that the command has told of already.
var errReported = errors.New("reported")

// Main runs the command line, and returns the exit status.
func Main(engines storage.Engines, version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends billet at once
	defer stop()

	a := &app{engines: engines, folders: config.UserFolders(), out: bufio.NewWriter(os.Stdout)}
	root, ran := a.root(version), false
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) (err error) {
		ran, a.use = true, useOf(c)
		a.config, err = a.folders.Load()
		return err
	}
	command, err := root.ExecuteContextC(ctx)
	if unwritten := a.out.Flush(); unwritten != nil && (err == nil || errors.Is(err, errDryRun)) {
		err = unwritten
	}
	for _, store := range a.opened {
		_ = store.Close()
	}
	switch _, usage := errors.AsType[usageError](err); {
	case err == nil, errors.Is(err, errDryRun):
		return 0
	case usage || !ran:
		say("billet: %v\nSee %s --help.", err, command.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		say("billet: interrupted")
	case !errors.Is(err, errReported):
		say("billet: %v", err)
	}
	return 1
}

func (a *app) root(version string) *cobra.Command {
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, build.Main.Version)
	}
	root := &cobra.Command{
		Use: "billet", Short: "A blog that you write and read in the terminal",
		Long:    "billet is a blog that you write and read in the terminal. Without a command it opens the feed.",
		Version: version, SilenceErrors: true, SilenceUsage: true,
		RunE: func(c *cobra.Command, _ []string) error { return a.open(c.Context(), screen.ToFeed{}) },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.storeFlag, "store", "", "the store's `NAME|URL`; also BILLET_STORE")
	flags.StringVar(&a.asFlag, "as", "", "the author's `HANDLE`")
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	_ = root.RegisterFlagCompletionFunc("store", a.completeStores)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Writing:", a.writingCommands()},
		{"Reading:", a.readingCommands()},
		{"Publishing:", a.webCommands()},
		{"People:", a.peopleCommands()},
		{"Files:", a.folderCommands()},
		{"Stores:", a.storeCommands()},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.manualCommand())
	return root
}

// command returns a command that takes from least to most arguments; most < 0 is any number.
func command(use, short string, least, most int, run func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(c *cobra.Command, args []string) error {
			if len(args) < least || most >= 0 && len(args) > most {
				return fmt.Errorf("usage: %s", c.UseLine())
			}
			return nil
		},
		RunE: func(c *cobra.Command, args []string) error { return run(c.Context(), args) },
	}
}

// onBlog is command for one that works on the blog in use.
func (a *app) onBlog(use, short string, least, most int, run func(ctx context.Context, b *blog.Blog, args []string) error) *cobra.Command {
	return command(use, short, least, most, func(ctx context.Context, args []string) error {
		b, err := a.blog(ctx)
		if err != nil {
			return err
		}
		return run(ctx, b, args)
	})
}

// say writes a line to stderr. It may quote what a user or a store wrote.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.CleanLines(fmt.Sprintf(format, args...)))
}

func (a *app) completeStores(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	c, _ := a.folders.Load()
	return c.Names(), cobra.ShellCompDirectiveNoFileComp
}
