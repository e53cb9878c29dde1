package cli

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"billet/storage/blog"
)

// A command is two functions: one that returns its cobra.Command, and one that does its work.
// onBlog, withAccess or withoutAccess joins the two, and rootCommand lists the command.

type (
	// cobraFunc is the type of a cobra.Command's RunE.
	cobraFunc = func(c *cobra.Command, args []string) error
	// runFunc is the work of a command that opens what it needs by itself.
	runFunc = func(ctx context.Context, args []string) error
	// blogFunc is the work of a command on the blog in use.
	blogFunc = func(ctx context.Context, b *blog.Blog, args []string) error
)

// onBlog opens the blog in use, with the given access, and runs a command on it.
func (a *app) onBlog(needed access, run blogFunc) cobraFunc {
	return a.withAccess(needed, func(ctx context.Context, args []string) error {
		b, err := a.blog(ctx)
		if err != nil {
			return err
		}
		return run(ctx, b, args)
	})
}

// withAccess runs a command that calls a.blog, a.store or a.open by itself.
func (a *app) withAccess(needed access, run runFunc) cobraFunc {
	return func(c *cobra.Command, args []string) error {
		a.access = needed.withFlags(c.Flags())
		return run(c.Context(), args)
	}
}

// withoutAccess runs a command that needs no store, or dials its stores by name.
func withoutAccess(run runFunc) cobraFunc {
	return func(c *cobra.Command, args []string) error {
		return run(c.Context(), args)
	}
}

// parentCommand returns a command that only has others under it.
func parentCommand(name, short string, children ...*cobra.Command) *cobra.Command {
	c := &cobra.Command{
		Use:         name,
		Short:       short,
		Args:        cobra.NoArgs,
		Annotations: map[string]string{"parent": name}, // the manual gives it no entry of its own
		RunE: func(*cobra.Command, []string) error {
			return usageError{fmt.Errorf("%s needs a command after it", name)}
		},
	}
	c.AddCommand(children...)
	return c
}

// between checks the number of arguments. Unlike Cobra's checks, it answers with the command's usage.
func between(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", c.UseLine())
		}
		return nil
	}
}

func exactly(n int) cobra.PositionalArgs { return between(n, n) }

func atLeast(n int) cobra.PositionalArgs { return between(n, math.MaxInt) }
