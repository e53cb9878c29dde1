package compare

import (
	"math"
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"billet/storage"
)

// Result is a comparison, so far or in the end.
type Result struct {
	Workload   Workload          `json:"workload"`
	Stores     []StoreResult     `json:"stores"`
	Operations []OperationResult `json:"operations"`
	// Checked counts the questions whose answers were compared.
	Checked     int      `json:"answers_checked"`
	Differences []string `json:"differences"`

	Phase    string  `json:"-"`
	Fraction float64 `json:"-"`
}

// StoreResult is what is known of a store as a whole.
type StoreResult struct {
	Name string `json:"name"`
	storage.Info
	Ping time.Duration `json:"ping_ns"`
	// Scans says that it searches by reading the posts.
	Scans     bool    `json:"search_scans"`
	PerSecond float64 `json:"per_second"`
	LastError string  `json:"last_error,omitempty"`
}

// OperationResult has the figures of one operation, in the order of the stores.
type OperationResult struct {
	Name    string    `json:"name"`
	Figures []Figures `json:"figures"`
	// Winner is empty unless one store is faster beyond the noise.
	Winner string `json:"winner,omitempty"`
}

// Figures are one store's on one operation. A percentile that the samples can't support is 0.
type Figures struct {
	Store   string        `json:"store"`
	Samples int64         `json:"samples"`
	Errors  int           `json:"errors"`
	P50     time.Duration `json:"p50_ns,omitempty"`
	P95     time.Duration `json:"p95_ns,omitempty"`
	P99     time.Duration `json:"p99_ns,omitempty"`
	// PerSecond is how many the clients would do if they did nothing else.
	PerSecond float64 `json:"per_second"`
	// Ratio is P50 over the best store's.
	Ratio float64 `json:"ratio,omitempty"`
	// Spread counts the samples in each of Buckets, which start at SpreadFrom.
	Spread [Buckets]int64 `json:"-"`
}

// The plot of latencies spans six powers of ten.
const (
	Buckets          = 6 * BucketsPerDecade
	BucketsPerDecade = 8
	SpreadFrom       = time.Microsecond
)

type timing struct {
	operation  int
	took, late time.Duration
	err        error
}

type samples struct {
	histogram *hdrhistogram.Histogram
	spread    [Buckets]int64
	busy      time.Duration
	errors    int
	// medians has that of each round.
	medians []time.Duration
}

func newSamples() []samples {
	all := make([]samples, len(operations))
	for i := range all {
		all[i].histogram = hdrhistogram.New(100, int64(time.Hour), 2)
	}
	return all
}

func (c *contender) record(timings []timing) {
	round := make([][]time.Duration, len(operations))
	for _, t := range timings {
		s := &c.samples[t.operation]
		latency := t.took + t.late
		if t.err != nil {
			s.errors++
			c.about.LastError = t.err.Error()
			continue
		}
		_ = s.histogram.RecordValue(int64(min(latency, time.Hour))) // that is within its range
		s.spread[bucketOf(latency)]++
		s.busy += t.took
		round[t.operation] = append(round[t.operation], latency)
	}
	for i, latencies := range round {
		slices.Sort(latencies)
		median := time.Hour // a round without a sample counts as lost
		if len(latencies) > 0 {
			median = latencies[len(latencies)/2]
		}
		c.samples[i].medians = append(c.samples[i].medians, median)
	}
}

func bucketOf(latency time.Duration) int {
	decades := math.Log10(max(1, float64(latency)/float64(SpreadFrom)))
	return min(Buckets-1, int(BucketsPerDecade*decades))
}

// percentile is 0 unless at least ten samples lie beyond it.
func (s *samples) percentile(p float64) time.Duration {
	if float64(s.histogram.TotalCount())*(100-p) < 10*100 {
		return 0
	}
	return time.Duration(s.histogram.ValueAtPercentile(p))
}

// beats is a sign test on the rounds: a store must win so many more of them
// than it loses that chance would do that less than once in twenty.
func beats(a, b []time.Duration) bool {
	rounds := min(len(a), len(b))
	lead := 0
	for i := range rounds {
		if float64(a[i])*1.05 < float64(b[i]) {
			lead++
		} else {
			lead--
		}
	}
	return rounds >= 6 && float64(lead) > 2*math.Sqrt(float64(rounds))
}

func (r *run) result() Result {
	result := Result{
		Workload:    r.Workload,
		Checked:     r.checked,
		Differences: append([]string{}, r.differences...),
		Phase:       r.phase,
		Fraction:    r.fraction,
	}
	for _, c := range r.contenders {
		about := c.about
		for _, s := range c.samples {
			about.PerSecond += float64(s.histogram.TotalCount()) / max(c.busy.Seconds(), 1e-9)
		}
		result.Stores = append(result.Stores, about)
	}
	for i, o := range operations {
		if o.inMix(r.Mix) {
			result.Operations = append(result.Operations, r.operationResult(i))
		}
	}
	return result
}

func (r *run) operationResult(operation int) OperationResult {
	result := OperationResult{Name: operations[operation].name}
	best := time.Duration(math.MaxInt64)
	for _, c := range r.contenders {
		s := &c.samples[operation]
		f := Figures{
			Store:   c.Name,
			Samples: s.histogram.TotalCount(),
			Errors:  s.errors,
			P50:     s.percentile(50),
			P95:     s.percentile(95),
			P99:     s.percentile(99),
			Spread:  s.spread,
		}
		f.PerSecond = float64(f.Samples) * float64(r.Clients) / max(s.busy.Seconds(), 1e-9)
		if f.P50 > 0 {
			best = min(best, f.P50)
		}
		result.Figures = append(result.Figures, f)
		if f.P50 > 0 && f.Errors == 0 && r.beatsAll(c, operation) {
			result.Winner = c.Name
		}
	}
	for i, f := range result.Figures {
		result.Figures[i].Ratio = float64(f.P50) / float64(best)
	}
	return result
}

// beatsAll reports whether there are other stores, and c beats each of them at an operation.
func (r *run) beatsAll(c *contender, operation int) bool {
	for _, other := range r.contenders {
		if other != c && !beats(c.samples[operation].medians, other.samples[operation].medians) {
			return false
		}
	}
	return len(r.contenders) > 1
}
