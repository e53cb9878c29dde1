package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"billet/internal/config"
	"billet/storage"
	"billet/storage/compare"
	"billet/ui/text"
)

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
