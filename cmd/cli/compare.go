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
	w := compare.Default
	var ownPosts bool
	c := &cobra.Command{
		Use:               "compare [STORE...]",
		Short:             "Run one workload on several stores, and compare speed and answers",
		Args:              atLeast(0),
		ValidArgsFunction: a.completeStores,
		RunE: a.withAccess(creates, func(ctx context.Context, names []string) error {
			return a.compareStores(ctx, names, w, ownPosts)
		}),
	}
	flags := c.Flags()
	flags.StringVar(&w.Mix, "workload", w.Mix, "`mixed|reading|writing`")
	flags.IntVar(&w.Posts, "posts", w.Posts, "start with `N` posts")
	flags.IntVar(&w.Clients, "clients", w.Clients, "run `N` clients at once")
	flags.DurationVar(&w.Duration, "duration", w.Duration, "measure for so `LONG`, all stores together")
	flags.IntVar(&w.Rate, "rate", 0, "offer each store `N` operations a second, not as many as it takes")
	flags.Uint64Var(&w.Seed, "seed", w.Seed, "the `N` that the sequence is drawn from")
	flags.BoolVar(&ownPosts, "own", false, "use your published posts, not made-up ones")
	return c
}

func (a *app) compareStores(ctx context.Context, names []string, w compare.Workload, ownPosts bool) error {
	if err := w.Check(); err != nil {
		return usageError{err}
	}
	if len(names) == 0 {
		names = []string{config.Local, "memory:"}
		say("Comparing the embedded stores. Name others, or give their URLs, as in: " +
			"billet compare local redis://localhost")
	}
	var stores []*storage.Store
	for _, name := range names {
		store, err := a.dial(name)
		if err != nil {
			return err
		}
		stores = append(stores, store)
	}
	if ownPosts {
		b, err := a.blog(ctx)
		if err != nil {
			return err
		}
		w.Own = b
	}
	say("%s", w.Creates())
	report, finish := a.progress()
	showPercent := func(r compare.Result) { report.At(r.Phase, int(100*r.Fraction), 100) }
	outcome, err := compare.Run(ctx, a.engines, stores, w, showPercent)
	finish()
	if err != nil {
		return err
	}
	result(a, outcome, strings.TrimSpace(text.CleanLines(outcome.Markdown())))
	if len(outcome.Differences) > 0 {
		return errReported
	}
	return nil
}
