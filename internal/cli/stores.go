package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/compare"
	"billet/storage/migrate"
	"billet/ui/text"
)

func (a *app) storeCommands() []*cobra.Command {
	commands := []*cobra.Command{a.compareCommand(), a.copyCommand(), a.diffCommand(), a.moveCommand()}
	for _, c := range commands {
		c.ValidArgsFunction = a.completeStores
	}
	return append(commands, a.checkCommand())
}

// onTwoStores is command for one that works on two stores.
func (a *app) onTwoStores(use, short string, run func(ctx context.Context, first, second *storage.Store, report storage.Report, finish func()) error) *cobra.Command {
	return command(use, short, 2, 2, func(ctx context.Context, args []string) error {
		first, firstErr := a.dial(args[0])
		second, secondErr := a.dial(args[1])
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return err
		}
		if err := first.CheckExists(); err != nil {
			return err
		}
		report, finish := a.progress()
		defer finish()
		return run(ctx, first, second, report, finish)
	})
}

func (a *app) copyCommand() *cobra.Command {
	var overwrite, mirror bool
	c := a.onTwoStores("copy FROM TO", "Copy everything to another store, and verify it", func(ctx context.Context, from, to *storage.Store, report storage.Report, finish func()) error {
		mode := migrate.Add
		if mirror {
			mode = migrate.Mirror
		} else if overwrite {
			mode = migrate.Overwrite
		}
		if len(to.Address.Hosts) > 0 {
			// A server sets the pace. If it is on this machine, it is quicker for not being interrupted.
			runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)-1))
		}
		copied, err := migrate.Copy(ctx, from, to, mode, report, func(d migrate.Difference) {
			finish()
			say("%s, and stays", d.Describe(from.Name, to.Name))
		})
		if finish(); err != nil {
			return err
		}
		if result(a, copied, copied.String()); copied.Extra > 0 {
			say("%s has %d that %s lacks; --mirror removes those.", to.Name, copied.Extra, from.Name)
		}
		if copied.Kept > 0 {
			return fmt.Errorf("%d differ in %s, and were left as they are; --overwrite replaces them", copied.Kept, to.Name)
		}
		return nil
	})
	c.Flags().BoolVar(&overwrite, "overwrite", false, "replace what differs in TO")
	c.Flags().BoolVar(&mirror, "mirror", false, "do that, and also remove from TO what FROM lacks")
	return c
}

func (a *app) diffCommand() *cobra.Command {
	return a.onTwoStores("diff A B", "List what differs between two stores; exit 0 only if nothing does", func(ctx context.Context, first, second *storage.Store, report storage.Report, finish func()) error {
		n, err := 0, second.CheckExists()
		if err == nil {
			err = migrate.Diff(ctx, first, second, report, func(d migrate.Difference) {
				n++
				result(a, d, text.Clean(d.Describe(first.Name, second.Name)))
			})
		}
		if finish(); err != nil || n > 0 {
			return cmp.Or(err, errReported)
		}
		say("%s and %s are the same.", first.Name, second.Name)
		return nil
	})
}

func (a *app) moveCommand() *cobra.Command {
	var yes, cancel bool
	var only string
	c := a.onTwoStores("move FROM TO", "Move the blog to another store while it is in use", func(ctx context.Context, from, to *storage.Store, report storage.Report, finish func()) error {
		if only != "" && only != "counters" {
			return usageError{errors.New("--only takes counters, and nothing else")}
		}
		if cancel {
			err := migrate.CallOff(ctx, from, to)
			if err == nil {
				say("No move is under way any more, and %s takes writes.", from.Name)
			}
			return err
		}
		question := fmt.Sprintf("Move the %s from %s to %s? Writes pause for some seconds, and nothing is deleted.", cmp.Or(only, "blog"), from.Name, to.Name)
		if err := confirm(yes, question); err != nil {
			return err
		}
		if report == nil { // a log still gets the phases
			phase := ""
			report = func(p storage.Progress) {
				if p.Phase != phase {
					phase = p.Phase
					say("%s…", phase)
				}
			}
		}
		moved, err := migrate.Move(ctx, from, to, only != "", report)
		if finish(); err != nil {
			return err
		}
		if result(a, moved, fmt.Sprintf("Moved to %s. Writes paused for %s.", to.Name, text.Duration(moved.Paused))); only != "" {
			return nil
		}
		return a.follow(from, to)
	})
	c.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask")
	c.Flags().BoolVar(&cancel, "cancel", false, "call off a move that was interrupted")
	c.Flags().StringVar(&only, "only", "", "move only the `counters`")
	return c
}

// follow switches the settings over, if the blog that has moved is the one in use.
func (a *app) follow(from, to *storage.Store) error {
	if current, _ := storage.ParseAddress(a.config.Stores[a.config.Store]); current.String() != from.Address.String() {
		return nil
	}
	name := to.Name
	_, err := a.folders.Change(func(c *config.Config) {
		for n := 1; c.Stores[name] != to.Address.Anywhere() && (config.CheckName(name) != nil || name != to.Name && c.Stores[name] != ""); n++ {
			name = strings.TrimSuffix(fmt.Sprint(to.Address.Scheme, "-", n), "-1")
		}
		if c.Store = name; name != to.Name {
			c.Stores[name] = to.Address.Anywhere()
		}
	})
	if err == nil {
		say("billet now uses the store %s.", name)
	}
	return err
}

func (a *app) checkCommand() *cobra.Command {
	var repair bool
	c := command("check", "Hold the lists and counts against the posts", 0, 0, func(ctx context.Context, _ []string) error {
		store, err := a.store()
		if err != nil {
			return err
		}
		report, finish := a.progress()
		problems, err := store.Check(ctx, repair, report)
		finish()
		left := 0
		for _, p := range problems {
			row := text.Clean(p.What) + " (repaired)"
			if !p.Repaired {
				row, left = text.Clean(p.What), left+1
			}
			result(a, p, row)
		}
		switch {
		case err == nil && left > 0 && !repair:
			return fmt.Errorf("%s has %s; --repair mends what can be", store.Name, text.Count(left, "problem"))
		case err == nil && left > 0:
			return fmt.Errorf("%s can't be mended from what %s holds; restore that from a copy", text.Count(left, "problem"), store.Name)
		case err == nil:
			say("%s is sound.", store.Name)
		}
		return err
	})
	c.Flags().BoolVar(&repair, "repair", false, "rebuild what is wrong")
	return c
}

func (a *app) compareCommand() *cobra.Command {
	w, own := compare.Default, false
	c := command("compare [STORE...]", "Run one workload on several stores, and compare speed and answers", 0, -1, func(ctx context.Context, args []string) (err error) {
		if err := w.Check(); err != nil {
			return usageError{err}
		}
		if len(args) == 0 {
			args = []string{config.Local, "memory:"}
			say("Comparing the embedded stores. Name others, or give their URLs, as in: billet compare local redis://localhost")
		}
		stores := make([]*storage.Store, len(args))
		for i := 0; i < len(args) && err == nil; i++ {
			stores[i], err = a.dial(args[i])
		}
		if own && err == nil {
			w.Own, err = a.blog(ctx)
		}
		if err != nil {
			return err
		}
		say("%s", w.Creates())
		report, finish := a.progress()
		outcome, err := compare.Run(ctx, a.engines, stores, w, func(r compare.Result) { report.At(r.Phase, int(100*r.Fraction), 100) })
		if finish(); err != nil {
			return err
		}
		if result(a, outcome, strings.TrimSpace(text.CleanLines(outcome.Markdown()))); len(outcome.Differences) > 0 {
			return errReported
		}
		return nil
	})
	flags := c.Flags()
	flags.StringVar(&w.Mix, "workload", w.Mix, "`mixed|reading|writing`")
	flags.IntVar(&w.Posts, "posts", w.Posts, "start with `N` posts")
	flags.IntVar(&w.Clients, "clients", w.Clients, "run `N` clients at once")
	flags.DurationVar(&w.Duration, "duration", w.Duration, "measure for so `LONG`, all stores together")
	flags.IntVar(&w.Rate, "rate", 0, "offer each store `N` operations a second, not as many as it takes")
	flags.Uint64Var(&w.Seed, "seed", w.Seed, "the `N` that the sequence is drawn from")
	flags.BoolVar(&own, "own", false, "use your published posts, not made-up ones")
	return c
}
