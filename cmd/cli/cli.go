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

	// access is what the running command does with the store in use.
	access access
	// opened has the stores to close when the command ends.
	opened []*storage.Store
	// binBefore is the ID of the newest bin in the trash before the command ran its plan.
	binBefore string
}

// usageError is a command line that makes no sense.
type usageError struct{ error }

// errReported is a failure that the command has already explained on stderr.
var errReported = errors.New("reported")

// Main runs the command line, and returns the exit status.
func Main(engines storage.Engines, version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends billet at once
	defer stop()

	a := &app{engines: engines, folders: config.UserFolders(), out: bufio.NewWriter(os.Stdout)}
	root := a.rootCommand(version)
	parsed := false
	root.PersistentPreRunE = func(*cobra.Command, []string) (err error) {
		parsed = true
		a.config, err = a.folders.Load()
		return err
	}
	c, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed { // Cobra refused the flags or arguments
		err = usageError{err}
	}
	if errors.Is(err, errDryRun) {
		err = nil
	}
	flushErr := a.out.Flush()
	for _, store := range a.opened {
		_ = store.Close()
	}
	return reportError(c, cmp.Or(err, flushErr))
}

// reportError explains why a command failed, if it did, and returns the exit status.
func reportError(c *cobra.Command, err error) int {
	_, badUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case badUsage:
		say("billet: %v\nSee %s --help.", err, c.CommandPath())
		return 2
	case errors.Is(err, context.Canceled):
		say("billet: interrupted")
	case !errors.Is(err, errReported):
		say("billet: %v", err)
	}
	return 1
}

// rootCommand returns billet itself, with every other command under it.
func (a *app) rootCommand(version string) *cobra.Command {
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, build.Main.Version)
	}
	root := &cobra.Command{
		Use:           "billet",
		Short:         "A blog that you write and read in the terminal",
		Long:          "billet is a blog that you write and read in the terminal. Without a command it opens the feed.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          a.withAccess(creates, a.openFeed),
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.storeFlag, "store", "", "the store's `NAME|URL`; also BILLET_STORE")
	flags.StringVar(&a.asFlag, "as", "", "the author's `HANDLE`")
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	_ = root.RegisterFlagCompletionFunc("store", a.completeStores)

	addSection(root, "Writing:",
		a.newCommand(), a.editCommand(), a.publishCommand(), a.unpublishCommand(), a.removeCommand(), a.trashCommand())
	addSection(root, "Reading:",
		a.listCommand(), a.readCommand(), a.showCommand(), a.searchCommand(), a.tagsCommand())
	addSection(root, "Publishing:",
		a.buildCommand(), a.serveCommand())
	addSection(root, "People:",
		a.authorCommand(), a.friendCommand(), a.commentCommand(), a.wallCommand(), a.albumCommand(), a.inboxCommand())
	addSection(root, "Files:",
		a.importCommand(), a.exportCommand(), a.syncCommand())
	addSection(root, "Stores:",
		a.compareCommand(), a.copyCommand(), a.diffCommand(), a.moveCommand(), a.checkCommand())
	root.AddCommand(a.manualCommand())
	return root
}

// addSection adds commands that --help lists under one title.
func addSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, c := range commands {
		c.GroupID = title
		root.AddCommand(c)
	}
}

func (a *app) openFeed(ctx context.Context, _ []string) error {
	return a.open(ctx, screen.ToFeed{})
}

// say writes a line to stderr. It is safe for text that a user or a store wrote.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.CleanLines(fmt.Sprintf(format, args...)))
}
