package cli

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"
)

// manualCommand prints the manual, for packages and for the docs.
func (a *app) manualCommand() *cobra.Command {
	var c *cobra.Command
	c = command("manual man|markdown", "Print the manual", 1, 1, func(_ context.Context, args []string) error {
		if args[0] == "man" {
			a.manPage(c.Root())
		} else {
			a.markdownPage(c.Root())
		}
		return nil
	})
	c.Hidden = true
	return c
}

// documented yields the commands that do something.
func documented(c *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		if c.Annotations["family"] == "" && !yield(c) {
			return
		}
		for _, sub := range c.Commands() {
			if sub.IsAvailableCommand() && sub.Name() != "completion" {
				documented(sub)(yield)
			}
		}
	}
}

func synopsis(c *cobra.Command) (use, flags string) {
	return strings.TrimSuffix(c.UseLine(), " [flags]"), c.LocalFlags().FlagUsages()
}

func (a *app) manPage(root *cobra.Command) {
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace
	fmt.Fprintf(a.out, ".TH BILLET 1\n.SH NAME\nbillet \\- a blog that you write and read in the terminal\n.SH DESCRIPTION\n%s\n.SH COMMANDS\n", roff(root.Long))
	for c := range documented(root) {
		use, flags := synopsis(c)
		fmt.Fprintf(a.out, ".TP\n.B %s\n%s.\n.nf\n%s.fi\n", roff(use), roff(c.Short), roff(flags))
	}
	fmt.Fprint(a.out, ".SH EXIT STATUS\n0 on success, 1 on failure, 2 on bad usage.\n.SH FILES\n",
		".TP\n$XDG_CONFIG_HOME/billet/config.toml\nSettings, stores and keys.\n.TP\n$XDG_DATA_HOME/billet\nThe local store and the history.\n")
}

func (a *app) markdownPage(root *cobra.Command) {
	for c := range documented(root) {
		use, flags := synopsis(c)
		if fmt.Fprintf(a.out, "\n### `%s`\n\n%s.\n", use, c.Short); flags != "" {
			fmt.Fprintf(a.out, "\n```\n%s```\n", flags)
		}
	}
}
