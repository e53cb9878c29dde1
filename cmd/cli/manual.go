package cli

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/muesli/mango"
	"github.com/muesli/roff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manualCommand prints the manual, for packages and for the docs.
func (a *app) manualCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "manual man|markdown",
		Short:  "Print the manual",
		Args:   between(1, 1),
		Hidden: true,
		RunE: func(c *cobra.Command, args []string) error {
			if args[0] == "man" {
				a.manPage(c.Root())
			} else {
				a.markdownPage(c.Root())
			}
			return nil
		},
	}
}

// documented yields the commands that do something.
func documented(c *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		if c.Annotations["parent"] == "" && !yield(c) {
			return
		}
		for _, sub := range c.Commands() {
			if sub.IsAvailableCommand() && sub.Name() != "completion" {
				documented(sub)(yield)
			}
		}
	}
}

func synopsis(c *cobra.Command) string { return strings.TrimSuffix(c.UseLine(), " [flags]") }

func (a *app) manPage(root *cobra.Command) {
	page := mango.NewManPage(1, root.Name(), "a blog that you write and read in the terminal").
		WithLongDescription(root.Long).
		WithSection("Exit status", "0 on success, 1 on failure, 2 on bad usage.").
		WithSection("Files", "$XDG_CONFIG_HOME/billet/config.toml has settings, stores and keys.\n"+
			"$XDG_DATA_HOME/billet has the local store and the history.")
	for c := range documented(root) {
		entry := &page.Root
		if c != root {
			entry = mango.NewCommand(c.CommandPath(), c.Short+".", synopsis(c))
			page.Root.Commands[entry.Name] = entry
		}
		c.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				entry.Flags[flag.Name] = manFlag(flag)
			}
		})
	}
	fmt.Fprintln(a.out, page.Build(manWriter{roff.NewDocument()}))
}

// manFlag describes a flag as --help does, with the name of its value and any default.
func manFlag(flag *pflag.Flag) mango.Flag {
	value, usage := pflag.UnquoteUsage(flag)
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	return mango.Flag{
		Name:  strings.TrimSpace(flag.Name + " " + value),
		Short: flag.Shorthand,
		Usage: usage,
		PFlag: true,
	}
}

// manWriter leaves today's date out of the page, so that each build of a release is the same.
type manWriter struct{ *roff.Document }

func (manWriter) Heading(uint, string, string, time.Time) {}

func (w manWriter) String() string {
	// Only an escaped hyphen is sure to be shown as the one that is typed in a flag.
	return ".TH BILLET 1" + strings.ReplaceAll(w.Document.String(), "-", `\-`)
}

func (a *app) markdownPage(root *cobra.Command) {
	for c := range documented(root) {
		fmt.Fprintf(a.out, "\n### `%s`\n\n%s.\n", synopsis(c), c.Short)
		if flags := c.LocalFlags().FlagUsages(); flags != "" {
			fmt.Fprintf(a.out, "\n```\n%s```\n", flags)
		}
	}
}
