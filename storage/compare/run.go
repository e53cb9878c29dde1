package compare

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"billet/model"
	"billet/storage"
	"billet/storage/blog"
)

// contender is one store in a run.
type contender struct {
	*scratch
	about   StoreResult
	clients []*client
	samples []samples
	// busy is the time of all its turns.
	busy time.Duration
}

type run struct {
	Workload
	contenders  []*contender
	planners    []*planner
	differences []string
	checked     int
	report      func(Result)
	phase       string
	fraction    float64
}

// Run compares some stores, and reports the result so far as it grows. Real
// posts are only ever read. After an error or a cancel it still returns what it has measured.
func Run(
	ctx context.Context, engines storage.Engines, stores []*storage.Store, w Workload, report func(Result),
) (result Result, err error) {
	if err := w.Check(); err != nil {
		return result, err
	}
	r := &run{Workload: w, report: report}
	defer func() {
		result = r.result()
		r.at("Removing the scratch blogs", 1)
		for _, c := range r.contenders {
			err = errors.Join(err, c.remove(ctx))
		}
	}()
	corpus, err := w.corpus(ctx)
	if err != nil {
		return result, err
	}
	for i, store := range stores {
		r.at("Filling "+store.Name, float64(i)/float64(len(stores)))
		if err := r.enter(ctx, engines, store, corpus); err != nil {
			return result, err
		}
	}
	for i := range w.Clients {
		random := rand.New(rand.NewPCG(w.Seed, uint64(i+1)))
		r.planners = append(r.planners, &planner{random: random, handle: handle(i), corpus: corpus})
	}
	// With only one client at work, every store must give the same answers. This is the warm-up too.
	r.at("Warming up, and checking answers", 0)
	r.checkAnswers(ctx, r.planners[0].shuffled("mixed", 2))
	r.rounds(ctx)
	r.at("Checking answers", 1)
	r.checkAnswers(ctx, append(r.planners[0].shuffled("reading", 1), step{-1, everything}))
	return result, ctx.Err()
}

func handle(client int) string { return fmt.Sprint("client", client) }

func (r *run) at(phase string, fraction float64) {
	r.phase, r.fraction = phase, fraction
	if r.report != nil {
		r.report(r.result())
	}
}

// enter adds a store to the run, with a scratch blog that holds the corpus.
func (r *run) enter(
	ctx context.Context, engines storage.Engines, parent *storage.Store, corpus []model.Post,
) (err error) {
	c := &contender{about: StoreResult{Name: parent.Name}, samples: newSamples()}
	c.scratch, err = openScratch(ctx, engines, parent)
	if c.scratch != nil {
		r.contenders = append(r.contenders, c)
	}
	if err != nil {
		return err
	}
	c.about.Info, err = c.Driver.Describe(ctx)
	if err != nil {
		return err
	}
	c.about.Scans = !c.Indexed(ctx)
	c.about.Ping = time.Hour
	for range 9 {
		if _, err := c.State(ctx); err != nil { // the smallest read that there is
			return err
		}
		c.about.Ping = min(c.about.Ping, c.Latency())
	}
	for i := range r.Clients {
		c.clients = append(c.clients, &client{blog.New(c.Store, handle(i), nil), map[string]model.Post{}})
	}
	for batch := range slices.Chunk(corpus, 500) {
		results, err := blog.New(c.Store, model.DefaultOwner, nil).AddAll(ctx, batch)
		for _, result := range results {
			err = errors.Join(err, result.Err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// everything is the last question: what the blog holds after the run.
func everything(ctx context.Context, c *client) (string, error) {
	var all []byte
	for heads, err := range c.blog.Pages(ctx, blog.Filter{}, 500) {
		if err != nil {
			return "", err
		}
		for _, head := range heads {
			all = fmt.Appendln(all, head.Slug, head.Title, head.Tags, model.FormatDate(head.Date))
		}
	}
	return string(all), nil
}

func (r *run) checkAnswers(ctx context.Context, steps []step) {
	for _, s := range steps {
		var first string
		for i, c := range r.contenders {
			answer, err := s.do(ctx, c.clients[0])
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				answer = "error: " + err.Error()
			}
			if i == 0 {
				first = answer
			} else if answer != first && len(r.differences) < 20 {
				r.differences = append(r.differences, describe(s, r.contenders[0].Name, first, c.Name, answer))
			}
		}
		r.checked++
	}
}

func describe(s step, nameA, a, nameB, b string) string {
	what := "all posts"
	if s.operation >= 0 {
		what = operations[s.operation].name
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(0, same-15)
	return fmt.Sprintf("%s: %s has %.60q where %s has %.60q", what, nameA, a[from:], nameB, b[from:])
}

// rounds lets the stores take turns at the same steps, so that whatever else
// slows the machine down meets them all. Each round another goes first.
func (r *run) rounds(ctx context.Context) {
	start := time.Now()
	repeats := 1
	for round := 0; time.Since(start) < r.Duration && ctx.Err() == nil; round++ {
		began := time.Now()
		r.at("Measuring", float64(time.Since(start))/float64(r.Duration))
		steps := make([][]step, r.Clients)
		for i, p := range r.planners {
			steps[i] = p.shuffled(r.Mix, repeats)
		}
		for i := range r.contenders {
			r.turn(ctx, r.contenders[(i+round)%len(r.contenders)], steps)
		}
		if time.Since(began) < min(r.Duration/40, time.Second) {
			repeats *= 2
		}
	}
}

func (r *run) turn(ctx context.Context, c *contender, steps [][]step) {
	timings := make([][]timing, len(steps))
	start := time.Now()
	var clients sync.WaitGroup
	for i, own := range steps {
		clients.Go(func() {
			for n := 0; n < len(own) && ctx.Err() == nil; n++ {
				began := time.Now()
				var late time.Duration
				if r.Rate > 0 {
					// The wait behind a slow operation counts, as it would for the next person in line.
					due := start.Add(time.Duration(n*len(steps)+i) * time.Second / time.Duration(r.Rate))
					late = max(0, began.Sub(due))
					select {
					case <-time.After(due.Sub(began)):
					case <-ctx.Done():
					}
					began = time.Now()
				}
				_, err := own[n].do(ctx, c.clients[i])
				if ctx.Err() == nil {
					timings[i] = append(timings[i], timing{own[n].operation, time.Since(began), late, err})
				}
			}
		})
	}
	clients.Wait()
	c.busy += time.Since(start)
	c.record(slices.Concat(timings...))
}
